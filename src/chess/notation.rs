//! Moves as text: UCI and standard algebraic notation (SAN).

use thiserror::Error;

use super::{Move, MoveKind, PieceKind, Position, Rules, Square};

/// Why a move was refused.
///
/// ```
/// # use standpat::{MoveError, Position, Rules};
/// let position = Position::from_fen("4k3/8/8/8/8/8/4K3/R6R w - -", Rules::Standard)?;
/// assert!(matches!(position.parse_san("Rd1"), Err(MoveError::Ambiguous { .. })));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveError {
    /// The text names no legal move.
    #[error("{text:?} is not a legal move in {fen}")]
    Illegal {
        /// What was given.
        text: String,
        /// The position.
        fen: String,
    },
    /// The text fits more than one.
    #[error("{text:?} could be more than one move in {fen}")]
    Ambiguous {
        /// What was given.
        text: String,
        /// The position.
        fen: String,
    },
}

impl Position {
    /// Reads a UCI move. Castling may be the king taking its rook or, where that cannot be taken
    /// for another move, the king's two steps from the e-file.
    ///
    /// ```
    /// # use standpat::{Position, Rules};
    /// let position = Position::from_fen("4k3/8/8/8/8/8/8/4K2R w K -", Rules::Standard)?;
    /// assert_eq!(position.parse_uci("e1g1")?, position.parse_uci("e1h1")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn parse_uci(&self, text: &str) -> Result<Move, MoveError> {
        self.find_uci(text).ok_or_else(|| self.illegal(text))
    }

    fn find_uci(&self, text: &str) -> Option<Move> {
        if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
            return self.find_uci(&text.to_ascii_lowercase());
        }
        let from = Square::parse(text.get(..2)?)?;
        let to = Square::parse(text.get(2..4)?)?;
        // Most moves are plain ones, which need no list of the others.
        let plain = Move::new(from, to, MoveKind::Normal);
        if text.len() == 4 && self.is_legal(plain) {
            return Some(plain);
        }
        let promotion = match text.as_bytes()[4..] {
            [] => None,
            [letter] => Some(PieceKind::from_letter(letter.into())?),
            _ => return None,
        };
        let lands = |mv: Move| {
            mv.to() == to || (mv.kind() == MoveKind::Castle && from.file() == 4 && mv.castling_targets().0 == to)
        };
        self.legal_moves().into_iter().find(|&mv| mv.from() == from && mv.promotion() == promotion && lands(mv))
    }

    /// Reads a SAN move, forgiving zeros in castling, annotations, and surplus or missing marks.
    ///
    /// ```
    /// # use standpat::{Position, Rules};
    /// let position = Position::from_fen("4k3/8/8/8/8/8/8/4K2R w K -", Rules::Standard)?;
    /// assert_eq!(position.parse_san("0-0!")?, position.parse_san("O-O")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn parse_san(&self, text: &str) -> Result<Move, MoveError> {
        let bare: String = text.trim_end_matches("e.p.").chars().filter(|c| !"+#!?x:=-".contains(*c)).collect();
        let pattern = SanPattern::parse(&bare).ok_or_else(|| self.illegal(text))?;
        let moves = self.legal_moves();
        let mut matching = moves.iter().filter(|&&mv| pattern.matches(self, mv));
        match (matching.next(), matching.next()) {
            (Some(&mv), None) => Ok(mv),
            (None, _) => Err(self.illegal(text)),
            _ => Err(MoveError::Ambiguous { text: text.into(), fen: self.to_string() }),
        }
    }

    /// Writes a legal move in SAN, and any other in UCI notation.
    ///
    /// ```
    /// # use standpat::{Position, Rules};
    /// let position = Position::from_fen("6k1/5ppp/8/8/8/8/8/R3K3 w - -", Rules::Standard)?;
    /// assert_eq!(position.to_san(position.parse_uci("a1a8")?), "Ra8#");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_san(&self, mv: Move) -> String {
        if !self.is_legal(mv) {
            return mv.to_uci(Rules::Chess960);
        }
        let mut text = String::new();
        if mv.kind() == MoveKind::Castle {
            text += if mv.to() > mv.from() { "O-O" } else { "O-O-O" };
        } else {
            let captures = self.victim(mv).is_some();
            match self.mover(mv).kind() {
                PieceKind::Pawn => text.extend(captures.then(|| mv.from().file_letter())),
                kind => text = format!("{}{}", kind.letter(), self.disambiguation(mv)),
            }
            text.extend(captures.then_some('x'));
            text += &mv.to().to_string();
            text.extend(mv.promotion().into_iter().flat_map(|piece| ['=', piece.letter()]));
        }
        let next = self.play(mv);
        text.extend(next.in_check().then(|| if next.is_checkmate() { '#' } else { '+' }));
        text
    }

    fn disambiguation(&self, mv: Move) -> String {
        let from = mv.from();
        let mut rivals = self.legal_moves();
        rivals.retain(|other| other.to() == mv.to() && other.from() != from && self.mover(*other) == self.mover(mv));
        if rivals.is_empty() {
            String::new()
        } else if rivals.iter().all(|other| other.from().file() != from.file()) {
            from.file_letter().into()
        } else if rivals.iter().all(|other| other.from().rank() != from.rank()) {
            (from.rank() + 1).to_string()
        } else {
            from.to_string()
        }
    }

    fn illegal(&self, text: &str) -> MoveError {
        MoveError::Illegal { text: text.chars().take(24).collect(), fen: self.to_string() }
    }
}

/// What a SAN move says, once its marks are gone.
enum SanPattern {
    Castle { kingside: bool },
    Other { kind: PieceKind, file: Option<u8>, rank: Option<u8>, to: Square, promotion: Option<PieceKind> },
}

impl SanPattern {
    fn parse(text: &str) -> Option<Self> {
        if matches!(text.len(), 2 | 3) && text.chars().all(|c| "Oo0".contains(c)) {
            return Some(Self::Castle { kingside: text.len() == 2 });
        }
        let (kind, text) = match text.chars().next().filter(char::is_ascii_uppercase) {
            Some(letter) => (PieceKind::from_letter(letter)?, &text[1..]),
            None => (PieceKind::Pawn, text),
        };
        let (text, promotion) = match text.chars().last().filter(char::is_ascii_alphabetic) {
            Some(letter) => (&text[..text.len() - 1], Some(PieceKind::from_letter(letter)?)),
            None => (text, None),
        };
        let (origin, to) = text.split_at_checked(text.len().checked_sub(2)?)?;
        let to = Square::parse(to)?;
        let (file, rank) = match *origin.as_bytes() {
            // A pawn that names no file does not capture.
            [] => ((kind == PieceKind::Pawn).then(|| to.file()), None),
            [file @ b'a'..=b'h'] => (Some(file - b'a'), None),
            [rank @ b'1'..=b'8'] => (None, Some(rank - b'1')),
            _ => Square::parse(origin).map(|from| (Some(from.file()), Some(from.rank())))?,
        };
        Some(Self::Other { kind, file, rank, to, promotion })
    }

    fn matches(&self, position: &Position, mv: Move) -> bool {
        let castles = mv.kind() == MoveKind::Castle;
        match *self {
            Self::Castle { kingside } => castles && (mv.to() > mv.from()) == kingside,
            Self::Other { kind, file, rank, to, promotion } => {
                !castles
                    && (mv.to(), position.mover(mv).kind(), mv.promotion()) == (to, kind, promotion)
                    && file.is_none_or(|file| file == mv.from().file())
                    && rank.is_none_or(|rank| rank == mv.from().rank())
            }
        }
    }
}
