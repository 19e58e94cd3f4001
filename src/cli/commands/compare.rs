//! `compare`: speed, tree size and strength, side by side.

use anyhow::{Result, ensure};

use super::Lab;
use crate::lab::experiments::Question;
use crate::lab::experiments::compare::{self, Comparison};
use crate::lab::experiments::setup::Design;
use crate::lab::launch::{RunFlags, launch};
use crate::lab::output::Output;
use crate::lab::players::lineup;
use crate::search::MAX_DEPTH;

/// Compare variants with a baseline: does each pay at equal time, and why?
///
/// Without flags it asks the four quiescence questions for two minutes, at 1000 nodes a move (5000 with an outside
/// engine) and in the time that the baseline takes for them. --nodes sets the size, and --tc another equal time.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab compare see-none checks-1 --budget 10m --nodes 10000")]
pub struct Compare {
    /// Any players.
    #[arg(value_name = "VARIANT", default_values = ["checks-1", "delta-off", "see-none", "depth-2"])]
    variants: Vec<String>,
    /// The player that each is measured against.
    #[arg(long, value_name = "PLAYER", default_value = "default")]
    baseline: String,
    /// The depth at which trees are compared.
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=MAX_DEPTH as i64))]
    tree_depth: u32,
    /// How variants that differ little from the baseline share games.
    #[arg(long, value_enum, default_value_t = Design::Apart)]
    design: Design,
    #[command(flatten)]
    run: RunFlags,
}

impl Compare {
    pub fn run(self, Lab { family, pool }: &Lab) -> Result<Output> {
        let others = self.variants.iter().filter(|&name| *name != self.baseline);
        let players = lineup::parse([&self.baseline].into_iter().chain(others), family)?;
        ensure!(players.len() > 1, "{} is the baseline; name another variant too, or set --baseline", self.baseline);
        let setup = compare::setup(players, self.run.limit.fixed()?, self.run.limit.timed()?, self.design)?;
        launch(setup, Question::Compare(Comparison::new(self.tree_depth)), &self.run, pool)
    }
}
