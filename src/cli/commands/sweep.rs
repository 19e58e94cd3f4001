//! `sweep`: the values of one knob or option, or a grid of two.

use anyhow::Result;

use super::{Lab, weigh};
use crate::lab::experiments::Question;
use crate::lab::experiments::setup::Design;
use crate::lab::experiments::weighing::sweep;
use crate::lab::launch::RunFlags;
use crate::lab::output::Output;

/// Play each value of a knob, or of a UCI option, against the base. Two give a grid, and whether they interact.
#[derive(clap::Args)]
#[command(after_help = weigh::after_help("sweep quiescence.see=none,swap quiescence.delta_pruning=false,true --budget 10m"))]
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
    pub fn run(self, lab: &Lab) -> Result<Output> {
        // Two values of one knob cannot share a player.
        let mut weighing = weigh::begin(&self.base, Design::Apart, &self.run, lab)?;
        let sweep = sweep::add_changes(&mut weighing, &self.axes)?;
        weigh::play(weighing, Question::Sweep(sweep), &self.run, lab)
    }
}
