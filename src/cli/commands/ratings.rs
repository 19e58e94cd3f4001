//! `ratings`: the players of games from anywhere.

use std::path::PathBuf;

use anyhow::Result;

use super::Lab;
use crate::lab::analysis::ratings::{Anchors, Results, rate};
use crate::lab::output::Output;
use crate::lab::stats::WhiteAdvantage;

const LARGEST_ADVANTAGE: f64 = 1000.0;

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
    /// Hold this player at 0, or at ELO; intervals are then against it. Repeat it for several [default: the mean is 0].
    #[arg(long, value_name = "NAME[=ELO]")]
    anchor: Vec<String>,
    /// Hold the players of this file, which has a line of "NAME",ELO for each, as for Ordo.
    #[arg(long, value_name = "FILE")]
    anchors: Option<PathBuf>,
    /// What having White is worth, or `fit` to find it with the ratings.
    #[arg(long, value_name = "ELO|fit", default_value = "0", value_parser = advantage, allow_negative_numbers = true)]
    white_advantage: WhiteAdvantage,
    /// Leave out the players with fewer games.
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_games: u64,
}

impl Ratings {
    pub fn run(self, Lab { pool, .. }: &Lab) -> Result<Output> {
        let results = Results::read(&self.files, self.min_games, &pool.interrupt)?;
        let anchors = Anchors::new(&self.anchor, self.anchors.as_deref(), &results.names)?;
        Ok(rate(&results, &anchors, self.white_advantage, &pool.interrupt)?.to_output())
    }
}

fn advantage(text: &str) -> Result<WhiteAdvantage, String> {
    match text.parse::<f64>() {
        Ok(elo) if elo.abs() <= LARGEST_ADVANTAGE => Ok(WhiteAdvantage::Elo(elo)),
        _ if text == "fit" => Ok(WhiteAdvantage::Fitted),
        _ => Err(format!("it takes `fit`, or Elo from -{LARGEST_ADVANTAGE} to {LARGEST_ADVANTAGE}")),
    }
}
