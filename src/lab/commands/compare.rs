//! `compare`: speed, tree size and strength, side by side.

use anyhow::{Result, ensure};

use crate::lab::experiments::Question;
use crate::lab::experiments::compare::{self, Comparison};
use crate::lab::experiments::setup::Design;
use crate::lab::launch::flags::ClockKind;
use crate::lab::launch::{self, RunFlags};
use crate::lab::output::Output;
use crate::lab::player::limit::Limit;
use crate::lab::player::lineup;
use crate::lab::system::pool::Pool;
use crate::search::MAX_DEPTH;

/// Compare variants with a baseline: does each pay at equal time, and why?
///
/// Without flags it asks the four quiescence questions for 80 seconds, at 1000 nodes a move and in the time that the
/// baseline takes for them (0.5+0.005 with an outside engine). --nodes sets the size, and --tc another equal time.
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
    #[arg(long, value_enum, default_value_t = Design::Together)]
    design: Design,
    #[command(flatten)]
    run: RunFlags,
}

impl Compare {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        let others = self.variants.iter().filter(|&name| *name != self.baseline);
        let players = lineup::parse([&self.baseline].into_iter().chain(others))?;
        ensure!(players.len() > 1, "{} is the baseline; name another variant too, or set --baseline", self.baseline);
        let wants_real_time = self.run.timing.clock == Some(ClockKind::Real);
        let timed = self.run.limit.timed()?.or(wants_real_time.then_some(Limit::move_time_ms(1)));
        let setup = compare::setup(players, self.run.limit.fixed()?, timed, self.design)?;
        let (run, equipment) = launch::start(setup, &self.run, pool, |players, plan| {
            Comparison::measure(players, plan, self.tree_depth, pool).map(Question::Compare)
        })?;
        launch::finish(run, &equipment, pool)
    }
}
