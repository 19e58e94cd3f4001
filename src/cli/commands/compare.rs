//! `compare`: speed, tree size and strength, side by side.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::{Lab, weigh};
use crate::lab::experiments::Question;
use crate::lab::experiments::setup::Design;
use crate::lab::experiments::weighing::compare::{self, Comparison};
use crate::lab::launch::{RunFlags, launch};
use crate::lab::output::Output;
use crate::lab::players::limit::{Limit, USUAL_LIMIT};
use crate::lab::players::lineup;
use crate::search::MAX_DEPTH;

/// What `compare` does when it is given no variant.
const TOUR_VARIANTS: [&str; 4] = ["checks-2", "delta-off", "see-none", "depth-2"];
const TOUR_NODES: u64 = 1000;
const TOUR_TIME: Duration = Duration::from_secs(80);

/// Compare variants with a baseline: does each pay at equal time, and why?
///
/// Each size is played at equal time, for the verdict, and at equal nodes. --tc gives another equal time. With no variant
/// it takes a short tour: checks-2 delta-off see-none depth-2 --nodes 1000 --budget 80s.
#[derive(clap::Args)]
#[command(after_help = weigh::after_help("compare see-none checks-1 --budget 10m --nodes 10000"))]
pub struct Compare {
    /// Any players.
    #[arg(value_name = "VARIANT")]
    variants: Vec<String>,
    /// The player that each is measured against.
    #[arg(long, visible_alias = "base", value_name = "PLAYER", default_value = "default")]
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
    pub fn run(mut self, lab: &Lab) -> Result<Output> {
        let (clock, sizes) = self.run.limit.split_off_clock();
        let mut usual_size = USUAL_LIMIT;
        if self.variants.is_empty() {
            self.variants = TOUR_VARIANTS.map(String::from).into();
            usual_size = Limit::time_of_nodes(TOUR_NODES);
            if self.run.games.is_none() && self.run.precision.is_none() && self.run.shard.is_none() {
                self.run.budget.get_or_insert(TOUR_TIME);
            }
        }
        let weighing = weigh::begin_at(sizes.sizes_or(&[usual_size])?, &self.baseline, self.design, lab)?;
        let players = lineup::parse(self.variants.iter().filter(|&name| *name != self.baseline), &lab.family)?;
        ensure!(!players.is_empty(), "{} is the baseline; name another variant too, or set --baseline", self.baseline);
        let setup = compare::setup(weighing, players, clock)?;
        launch(setup, Question::Compare(Comparison::new(self.tree_depth)), &self.run, &lab.pool)
    }
}
