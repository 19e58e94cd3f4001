//! Where a piece could be taken by a lesser one, which wins material however well the square is defended.

use crate::chess::{Bitboard, Move, PieceKind, Position, attacks};

/// The squares that are dangerous to each kind of piece of the side to move.
pub struct Danger([Bitboard; 6]);

impl Danger {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let them = !position.side();
        let occupied = position.occupied();
        let by_pawns = position.pieces(them, PieceKind::Pawn).pawn_attacks(them);
        let mut by_minors = by_pawns;
        for knight in position.pieces(them, PieceKind::Knight) {
            by_minors |= attacks::knight(knight);
        }
        for bishop in position.pieces(them, PieceKind::Bishop) {
            by_minors |= attacks::bishop(bishop, occupied);
        }
        let mut by_rooks = by_minors;
        for rook in position.pieces(them, PieceKind::Rook) {
            by_rooks |= attacks::rook(rook, occupied);
        }
        Self([Bitboard::EMPTY, by_pawns, by_pawns, by_minors, by_rooks, Bitboard::EMPTY])
    }

    /// 1 for a move out of danger, -1 for a move into it, and otherwise 0.
    #[inline(always)]
    pub fn relief(&self, mover: PieceKind, mv: Move) -> i32 {
        i32::from(self.0[mover].contains(mv.from())) - i32::from(self.0[mover].contains(mv.to()))
    }
}
