//! Files of positions that users bring: EPD, FEN or PGN, plain, gzipped or zipped.

pub mod archive;
pub mod listing;
pub mod polyglot;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use sha2::{Digest, Sha256};

use crate::chess::PieceKind::{Knight, Pawn};
use crate::chess::{Color, Epd, Game, Position, Rules};
use crate::lab::games::referee::can_mate;
use crate::lab::system::console::warn;
use crate::pgn::Flaw;
use crate::pgn::openings::{Openings, is_pgn, is_remark};

const MAX_LINE_BYTES: usize = 1 << 16;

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
    pub other_variants: usize,
}

impl Book {
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_to_ply(path, None)
    }

    /// The lines of a PGN book are cut after `most_plies`.
    pub fn read_to_ply(path: &Path, most_plies: Option<u16>) -> Result<Self> {
        let text = archive::read_text(path)?;
        if most_plies.is_some() && !is_pgn(&text) {
            warn(&format!("{} holds positions and no moves, so a cut at a ply has no effect", path.display()));
        }
        let book =
            Self::parse_cut(text, most_plies.map_or(usize::MAX, usize::from)).map_err(|flaw| located(path, flaw))?;
        let Self { repeats, finished, .. } = book;
        let name = path.display();
        if repeats + finished > 0 {
            warn(&format!("{name}: left out {repeats} repeated positions, and {finished} at which the game is over"));
        }
        if book.other_variants > 0 {
            warn(&format!("{name}: left out {} games of variants other than chess", book.other_variants));
        }
        ensure!(book.len() > 0, "{name} has no position to play from");
        Ok(book)
    }

    pub fn parse(text: String) -> Result<Self, Flaw> {
        Self::parse_cut(text, usize::MAX)
    }

    fn parse_cut(text: String, most_plies: usize) -> Result<Self, Flaw> {
        let Openings { fens: text, mut finished, other_variants } = Openings::of(text, most_plies)?;
        let mut starts = Vec::new();
        let mut seen = HashSet::new();
        let mut hasher = Sha256::new();
        let mut rules = Rules::Standard;
        let mut repeats = 0;
        for entry in entries(&text) {
            let Entry { start, epd: Epd { position, .. }, .. } = entry?;
            if is_over(&position) {
                finished += 1;
            } else if seen.insert(position.key()) {
                starts.push(start as u32);
                hasher.update((position.key() ^ position.halfmove_clock() as u64).to_le_bytes());
                if position.rules() == Rules::Chess960 {
                    rules = Rules::Chess960;
                }
            } else {
                repeats += 1;
            }
        }
        Ok(Self { text, starts, sha256: format!("{:x}", hasher.finalize()), rules, repeats, finished, other_variants })
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn get(&self, index: usize) -> Position {
        let line = self.text[self.starts[index] as usize..].lines().next().unwrap_or_default();
        Epd::parse(line).expect("the line was read once already").position
    }
}

fn is_over(position: &Position) -> bool {
    let is_dead = || Color::ALL.into_iter().all(|side| !can_mate(position, side));
    Game::new(position.clone()).ending().is_some() || (may_be_dead(position) && is_dead())
}

/// A dead position is one from which nobody can ever mate. Proving that is slow, so it is tried only where the pawns
/// are locked with nothing to leap or break them, or where every move ends the game.
fn may_be_dead(position: &Position) -> bool {
    let is_blocked = |side| (position.pieces(side, Pawn).forward(side) & !position.all(Pawn)).is_empty();
    let is_locked =
        Color::ALL.into_iter().all(is_blocked) && (position.all(Knight) | position.heavy_pieces()).is_empty();
    is_locked || position.legal_moves().iter().all(|&mv| Game::new(position.play(mv)).ending().is_some())
}

pub struct Entry {
    pub line: usize,
    start: usize,
    pub epd: Epd,
}

/// Every entry of an EPD file, with its operations.
pub fn read_epd(path: &Path) -> Result<Vec<Entry>> {
    entries(&archive::read_text(path)?).collect::<Result<_, _>>().map_err(|flaw| located(path, flaw))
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

#[cfg(test)]
mod tests;
