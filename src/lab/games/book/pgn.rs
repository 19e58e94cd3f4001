//! Reading PGN as a book: each game's main line leads to one opening.

use super::{Flaw, is_remark};
use crate::chess::{Game, Position, Rules};
use crate::lab::games::pgn_reader::{PgnReader, RecordedGame};

#[derive(Default)]
pub struct Openings {
    /// One on each line.
    pub fens: String,
    /// Lines that were left out, since the game had ended on the way.
    pub finished: usize,
}

/// Whether the first line that says anything is PGN's: a FEN begins with a word that has slashes and letters.
pub fn is_pgn(text: &str) -> bool {
    let first = text.lines().find(|line| !is_remark(line)).and_then(|line| line.split_whitespace().next());
    first.is_some_and(|word| word.starts_with(['[', '{']) || !word.contains('/'))
}

/// Each line is cut after `most_plies`.
pub fn openings(text: &str, most_plies: usize) -> Result<Openings, Flaw> {
    let mut openings = Openings::default();
    for recorded in PgnReader::new(text) {
        match final_position(&recorded?, most_plies)? {
            Some(position) => openings.fens += &format!("{position}\n"),
            None => openings.finished += 1,
        }
    }
    Ok(openings)
}

/// `None` if the referee would have ended the game. A position alone cannot show a repetition.
fn final_position(recorded: &RecordedGame, most_plies: usize) -> Result<Option<Position>, Flaw> {
    let start = match recorded.tag("FEN") {
        Some(tag) => Position::from_fen(&tag.value, Rules::Chess960).map_err(|error| (tag.line, error.to_string()))?,
        None => Position::start(),
    };
    let mut game = Game::new(start);
    let mut has_ended = game.ending().is_some();
    for mv in recorded.moves.iter().take(most_plies) {
        let position = game.position();
        let parsed = position.parse_san(mv.text).or_else(|error| position.parse_uci(mv.text).map_err(|_| error));
        game.play(parsed.map_err(|error| (mv.line, error.to_string()))?);
        has_ended |= game.ending().is_some();
    }
    Ok((!has_ended).then(|| game.position().clone()))
}
