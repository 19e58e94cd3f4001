//! `tournament`: many players, rated together.

use anyhow::Result;

use super::flags::{RunFlags, USUAL_LIMIT};
use super::launch::{Design, Length, launch};
use crate::lab::output::Output;
use crate::lab::player::cast;
use crate::lab::runner::{Pairing, Question};
use crate::lab::system::pool::Pool;

/// Play a round robin or a gauntlet, and rate the players.
///
/// Without flags it plays 200 games in each pairing, at 5000 nodes a move.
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
    pub fn run(self, pool: &Pool) -> Result<Output> {
        let mut players = cast::parse(&self.players)?;
        cast::distinguish_names(&mut players);
        let (limit, mut pairings) = (self.run.limit.or(USUAL_LIMIT)?, Vec::new());
        for first in 0..if self.gauntlet { 1 } else { players.len() } {
            for second in first + 1..players.len() {
                let label = format!("{} against {}", players[first].name, players[second].name);
                pairings.push(Pairing { label, first, second, limit });
            }
        }
        launch(Design { players, pairings, length: Length::Games(200) }, &self.run, pool, |_| Ok(Question::Tournament))
    }
}
