//! A position, and what can be read off it.

use std::fmt;

use super::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use super::{Bitboard, Color, Move, MoveKind, Piece, PieceKind, Square, attacks};

/// A position that is safe to search. It is copied to make a move, and displays as FEN.
///
/// ```
/// use standpat::{Color, PieceKind, Position, Rules};
///
/// let position = Position::from_fen("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", Rules::Standard)?;
/// let pawn = position.pieces(Color::White, PieceKind::Pawn).into_iter().next();
/// assert_eq!(pawn.map(|square| square.to_string()).as_deref(), Some("e2"));
/// # Ok::<(), standpat::FenError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Position {
    pub(super) by_kind: [Bitboard; 6],
    pub(super) by_color: [Bitboard; 2],
    pub(super) board: [Option<Piece>; 64],
    pub(super) key: u64,
    pub(super) checkers: Bitboard,
    /// The mover's pieces that may not leave the line to their king.
    pub(super) pinned: Bitboard,
    /// The rooks that may still castle.
    pub(super) castling: Bitboard,
    /// Set only when the capture is legal, so that equal positions have equal keys.
    pub(super) en_passant: Option<Square>,
    pub(super) side: Color,
    pub(super) halfmove_clock: u16,
    pub(super) fullmove: u16,
}

impl Position {
    /// The side to move.
    ///
    /// ```
    /// # use standpat::{Color, Position};
    /// assert_eq!(Position::start().side(), Color::White);
    /// ```
    #[inline(always)]
    pub fn side(&self) -> Color {
        self.side
    }

    /// Whether the side to move is in check.
    ///
    /// ```
    /// # use standpat::{Position, Rules};
    /// let position = Position::from_fen("4k3/8/8/8/8/8/8/K3R3 b - -", Rules::Standard)?;
    /// assert!(position.in_check());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    #[inline(always)]
    pub(crate) fn key(&self) -> u64 {
        self.key
    }

    /// Plies since the last capture or pawn move.
    #[inline(always)]
    pub(crate) fn halfmove_clock(&self) -> i32 {
        self.halfmove_clock.into()
    }

    pub(crate) fn fullmove(&self) -> u16 {
        self.fullmove
    }

    #[cfg(feature = "gpu")]
    pub(crate) fn castling_rooks(&self) -> Bitboard {
        self.castling
    }

    #[cfg(feature = "gpu")]
    pub(crate) fn en_passant_square(&self) -> Option<Square> {
        self.en_passant
    }

    pub(crate) fn may_castle_later(&self) -> bool {
        self.castling.any()
    }

