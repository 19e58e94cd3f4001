//! `scale`: one question at several sizes.

use anyhow::{Result, ensure};

use super::Lab;
use crate::lab::experiments::{Question, scale};
use crate::lab::launch::{RunFlags, launch};
use crate::lab::output::Output;
use crate::lab::players::Player;
use crate::lab::players::limit::Limit;

const USUAL_SIZES: [u64; 3] = [1000, 4000, 16_000];

/// Play two players at several sizes, and say whether the difference grows, holds or fades, and is worth its cost.
///
/// At each size it also measures what doubling the nodes is worth, and so gives the difference as a factor on nodes.
/// Without flags it plays 400 games at each of 1000, 4000 and 16000 nodes a move.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab scale default see-none --nodes 1000,4000,16000,64000 --budget 1h")]
pub struct Scale {
    /// The player from whose side the result is given.
    first: String,
    /// Its opponent.
    second: String,
    #[command(flatten)]
    run: RunFlags,
}

impl Scale {
    pub fn run(self, Lab { family, pool }: &Lab) -> Result<Output> {
        let limits = self.run.limit.sizes_or(&USUAL_SIZES.map(Limit::nodes))?;
        let are_sizes = limits.iter().all(|&limit| limit.nodes.map(Limit::nodes) == Some(limit));
        ensure!(are_sizes, "scale's sizes are in --nodes; it takes no --depth, --tc or --movetime");
        let players = [Player::parse(&self.first, family)?, Player::parse(&self.second, family)?];
        launch(scale::setup(players, &limits)?, Question::Scale, &self.run, pool)
    }
}
