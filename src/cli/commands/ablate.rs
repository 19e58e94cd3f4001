//! `ablate`: each technique, with against without.

use anyhow::Result;

use super::Lab;
use crate::lab::experiments::ablate::{self, Choice};
use crate::lab::experiments::setup::Design;
use crate::lab::experiments::{Question, nothing_to_play};
use crate::lab::launch::flags::USUAL_LIMIT;
use crate::lab::launch::{RunFlags, launch};
use crate::lab::output::Output;
use crate::lab::players::Player;

/// Switch each technique off, or on where it is off, and rank what each is worth.
///
/// Without flags each technique is played at equal time, about 5000 nodes a move, until it is known to 15 Elo or to a
/// fifth of itself. For all of `default` that takes hours; --only and --budget shorten it.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab ablate romstad --only quiescence,null_move --budget 10m")]
pub struct Ablate {
    /// A variant or a variant file, with any settings.
    #[arg(default_value = "default")]
    variant: String,
    /// Only these knobs, or sections of knobs.
    #[arg(long, value_name = "KNOB,...", value_delimiter = ',')]
    only: Vec<String>,
    /// Only the techniques that the variant has on.
    #[arg(long)]
    present: bool,
    /// How the techniques share games.
    #[arg(long, value_enum, default_value_t = Design::Apart)]
    design: Design,
    #[command(flatten)]
    run: RunFlags,
}

impl Ablate {
    pub fn run(self, Lab { family, pool }: &Lab) -> Result<Output> {
        let choice = Choice { only: &self.only, must_be_on: self.present };
        let limits = self.run.limit.sizes_or(&[USUAL_LIMIT])?;
        let (setup, ablation) = ablate::setup(Player::parse(&self.variant, family)?, choice, &limits, self.design)?;
        if setup.pairings.is_empty() {
            return Ok(nothing_to_play("ablate", &ablation.unplayed));
        }
        launch(setup, Question::Ablate(ablation), &self.run, pool)
    }
}
