//! `compare`: speed, tree size and strength, side by side.

use anyhow::{Result, ensure};

use super::flags::RunFlags;
use super::launch::{Design, Length, launch};
use crate::lab::analysis::speed::{self, Profile};
use crate::lab::games::limit::{Limit, TimeControl};
use crate::lab::output::Output;
use crate::lab::player::cast;
use crate::lab::runner::{Pairing, Question};
use crate::lab::system::console::remark;
use crate::lab::system::pool::Pool;
use crate::search::MAX_DEPTH;

const USUAL_SECONDS: f64 = 60.0;
const USUAL_NODES: Limit = Limit::Nodes(2000);
const USUAL_TIME: Limit = Limit::MoveTimeMs(1);
/// An outside engine may keep all of a short move time in reserve, or overrun it.
const USUAL_OUTSIDE_TIME: Limit = Limit::Clock(TimeControl { base_ms: 500, increment_ms: 5, moves: None });
const SPEED_LIMIT: Limit = Limit::Nodes(15_000);
const SPEED_ROUNDS: usize = 5;

/// Compare variants with a baseline: speed, tree size, and Elo at equal nodes and at equal time.
///
/// Without flags it plays for a minute, at 2000 nodes and at 1 ms a move (0.5+0.005 with an outside engine).
/// Give --nodes and --tc together to set both.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab compare see-none checks-1 --budget 10m --nodes 10000 --tc 0.5+0.005")]
pub struct Compare {
    /// Any players.
    #[arg(value_name = "VARIANT", default_values = ["see-none", "checks-1", "depth-0", "romstad", "chessml", "chal"])]
    variants: Vec<String>,
    /// The player that each is measured against.
    #[arg(long, value_name = "PLAYER", default_value = "default")]
    baseline: String,
    /// The depth at which trees are compared.
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=MAX_DEPTH as i64))]
    tree_depth: u32,
    #[command(flatten)]
    run: RunFlags,
}

impl Compare {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        let others = self.variants.iter().filter(|&name| *name != self.baseline);
        let players = cast::parse([&self.baseline].into_iter().chain(others))?;
        ensure!(players.len() > 1, "{} is the baseline; name another variant too, or set --baseline", self.baseline);
        let usual_time =
            if players.iter().all(|player| player.knobs().is_ok()) { USUAL_TIME } else { USUAL_OUTSIDE_TIME };
        let limits = [self.run.limit.fixed().unwrap_or(USUAL_NODES), self.run.limit.timed().unwrap_or(usual_time)];
        let pairings = (1..players.len()).flat_map(|first| {
            limits.map(|limit| Pairing { label: format!("{}, {limit}", players[first].name), first, second: 0, limit })
        });
        let design = Design { pairings: pairings.collect(), players, length: Length::Seconds(USUAL_SECONDS) };
        launch(design, &self.run, pool, |players| {
            remark("Measuring speed and tree size");
            let speeds = speed::speeds(players, SPEED_LIMIT, SPEED_ROUNDS, pool)?;
            let trees = speed::to_depth(players, self.tree_depth, pool)?;
            let profiles = speeds.into_iter().zip(trees).map(|(speed, to_depth)| Profile { speed, to_depth });
            Ok(Question::Compare { depth: self.tree_depth, profiles: profiles.collect() })
        })
    }
}
