//! `screen`: many small changes, measured in the same games.

use anyhow::Result;

use super::{Lab, weigh};
use crate::lab::experiments::Question;
use crate::lab::experiments::setup::Design;
use crate::lab::experiments::weighing::screen;
use crate::lab::launch::{RunFlags, launch};
use crate::lab::output::Output;

/// Test many changes in the same games.
///
/// In each pair, every change goes to one player at random, so every game counts for every change, and twenty cost
/// no more than one. The leaders then play together on fresh openings, in half as many games, and that match is the
/// verdict.
#[derive(clap::Args)]
#[command(after_help = weigh::after_help("screen pruning.razoring=true pruning.futility_margin=70 --games 4000"))]
pub struct Screen {
    /// The changes, each to a knob or an option.NAME of its own.
    #[arg(value_name = "KNOB=VALUE", required = true)]
    changes: Vec<String>,
    /// The player that is changed.
    #[arg(long, value_name = "PLAYER", default_value = "default")]
    base: String,
    /// How the changes share games.
    #[arg(long, value_enum, default_value_t = Design::Dense)]
    design: Design,
    #[command(flatten)]
    run: RunFlags,
}

impl Screen {
    pub fn run(self, lab: &Lab) -> Result<Output> {
        let weighing = weigh::begin(&self.base, self.design, &self.run, lab)?;
        launch(screen::setup(weighing, &self.changes)?, Question::Screen, &self.run, &lab.pool)
    }
}
