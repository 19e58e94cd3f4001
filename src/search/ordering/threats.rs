//! What a quiet move does about threats, which its history cannot know.

use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Move, PieceKind, Position, attacks};
use crate::knobs::OrderingKnobs;

/// Squares, by the kind of piece that moves.
pub struct Threats {
    /// Where a lesser piece could take it.
    dangers: [Bitboard; 6],
    /// Where nothing could take it, and it would attack a greater piece.
    posts: [Bitboard; 6],
    /// What it gains by leaving a danger.
    escapes: [i32; 6],
}

impl Threats {
    /// `attacked` is all that the opponent attacks.
    #[inline(always)]
    pub fn new(knobs: &OrderingKnobs, position: &Position, attacked: Bitboard) -> Self {
        let them = !position.side();
        let occupied = position.occupied();
        let by_pawns = position.pieces(them, Pawn).pawn_attacks(them);
        let mut by_minors = by_pawns;
        for square in position.pieces(them, Knight) {
            by_minors |= attacks::knight(square);
        }
        for square in position.pieces(them, Bishop) {
            by_minors |= attacks::bishop(square, occupied);
        }
        let mut by_rooks = by_minors;
        let mut posts = [Bitboard::EMPTY; 6];
        posts[Pawn] = position.non_pawn_pieces(them).pawn_attacks(them);
        for square in position.pieces(them, Rook) {
            by_rooks |= attacks::rook(square, occupied);
            posts[Knight] |= attacks::knight(square);
            posts[Bishop] |= attacks::bishop(square, occupied);
        }
        // A bishop or a rook that attacks a queen is attacked by her, so only a knight does it safely.
        for square in position.pieces(them, Queen) {
            posts[Knight] |= attacks::knight(square);
        }
        for squares in &mut posts {
            *squares &= !attacked;
        }
        let dangers = [Bitboard::EMPTY, by_pawns, by_pawns, by_minors, by_rooks, Bitboard::EMPTY];
        let mut escapes = [0; 6];
        for kind in PieceKind::ALL {
            escapes[kind] = knobs.escape_bonus * kind.value() / 100;
        }
        Self { dangers, posts, escapes }
    }

    /// Whether a lesser piece could take the one that has moved.
    #[inline(always)]
    pub fn endangers(&self, kind: PieceKind, mv: Move) -> bool {
        self.dangers[kind].contains(mv.to())
    }

    /// What to add to the move's place in the order.
    #[inline(always)]
    pub fn merit(&self, knobs: &OrderingKnobs, kind: PieceKind, mv: Move) -> i32 {
        self.escapes[kind] * i32::from(self.dangers[kind].contains(mv.from()))
            - knobs.danger_malus * i32::from(self.endangers(kind, mv))
            + knobs.attack_bonus * i32::from(self.posts[kind].contains(mv.to()))
    }
}
