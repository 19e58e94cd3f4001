//! `book`: the openings that a file gives.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::Lab;
use crate::lab::games::book;
use crate::lab::output::Output;

/// Check a book, and print its positions as FEN.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab book openings.pgn.zip > openings.fen")]
pub struct Book {
    /// EPD, FEN or PGN, plain, gzipped or zipped.
    file: PathBuf,
}

impl Book {
    pub fn run(self, _: &Lab) -> Result<Output> {
        let book = book::Book::read(&self.file)?;
        let mut output =
            Output::sentence(String::from_iter(fens(&book).map(|fen| fen + "\n")), json!({"sha256": book.sha256}));
        output.note_when_asked(move |_| Value::from_iter([("positions", Value::from_iter(fens(&book)))]));
        Ok(output)
    }
}

fn fens(book: &book::Book) -> impl Iterator<Item = String> {
    (0..book.len()).map(|index| book.get(index).to_string())
}