    /// What stands on a square.
    ///
    /// ```
    /// # use standpat::{Color, Piece, Position};
    /// let start = Position::start();
    /// assert_eq!(start.piece_on(start.king(Color::Black)), Some(Piece::BlackKing));
    /// ```
    #[inline(always)]
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        self.board[square]
    }

    /// The squares of all pieces.
    ///
    /// ```
    /// # use standpat::{Position, Rules};
    /// let position = Position::from_fen("6k1/5ppp/8/8/8/8/8/R3K3 w - -", Rules::Standard)?;
    /// assert_eq!(position.occupied().count(), 6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_color[Color::White] | self.by_color[Color::Black]
    }

    /// The squares of one side's pieces.
    ///
    /// ```
    /// # use standpat::{Color, Position, Rules};
    /// let position = Position::from_fen("6k1/5ppp/8/8/8/8/8/R3K3 w - -", Rules::Standard)?;
    /// assert_eq!(position.colored(Color::Black).count(), 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn colored(&self, color: Color) -> Bitboard {
        self.by_color[color]
    }

    #[inline(always)]
    pub(crate) fn all(&self, kind: PieceKind) -> Bitboard {
        self.by_kind[kind]
    }

    /// The squares of one side's pieces of one kind.
    ///
    /// ```
    /// # use standpat::{Color, PieceKind, Position, Rules};
    /// let position = Position::from_fen("6k1/5ppp/8/8/8/8/8/R3K3 w - -", Rules::Standard)?;
    /// assert_eq!(position.pieces(Color::Black, PieceKind::Pawn).count(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn pieces(&self, color: Color, kind: PieceKind) -> Bitboard {
        self.by_color[color] & self.by_kind[kind]
    }

    /// The squares on which the two positions have different things.
    #[inline(always)]
    pub(crate) fn squares_unlike(&self, other: &Self) -> Bitboard {
        let mut squares = self.colored(Color::White) ^ other.colored(Color::White);
        for kind in PieceKind::ALL {
            squares |= self.all(kind) ^ other.all(kind);
        }
        squares
    }

    /// A side's knights, bishops, rooks and queens.
    #[inline(always)]
    pub(crate) fn non_pawn_pieces(&self, color: Color) -> Bitboard {
        self.by_color[color] & !(self.all(Pawn) | self.all(King))
    }

    /// Where a side's king stands.
    ///
    /// ```
    /// # use standpat::{Color, Position};
    /// assert_eq!(Position::start().king(Color::Black).to_string(), "e8");
    /// ```
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        self.pieces(color, King).first()
    }

    #[inline(always)]
    pub(crate) fn diagonal_sliders(&self) -> Bitboard {
        self.all(Bishop) | self.all(Queen)
    }

    #[inline(always)]
    pub(crate) fn heavy_pieces(&self) -> Bitboard {
        self.all(Rook) | self.all(Queen)
    }

    /// The piece that makes a legal move.
    #[inline(always)]
    pub(crate) fn mover(&self, mv: Move) -> Piece {
        self.board[mv.from()].unwrap_or(Piece::WhitePawn)
    }

    /// What a legal move captures.
    #[inline(always)]
    pub(crate) fn victim(&self, mv: Move) -> Option<PieceKind> {
        match mv.kind() {
            MoveKind::Castle => None,
            MoveKind::EnPassant => Some(Pawn),
            _ => self.board[mv.to()].map(Piece::kind),
        }
    }

    /// Whether a move captures or promotes.
    #[inline(always)]
    pub(crate) fn is_noisy(&self, mv: Move) -> bool {
        if mv.is_normal() { self.board[mv.to()].is_some() } else { mv.kind() != MoveKind::Castle }
    }

    /// The pieces of both sides that attack `square`, with sliders blocked by `occupied`.
    #[inline(always)]
    pub(crate) fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        (attacks::pawn(Color::White, square) & self.pieces(Color::Black, Pawn))
            | (attacks::pawn(Color::Black, square) & self.pieces(Color::White, Pawn))
            | (attacks::knight(square) & self.all(Knight))
            | (attacks::king(square) & self.all(King))
            | (attacks::bishop(square, occupied) & self.diagonal_sliders())
            | (attacks::rook(square, occupied) & self.heavy_pieces())
    }

    #[inline(always)]
    pub(crate) fn is_attacked(&self, square: Square, by: Color, occupied: Bitboard) -> bool {
        (self.attackers(square, occupied) & self.by_color[by]).any()
    }

    /// Every square that `color` attacks.
    #[inline(always)]
    pub(super) fn attacked_by(&self, color: Color, occupied: Bitboard) -> Bitboard {
        let own = self.by_color[color];
        let mut attacked = self.pieces(color, Pawn).pawn_attacks(color) | attacks::king(self.king(color));
        for from in self.all(Knight) & own {
            attacked |= attacks::knight(from);
        }
        for from in self.diagonal_sliders() & own {
            attacked |= attacks::bishop(from, occupied);
        }
        for from in self.heavy_pieces() & own {
            attacked |= attacks::rook(from, occupied);
        }
        attacked
    }

    /// Every square that the opponent attacks.
    pub(crate) fn threats(&self) -> Bitboard {
        self.attacked_by(!self.side, self.occupied())
    }

    /// The sliders of `color` that would attack `square` on an empty board.
    #[inline(always)]
    pub(crate) fn snipers(&self, square: Square, color: Color) -> Bitboard {
        let diagonal = attacks::bishop_rays(square) & self.diagonal_sliders();
        (diagonal | (attacks::rook_rays(square) & self.heavy_pieces())) & self.by_color[color]
    }

    /// The pieces, of either side, that alone shield the king of `color` from a slider.
    #[inline(always)]
    pub(crate) fn shields(&self, color: Color, occupied: Bitboard) -> Bitboard {
        let king = self.king(color);
        let mut shields = Bitboard::EMPTY;
        for sniper in self.snipers(king, !color) & occupied {
            let blockers = attacks::between(king, sniper) & occupied;
            if !blockers.several() {
                shields |= blockers;
            }
        }
        shields
    }

    /// Whether no mate can be built: at most one minor piece, or only bishops of one square colour.
    #[inline(always)]
    pub(crate) fn lacks_mating_material(&self) -> bool {
        if (self.all(Pawn) | self.heavy_pieces()).any() {
            return false;
        }
        let knights = self.all(Knight);
        let bishops = self.all(Bishop);
        let one_shade = (bishops & Bitboard::DARK).is_empty() || (bishops & !Bitboard::DARK).is_empty();
        !(knights | bishops).several() || (knights.is_empty() && one_shade)
    }

    /// Whether the fifty-move rule has run out. Mate on the last move outranks it.
    #[inline(always)]
    pub(crate) fn is_fifty_move_draw(&self) -> bool {
        self.halfmove_clock >= 100 && !self.is_checkmate()
    }

    pub(crate) fn is_checkmate(&self) -> bool {
        self.in_check() && self.count_moves() == 0
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
