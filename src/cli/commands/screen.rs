//! `screen`: many small changes, measured in the same games.

use anyhow::Result;

use super::Lab;
use crate::lab::experiments::setup::Design;
use crate::lab::experiments::{Question, screen};
use crate::lab::launch::flags::USUAL_LIMIT;
use crate::lab::launch::{RunFlags, launch};
use crate::lab::output::Output;
use crate::lab::players::Player;

/// Test many changes in the same games.
///
/// In each pair, every change goes to one player at random, so every game counts for every change, and twenty cost
/// no more than one. The leaders then play together on fresh openings, in half as many games, and that match is the
/// verdict. Without flags it screens in 4000 games at equal time, about 5000 nodes a move.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab screen pruning.razoring=true pruning.futility_margin=70 --games 4000")]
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
    pub fn run(self, Lab { family, pool }: &Lab) -> Result<Output> {
        let limits = self.run.limit.sizes_or(&[USUAL_LIMIT])?;
        let setup = screen::setup(Player::parse(&self.base, family)?, &self.changes, &limits, self.design)?;
        launch(setup, Question::Screen, &self.run, pool)
    }
}
