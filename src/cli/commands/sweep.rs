//! `sweep`: the values of one knob or option, or a grid of two.

use anyhow::Result;

use super::Lab;
use crate::lab::experiments::{Question, nothing_to_play, sweep};
use crate::lab::launch::flags::USUAL_LIMIT;
use crate::lab::launch::{RunFlags, launch};
use crate::lab::output::Output;
use crate::lab::players::Player;

/// Play each value of a knob, or of a UCI option, against the base. Two give a grid, and whether they interact.
///
/// Without flags each point gets up to 1000 games, at equal time, about 5000 nodes a move.
#[derive(clap::Args)]
#[command(
    after_help = "Example: standpat-lab sweep quiescence.see=none,swap quiescence.delta_pruning=false,true --budget 10m"
)]
pub struct Sweep {
    /// A knob, or option.NAME, and its values.
    #[arg(value_name = "KNOB=A,B,C", required = true, num_args = 1..=2)]
    axes: Vec<String>,
    /// The player that is changed, and that every point plays.
    #[arg(long, value_name = "PLAYER", default_value = "default")]
    base: String,
    #[command(flatten)]
    run: RunFlags,
}

impl Sweep {
    pub fn run(self, Lab { family, pool }: &Lab) -> Result<Output> {
        let limits = self.run.limit.sizes_or(&[USUAL_LIMIT])?;
        let (setup, sweep) = sweep::setup(Player::parse(&self.base, family)?, &self.axes, &limits)?;
        if setup.pairings.is_empty() {
            return Ok(nothing_to_play("sweep", &sweep.unplayed));
        }
        launch(setup, Question::Sweep(sweep), &self.run, pool)
    }
}
