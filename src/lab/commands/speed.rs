//! `speed`: nodes per second, as ratios.

use anyhow::Result;
use clap::value_parser;
use serde_json::json;

use crate::chess::Rules;
use crate::lab::analysis::speed;
use crate::lab::games::limit::Limit;
use crate::lab::output::{Output, Table, joined};
use crate::lab::player::cast;
use crate::lab::system::pool::Pool;

/// Measure nodes per second against the first player's, from interleaved runs. It needs a quiet machine.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab speed cmd=stockfish cmd=./standpat")]
pub struct Speed {
    /// Any players.
    #[arg(value_name = "PLAYER", required = true)]
    players: Vec<String>,
    /// Nodes for each position.
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Milliseconds for each position instead, for engines that ignore a node limit.
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..), conflicts_with = "nodes")]
    movetime: Option<u32>,
    /// Passes over the bench's positions.
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u16).range(4..))]
    rounds: u16,
}

impl Speed {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        let players = cast::parse(&self.players)?;
        pool.map(&players, |player, control| player.examine(Rules::Standard, control))?;
        let limit = self.movetime.map_or(Limit::Nodes(self.nodes), Limit::MoveTimeMs);
        let speeds = speed::speeds(&players, limit, self.rounds.into(), pool)?;
        let (mut table, mut rows) = (Table::new(["Player", "Nodes a second", "Ratio"]), Vec::new());
        for (player, speed) in players.iter().zip(speeds) {
            let name = format!("{}{}", player.name, if player.is_twin() { " (twin)" } else { "" });
            table.row([name, speed.nps.to_string(), speed.ratio_text()]);
            rows.push(joined([json!({"name": player.name, "twin": player.is_twin()}), json!(speed)]));
        }
        let mut output = Output { json: json!({"players": rows}), ..Output::default() };
        output.show(table);
        Ok(output)
    }
}
