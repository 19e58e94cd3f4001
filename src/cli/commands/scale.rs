//! `scale`: one question at several sizes.

use anyhow::Result;

use super::{Lab, weigh};
use crate::lab::experiments::Question;
use crate::lab::experiments::setup::Design;
use crate::lab::experiments::weighing::scale;
use crate::lab::launch::RunFlags;
use crate::lab::output::Output;
use crate::lab::players::Player;
use crate::lab::players::limit::Limit;

const USUAL_SIZES: [u64; 3] = [1000, 4000, 16_000];

/// Play two players at several sizes, and say whether the difference grows, holds or fades, and is worth its cost.
///
/// At each size it also measures what doubling the nodes is worth, and so gives the difference as a factor on nodes.
/// In place of the one usual size, it has --nodes 1000,4000,16000.
#[derive(clap::Args)]
#[command(after_help = weigh::after_help("scale default see-none --nodes 1000,4000,16000,64000 --budget 1h"))]
pub struct Scale {
    /// The player from whose side the result is given.
    first: String,
    /// Its opponent, the base.
    second: String,
    #[command(flatten)]
    run: RunFlags,
}

impl Scale {
    pub fn run(self, lab: &Lab) -> Result<Output> {
        let sizes = self.run.limit.sizes_or(&USUAL_SIZES.map(Limit::nodes))?;
        let mut weighing = weigh::begin_at(sizes, &self.second, Design::Apart, lab)?;
        scale::add_change(&mut weighing, Player::parse(&self.first, &lab.family)?);
        weigh::play(weighing, Question::Scale, &self.run, lab)
    }
}
