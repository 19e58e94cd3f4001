//! `speed`: nodes per second, as ratios.

use std::time::Duration;

use anyhow::Result;
use clap::value_parser;

use super::Lab;
use crate::lab::analysis::race;
use crate::lab::launch::flags::parse_duration;
use crate::lab::output::{Findings, Output};
use crate::lab::players::limit::Limit;
use crate::lab::players::lineup;
use crate::search::MAX_DEPTH;

/// Measure nodes per second against the first player's, and say whether they search the same nodes.
///
/// The players take turns, on one core. It needs a quiet machine.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab speed rev=HEAD rev=.")]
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
    /// Plies for each position instead. The node counts are then compared at this depth.
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_DEPTH as i64))]
    #[arg(conflicts_with_all = ["nodes", "movetime"])]
    depth: Option<u32>,
    /// Passes over the bench's positions.
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u16).range(4..))]
    rounds: u16,
    /// How long an outside engine may take to start, and over a position.
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    patience: Option<Duration>,
}

impl Speed {
    pub fn run(self, Lab { family, pool }: &Lab) -> Result<Output> {
        let instead = self.movetime.map(Limit::move_time_ms).or(self.depth.map(Limit::depth));
        let limit = instead.unwrap_or(Limit::nodes(self.nodes));
        let mut players = lineup::parse(&self.players, family)?;
        lineup::build(&mut players, pool)?;
        Ok(race::run(&players, limit, self.rounds.into(), self.patience, pool)?.to_output())
    }
}
