//! `ablate`: each technique, with against without.

use anyhow::Result;

use super::{Lab, weigh};
use crate::lab::experiments::Question;
use crate::lab::experiments::setup::Design;
use crate::lab::experiments::weighing::ablate::{self, Choice};
use crate::lab::launch::RunFlags;
use crate::lab::output::Output;

/// Switch each technique off, or on where it is off, and rank what each is worth.
///
/// A variant's techniques are knobs, and an outside engine's are its check options, unless you list others. All those of
/// `default` take hours; --only and --budget shorten that.
#[derive(clap::Args)]
#[command(after_help = weigh::after_help("ablate romstad --only quiescence,null_move --budget 10m"))]
pub struct Ablate {
    /// The base: any player.
    #[arg(value_name = "PLAYER", default_value = "default")]
    variant: String,
    /// The techniques, each as the setting that switches it: false, 0 or undefined takes one away, and any other value brings one in.
    #[arg(value_name = "KEY=VALUE", conflicts_with = "only")]
    switches: Vec<String>,
    /// Only these knobs, sections of knobs, or options.
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<String>,
    /// Only the techniques that the base has on.
    #[arg(long)]
    present: bool,
    /// How the techniques share games.
    #[arg(long, value_enum, default_value_t = Design::Apart)]
    design: Design,
    #[command(flatten)]
    run: RunFlags,
}

impl Ablate {
    pub fn run(self, lab: &Lab) -> Result<Output> {
        let mut weighing = weigh::begin(&self.variant, self.design, &self.run, lab)?;
        let choice = Choice { switches: &self.switches, only: &self.only, must_be_on: self.present };
        let ablation = ablate::add_changes(&mut weighing, choice)?;
        weigh::play(weighing, Question::Ablate(ablation), &self.run, lab)
    }
}
