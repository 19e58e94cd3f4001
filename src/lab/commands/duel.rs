//! `match`: two players.

use anyhow::Result;

use super::flags::{RunFlags, SprtFlags, USUAL_LIMIT};
use super::launch::{Design, Length, launch};
use crate::lab::output::Output;
use crate::lab::player::Player;
use crate::lab::runner::{Pairing, Question};
use crate::lab::system::pool::Pool;

/// Play two players against each other, and say who is stronger.
///
/// Without flags it plays 1000 games at 5000 nodes a move. An SPRT goes on until it is decided, or to --games.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab match default,quiescence.check_plies=1 default --nodes 5000 --sprt 0,10")]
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
    pub fn run(self, pool: &Pool) -> Result<Output> {
        let players = vec![Player::parse(&self.first)?, Player::parse(&self.second)?];
        let label = format!("{} against {}", players[0].name, players[1].name);
        let pairings = vec![Pairing { label, first: 0, second: 1, limit: self.run.limit.or(USUAL_LIMIT)? }];
        let length = self.sprt.sprt().map_or(Length::Games(1000), Length::UntilDecided);
        launch(Design { players, pairings, length }, &self.run, pool, |_| Ok(Question::Match))
    }
}
