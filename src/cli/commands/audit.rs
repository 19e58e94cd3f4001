//! `audit`: what each quiescence rule does.

use std::path::PathBuf;

use anyhow::Result;

use super::Lab;
use crate::inspect::audit::{Sample, audit};
use crate::lab::games::book::Book;
use crate::lab::output::Output;
use crate::lab::players::Player;

/// Count how often each quiescence rule fires, the nodes that it saves, and how often it changes the answer.
///
/// It samples the calls of quiescence in real searches, and repeats each with the rule and without, with no table.
/// A rule that the variant has off is tried at its usual value.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab audit chessml --positions 500")]
pub struct Audit {
    /// A variant or a variant file, with any settings.
    #[arg(default_value = "default")]
    variant: String,
    /// How many searches to sample.
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    positions: u32,
    /// Search this book's positions [default: positions from the variant's own games].
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Decides the sample.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Audit {
    pub fn run(self, Lab { family, pool }: &Lab) -> Result<Output> {
        let player = Player::parse(&self.variant, family)?;
        let book = self.book.as_deref().map(Book::read).transpose()?;
        let sample = Sample { book: book.as_ref(), searches: self.positions as usize, seed: self.seed };
        Ok(audit(&player, &sample, pool)?.to_output())
    }
}
