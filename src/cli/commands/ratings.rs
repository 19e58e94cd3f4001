//! `ratings`: the players of games from anywhere.

use std::path::PathBuf;

use anyhow::Result;

use super::Lab;
use crate::lab::analysis::ratings::{Results, rate};
use crate::lab::output::Output;

/// Rate the players of PGN files from anywhere.
///
/// The ratings are those that make the results likeliest, with a draw as half a win. Games that share an opening, as
/// pairs do, count together in the intervals. A game that repeats another, move for move, counts once.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab ratings gauntlet.pgn older.pgn.gz --anchor Glaurung=2793")]
pub struct Ratings {
    /// Plain, gzipped or zipped.
    #[arg(value_name = "FILE.pgn", required = true)]
    files: Vec<PathBuf>,
    /// Hold this player at 0, or at ELO; intervals are then against it [default: the mean is 0].
    #[arg(long, value_name = "NAME[=ELO]")]
    anchor: Option<String>,
    /// Leave out the players with fewer games.
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_games: u64,
}

impl Ratings {
    pub fn run(self, Lab { pool, .. }: &Lab) -> Result<Output> {
        let results = Results::read(&self.files, self.min_games, &pool.interrupt)?;
        Ok(rate(&results, self.anchor.as_deref(), &pool.interrupt)?.to_output())
    }
}
