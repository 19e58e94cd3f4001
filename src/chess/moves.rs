//! Moves.

use std::fmt;
use std::num::NonZeroU16;

use arrayvec::ArrayVec;
use static_assertions::{assert_eq_size, const_assert};

use super::{PieceKind, Rules, Square};

/// Room for any position that is accepted: fifteen queens and a king.
pub const MAX_MOVES: usize = 416;
const_assert!(MAX_MOVES >= 15 * 27 + 10);

pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// A move, which means something only in the position it came from.
///
/// ```
/// # use standpat::{Move, Position};
/// let start = Position::start();
/// let mv: Move = start.parse_uci("g1f3")?;
/// assert_eq!(start.to_san(mv), "Nf3");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Move(NonZeroU16);

assert_eq_size!(Option<Move>, u16);

/// What a move does beyond taking one piece from a square to another.
///
/// ```
/// # use standpat::{MoveKind, PieceKind, Position, Rules};
/// let position = Position::from_fen("7k/P7/8/8/8/8/8/K7 w - -", Rules::Standard)?;
/// assert_eq!(position.parse_uci("a7a8n")?.kind(), MoveKind::Promotion(PieceKind::Knight));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveKind {
    /// Nothing, but perhaps to capture there.
    Normal,
    /// Held as the king taking its own rook, which is unambiguous in Chess960 too.
    Castle,
    /// A pawn takes one that has just stepped past it.
    EnPassant,
    /// A pawn becomes this piece.
    Promotion(PieceKind),
}

impl Move {
    /// Set in every move, which leaves zero for `None`.
    const PRESENT: NonZeroU16 = NonZeroU16::new(1 << 15).unwrap();

    #[inline(always)]
    pub(crate) fn new(from: Square, to: Square, kind: MoveKind) -> Self {
        let code = match kind {
            MoveKind::Normal => 0,
            MoveKind::Castle => 1,
            MoveKind::EnPassant => 2,
            MoveKind::Promotion(piece) => 3 + piece as u16,
        };
        Self::from_present_bits(from.index() as u16 | (to.index() as u16) << 6 | code << 12)
    }

    #[inline(always)]
    pub(crate) fn from_present_bits(bits: u16) -> Self {
        Self(Self::PRESENT | bits)
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u16 {
        self.0.get()
    }

    /// The square that the piece leaves.
    ///
    /// ```
    /// # use standpat::Position;
    /// assert_eq!(Position::start().parse_san("Nf3")?.from().to_string(), "g1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn from(self) -> Square {
        Square::new(self.bits() as u8)
    }

    /// The square that it goes to; in castling, the rook's.
    ///
    /// ```
    /// # use standpat::{Position, Rules};
    /// let position = Position::from_fen("4k3/8/8/8/8/8/8/4K2R w K -", Rules::Standard)?;
    /// assert_eq!(position.parse_san("O-O")?.to().to_string(), "h1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn to(self) -> Square {
        Square::new((self.bits() >> 6) as u8)
    }

    #[inline(always)]
    pub(crate) fn is_normal(self) -> bool {
        self.bits() & 0x7000 == 0
    }

    /// Whether it castles, takes en passant or promotes.
    ///
    /// ```
    /// # use standpat::{MoveKind, Position, Rules};
    /// let position = Position::from_fen("4k3/8/8/8/8/8/8/4K2R w K -", Rules::Standard)?;
    /// assert_eq!(position.parse_uci("e1g1")?.kind(), MoveKind::Castle);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn kind(self) -> MoveKind {
        match (self.promotion(), self.bits() >> 12 & 3) {
            (Some(piece), _) => MoveKind::Promotion(piece),
            (None, 1) => MoveKind::Castle,
            (None, 2) => MoveKind::EnPassant,
            (None, _) => MoveKind::Normal,
        }
    }

    #[inline(always)]
    pub(crate) fn promotion(self) -> Option<PieceKind> {
        (self.bits() & 0x4000 != 0).then(|| PieceKind::PROMOTIONS[usize::from(self.bits() >> 12 & 3)])
    }

    #[inline(always)]
    pub(crate) fn is_underpromotion(self) -> bool {
        self.promotion().is_some_and(|piece| piece != PieceKind::Queen)
    }

    /// Where the king and the rook end up, if this move castles.
    #[inline(always)]
    pub(crate) fn castling_targets(self) -> (Square, Square) {
        let (king_file, rook_file) = if self.to() > self.from() { (6, 5) } else { (2, 3) };
        (Square::at(king_file, self.from().rank()), Square::at(rook_file, self.from().rank()))
    }

    /// The move as UCI writes it. In Chess960, castling is the king taking its rook.
    ///
    /// ```
    /// # use standpat::{Position, Rules};
    /// let position = Position::from_fen("4k3/8/8/8/8/8/8/4K2R w K -", Rules::Standard)?;
    /// let castling = position.parse_san("O-O")?;
    /// assert_eq!([Rules::Standard, Rules::Chess960].map(|rules| castling.to_uci(rules)), ["e1g1", "e1h1"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_uci(self, rules: Rules) -> String {
        let orthodox_castle = self.kind() == MoveKind::Castle && rules == Rules::Standard && self.from().file() == 4;
        let to = if orthodox_castle { self.castling_targets().0 } else { self.to() };
        let mut text = format!("{}{to}", self.from());
        text.extend(self.promotion().map(|piece| piece.letter().to_ascii_lowercase()));
        text
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_uci(Rules::Chess960))
    }
}
