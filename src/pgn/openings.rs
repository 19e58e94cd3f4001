//! Reading PGN as a book: each game's main line leads to one opening.

use super::{Flaw, RecordedGame};
use crate::chess::{Game, Position};

/// A book is held in memory.
pub const MOST_BOOK_BYTES: u64 = 512 << 20;

#[derive(Default)]
pub struct Openings {
    /// One on each line.
    pub fens: String,
    /// Lines that were left out, since the game had ended on the way.
    pub finished: usize,
    /// Games that were left out, since their rules are not those of chess.
    pub other_variants: usize,
}

/// A blank line or a comment, in any kind of book.
pub fn is_remark(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with(['#', ';', '%']) || line.starts_with("//")
}

/// Whether the first line that says anything is PGN's: a FEN begins with a word that has slashes and letters.
pub fn is_pgn(text: &str) -> bool {
    let first = text.lines().find(|line| !is_remark(line)).and_then(|line| line.split_whitespace().next());
    first.is_some_and(|word| word.starts_with(['[', '{']) || !word.contains('/'))
}

impl Openings {
    /// A book of positions stays as it is. Each line of a book in PGN is cut after `most_plies`.
    pub fn of(book: String, most_plies: usize) -> Result<Self, Flaw> {
        if !is_pgn(&book) {
            return Ok(Self { fens: book, ..Self::default() });
        }
        let mut openings = Self::default();
        super::read(book.as_bytes(), |recorded| {
            if !recorded.is_chess() {
                openings.other_variants += 1;
            } else if let Some(position) = final_position(recorded, most_plies)? {
                openings.fens += &format!("{position}\n");
            } else {
                openings.finished += 1;
            }
            Ok(())
        })?;
        Ok(openings)
    }
}

/// `None` if the referee would have ended the game. A position alone cannot show a repetition.
fn final_position(recorded: &RecordedGame, most_plies: usize) -> Result<Option<Position>, Flaw> {
    let mut game = Game::new(recorded.start()?);
    let mut has_ended = game.ending().is_some();
    for mv in recorded.moves.iter().take(most_plies) {
        game.play(mv.in_position(game.position())?);
        has_ended |= game.ending().is_some();
    }
    Ok((!has_ended).then(|| game.position().clone()))
}
