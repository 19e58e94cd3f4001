//! `tournament`: many players, rated together.

use anyhow::Result;

use super::Lab;
use crate::lab::experiments::{Question, tournament};
use crate::lab::launch::{RunFlags, launch};
use crate::lab::output::Output;
use crate::lab::players::limit::USUAL_LIMIT;
use crate::lab::players::lineup;

/// Play a round robin or a gauntlet, and rate the players.
///
/// Without flags it plays 200 games in each pairing, at equal time, about 5000 nodes a move. Ratings are against
/// the first player.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab tournament romstad chessml chal cmd=glaurung --tc 1+0.01 --games 100")]
pub struct Tournament {
    /// Two or more.
    #[arg(value_name = "PLAYER", required = true, num_args = 2..=200)]
    players: Vec<String>,
    /// The first player meets each of the others, and they do not meet.
    #[arg(long)]
    gauntlet: bool,
    #[command(flatten)]
    run: RunFlags,
}

impl Tournament {
    pub fn run(self, Lab { family, pool }: &Lab) -> Result<Output> {
        let limit = self.run.limit.or(USUAL_LIMIT)?;
        let hosts = if self.gauntlet { 1 } else { self.players.len() };
        launch(
            tournament::setup(lineup::parse(&self.players, family)?, hosts, limit),
            Question::Tournament,
            &self.run,
            pool,
        )
    }
}
