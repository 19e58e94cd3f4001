//! A game as PGN records it, and what its tags mean.

use std::ops::Range;

use super::Flaw;
use crate::chess::{Move, Position, Rules};

/// The last is how "½-½" reads from a file in Latin-1.
pub(super) const DRAWS: [&str; 5] = ["1/2-1/2", "1/2", "0.5-0.5", "½-½", "\u{fffd}-\u{fffd}"];
/// What programs and sites call chess and Chess960, in lower-case letters and digits.
const CHESS: [&str; 17] = [
    "",
    "standard",
    "normal",
    "chess",
    "classical",
    "orthodox",
    "fromposition",
    "oddschess",
    "chess960",
    "960",
    "fischerandom",
    "fischerrandom",
    "fischerrandomchess",
    "frc",
    "dfrc",
    "freestyle",
    "wildfr",
];

/// How the standard, fastchess and cutechess-cli end a game that was not decided on the board.
const FORFEITS: [&str; 7] =
    ["time forfeit", "abandoned", "rules infraction", "death", "emergency", "illegal move", "stalled connection"];

#[derive(Default)]
pub struct RecordedGame<'a> {
    /// Where it starts.
    pub line: usize,
    /// All of it, as it is written.
    pub text: &'a str,
    pub(super) tags: Vec<Tag<'a>>,
    pub moves: Vec<RecordedMove<'a>>,
    pub(super) comments: Vec<&'a str>,
    /// As it stands after the moves.
    pub(super) result: Option<&'a str>,
}

pub struct Tag<'a> {
    pub line: usize,
    pub(super) name: &'a str,
    pub value: String,
}

pub struct RecordedMove<'a> {
    pub line: usize,
    pub text: &'a str,
    pub(super) comments: Range<usize>,
}

impl RecordedGame<'_> {
    pub fn tag(&self, name: &str) -> Option<&Tag<'_>> {
        self.tags.iter().rfind(|tag| tag.name.eq_ignore_ascii_case(name))
    }

    /// Each with the marks around it.
    pub fn comments_on(&self, mv: &RecordedMove) -> &[&str] {
        &self.comments[mv.comments.clone()]
    }

    /// Whether it has the rules of chess or Chess960. Pieces in hand give Crazyhouse away even without its tag.
    pub fn is_chess(&self) -> bool {
        let names_chess = |tag: &Tag| {
            CHESS.contains(&tag.value.replace(|letter: char| !letter.is_alphanumeric(), "").to_lowercase().as_str())
        };
        ["Variant", "RuleVariants"].into_iter().filter_map(|name| self.tag(name)).all(names_chess)
            && self.tag("FEN").is_none_or(|fen| !fen.value.contains('['))
            && self.moves.iter().all(|mv| !mv.text.contains('@'))
    }

    pub fn is_forfeit(&self) -> bool {
        self.tag("Termination").is_some_and(|tag| FORFEITS.contains(&tag.value.trim().to_lowercase().as_str()))
    }

    pub fn start(&self) -> Result<Position, Flaw> {
        let Some(tag) = self.tag("FEN") else { return Ok(Position::start()) };
        Position::from_fen(&tag.value, Rules::Chess960).map_err(|error| (tag.line, error.to_string()))
    }

    /// `None` for an unfinished game.
    pub fn white_half_points(&self) -> Result<Option<u8>, Flaw> {
        let read = |result: &str| match result.replace(' ', "").replace('–', "-").as_str() {
            "1-0" => Some(2),
            draw if DRAWS.contains(&draw) => Some(1),
            "0-1" => Some(0),
            _ => None,
        };
        let by_tag = self.tag("Result").and_then(|tag| read(&tag.value));
        let by_moves = self.result.and_then(read);
        if by_tag.is_some() && by_moves.is_some() && by_tag != by_moves {
            return Err((self.line, "this game's Result tag and the result after its moves disagree".into()));
        }
        Ok(by_tag.or(by_moves))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.moves.is_empty()
    }
}

impl RecordedMove<'_> {
    /// In SAN, or as UCI writes it.
    pub fn in_position(&self, position: &Position) -> Result<Move, Flaw> {
        let parsed = position.parse_san(self.text).or_else(|error| position.parse_uci(self.text).map_err(|_| error));
        parsed.map_err(|error| (self.line, error.to_string()))
    }
}
