//! `match`: two players.

use anyhow::Result;

use super::Lab;
use super::sprt_flags::SprtFlags;
use crate::lab::experiments::{Question, duel};
use crate::lab::launch::{RunFlags, launch};
use crate::lab::output::Output;
use crate::lab::players::Player;
use crate::lab::players::limit::USUAL_LIMIT;

/// Play two players against each other, and say who is stronger.
///
/// Without flags it plays 1000 games at equal time, about 5000 nodes a move. An SPRT goes on until it is decided, or
/// to --games.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab match default,quiescence.check_plies=1 default --sprt 0,10")]
pub struct Match {
    /// The player from whose side the result is given.
    first: String,
    /// Its opponent.
    second: String,
    #[command(flatten)]
    sprt: SprtFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl Match {
    pub fn run(self, Lab { family, pool }: &Lab) -> Result<Output> {
        let limit = self.run.limit.or(USUAL_LIMIT)?;
        let players = [Player::parse(&self.first, family)?, Player::parse(&self.second, family)?];
        launch(duel::setup(players, limit, self.sprt.sprt()), Question::Match, &self.run, pool)
    }
}
