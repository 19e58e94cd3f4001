//! Files of positions that users bring: EPD, FEN or PGN, plain, gzipped or zipped.

mod archive;
mod pgn;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use sha2::{Digest, Sha256};

use crate::chess::{Epd, Game, Position, Rules};
use crate::lab::system::console::warn;

const MAX_LINE_BYTES: usize = 1 << 16;

/// A line's number, and what is wrong there.
type Flaw = (usize, String);

/// Distinct positions at which the game is not over, in the file's order.
pub struct Book {
    /// A position on each line. Text is a third of the size of the positions.
    text: String,
    starts: Vec<u32>,
    /// Of the positions, so the same for any form of the file.
    pub sha256: String,
    pub rules: Rules,
    /// Entries that were left out.
    pub repeats: usize,
    pub finished: usize,
}

impl Book {
    pub fn read(path: &Path) -> Result<Self> {
        let text = archive::read(path)?;
        let book = Self::parse(text).map_err(|flaw| located(path, flaw))?;
        ensure!(book.len() > 0, "{} has no position to play from", path.display());
        if book.repeats + book.finished > 0 {
            let (name, repeats, finished) = (path.display(), book.repeats, book.finished);
            warn(&format!("{name}: left out {repeats} repeated positions, and {finished} at which the game is over"));
        }
        Ok(book)
    }

    pub fn parse(text: String) -> Result<Self, Flaw> {
        let text = if pgn::is_pgn(&text) { pgn::final_positions(&text)? } else { text };
        let (mut starts, mut seen, mut hasher) = (Vec::new(), HashSet::new(), Sha256::new());
        let (mut rules, mut repeats, mut finished) = (Rules::Standard, 0, 0);
        for entry in entries(&text) {
            let Entry { start, epd: Epd { position, .. }, .. } = entry?;
            if Game::new(position.clone()).ending().is_some() {
                finished += 1;
            } else if seen.insert(position.key()) {
                starts.push(start as u32);
                hasher.update((position.key() ^ position.halfmove_clock() as u64).to_le_bytes());
                rules = if position.rules() == Rules::Chess960 { Rules::Chess960 } else { rules };
            } else {
                repeats += 1;
            }
        }
        Ok(Self { text, starts, sha256: format!("{:x}", hasher.finalize()), rules, repeats, finished })
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn get(&self, index: usize) -> Position {
        let line = self.text[self.starts[index] as usize..].lines().next().unwrap_or_default();
        Epd::parse(line).expect("the line was read once already").position
    }
}

pub struct Entry {
    pub line: usize,
    start: usize,
    pub epd: Epd,
}

/// Every entry of an EPD file, with its operations.
pub fn read_epd(path: &Path) -> Result<Vec<Entry>> {
    entries(&archive::read(path)?).collect::<Result<_, _>>().map_err(|flaw| located(path, flaw))
}

pub fn located(path: &Path, (line, cause): Flaw) -> anyhow::Error {
    anyhow!("{}:{line}: {cause}", path.display())
}

fn entries(text: &str) -> impl Iterator<Item = Result<Entry, Flaw>> {
    let mut end = 0;
    (1..).zip(text.split_inclusive('\n')).filter_map(move |(line, content)| {
        let start = end;
        end += content.len();
        if content.len() > MAX_LINE_BYTES {
            return Some(Err((line, format!("a line may have at most {MAX_LINE_BYTES} bytes"))));
        }
        let read =
            || Epd::parse(content).map(|epd| Entry { line, start, epd }).map_err(|error| (line, error.to_string()));
        (!is_remark(content)).then(read)
    })
}

/// A blank line or a comment.
fn is_remark(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with(['#', ';', '%']) || line.starts_with("//")
}

#[cfg(test)]
mod tests;
