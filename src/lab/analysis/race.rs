//! Players' speeds side by side, and whether they search the same tree.

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use super::speed::{self, Speed};
use crate::lab::output::{Findings, Output, Table};
use crate::lab::players::Player;
use crate::lab::players::limit::Limit;
use crate::lab::players::lineup::{self, Demands};
use crate::lab::system::console::warn;
use crate::lab::system::pool::Pool;

/// A node limit would make any two counts equal, so trees are compared at a depth: this one, unless the limit has another.
const TREE_DEPTH: u32 = 8;

#[derive(Serialize)]
struct Entry {
    name: String,
    twin: bool,
    #[serde(flatten)]
    speed: Speed,
    nodes_to_depth: u64,
    /// Whether that count is the first player's.
    same_nodes: bool,
}

#[derive(Serialize)]
pub struct Race {
    players: Vec<Entry>,
    /// Whether all the counts are equal, as after a change that only makes the search faster.
    nodes_equal: bool,
    /// Of those counts.
    depth: u32,
}

pub fn run(players: &[Player], limit: Limit, rounds: usize, patience: Option<Duration>, pool: &Pool) -> Result<Race> {
    let limits: Vec<_> = players.iter().map(|player| vec![player.limit.unwrap_or(limit)]).collect();
    for player in lineup::identify(players, &Demands { patience, limits: &limits, ..Demands::NONE }, pool)? {
        for stray in &player.strays {
            let cause = stray.split_once(". Use").map_or(stray.as_str(), |(cause, _)| cause);
            warn(&format!(
                "{} {cause}, so its speed may be wrong; try another of --nodes, --depth and --movetime",
                player.name
            ));
        }
    }
    let speeds = Speed::of_all(&speed::passes(players, limit, rounds, patience, pool)?);
    let unlimited: Vec<Player> = players.iter().map(|player| Player { limit: None, ..player.clone() }).collect();
    let depth = limit.depth.unwrap_or(TREE_DEPTH);
    let trees = speed::passes(&unlimited, Limit::depth(depth), 1, patience, pool)?.concat();
    let mut entries = Vec::new();
    for ((player, speed), tree) in players.iter().zip(speeds).zip(&trees) {
        let same_nodes = tree.nodes == trees[0].nodes;
        entries.push(Entry {
            name: player.name.clone(),
            twin: player.is_twin(),
            speed,
            nodes_to_depth: tree.nodes,
            same_nodes,
        });
    }
    Ok(Race { nodes_equal: entries.iter().all(|entry| entry.same_nodes), players: entries, depth })
}

impl Findings for Race {
    fn render(&self, output: &mut Output) {
        let mut table = Table::new(["Player", "Nodes a second", "Ratio", &format!("Nodes to depth {}", self.depth)]);
        for Entry { name, twin, speed, nodes_to_depth, .. } in &self.players {
            let name = format!("{name}{}", if *twin { " (twin)" } else { "" });
            table.row([name, speed.nps.to_string(), speed.ratio_text(), nodes_to_depth.to_string()]);
        }
        output.show(table);
        if self.players.len() > 1 {
            output.say(match self.nodes_equal {
                true => "The node counts are equal: as far as these positions show, only the speed differs.",
                false => "The node counts differ, so the searches do too; only games can tell which is stronger.",
            });
        }
    }
}
