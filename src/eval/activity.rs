//! What each side attacks: the one pass over the pieces that evaluation and signals both need.

use crate::chess::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position, Square, attacks};

/// How much a piece that bears on the enemy king's surroundings adds to an attack.
const KING_ATTACK_WEIGHT: [i32; 6] = [0, 2, 2, 3, 5, 0];

/// One side's attacks.
#[derive(Clone, Copy, Default)]
pub struct Activity {
    pub by_kind: [Bitboard; 6],
    pub all: Bitboard,
    pub twice: Bitboard,
    /// Pieces that bear on the enemy king's surroundings.
    pub king_attackers: i32,
    king_attack_weight: i32,
}

impl Activity {
    /// Calls `each` with every knight, bishop, rook and queen, and what it attacks.
    #[inline(always)]
    pub fn of(position: &Position, us: Color, mut each: impl FnMut(PieceKind, Square, Bitboard)) -> Self {
        let pawn_steps = position.pieces(us, Pawn).forward(us);
        let mut activity = Self::default();
        activity.add(Pawn, pawn_steps.west());
        activity.add(Pawn, pawn_steps.east());
        activity.add(King, attacks::king(position.king(us)));
        // Written out, so that each kind gets a loop of its own with no dispatch inside.
        activity.add_pieces(position, us, Knight, &mut each);
        activity.add_pieces(position, us, Bishop, &mut each);
        activity.add_pieces(position, us, Rook, &mut each);
        activity.add_pieces(position, us, Queen, &mut each);
        activity
    }

    #[inline(always)]
    fn add_pieces(
        &mut self,
        position: &Position,
        us: Color,
        kind: PieceKind,
        each: &mut impl FnMut(PieceKind, Square, Bitboard),
    ) {
        let zone = king_zone(position, !us);
        for square in position.pieces(us, kind) {
            let reach = attacks::of(kind, us, square, position.occupied());
            self.add(kind, reach);
            let attacks_zone = i32::from((reach & zone).any());
            self.king_attackers += attacks_zone;
            self.king_attack_weight += attacks_zone * KING_ATTACK_WEIGHT[kind];
            each(kind, square, reach);
        }
    }

    #[inline(always)]
    fn add(&mut self, kind: PieceKind, reach: Bitboard) {
        self.twice |= self.all & reach;
        self.all |= reach;
        self.by_kind[kind] |= reach;
    }

    #[inline(always)]
    pub fn by_minors(&self) -> Bitboard {
        self.by_kind[Knight] | self.by_kind[Bishop]
    }

    /// Where an enemy piece of this kind could be taken by a cheaper one.
    #[inline(always)]
    pub fn by_cheaper_than(&self, kind: PieceKind) -> Bitboard {
        match kind {
            Pawn | King => Bitboard::EMPTY,
            Knight | Bishop => self.by_kind[Pawn],
            Rook => self.by_kind[Pawn] | self.by_minors(),
            Queen => self.by_kind[Pawn] | self.by_minors() | self.by_kind[Rook],
        }
    }
}

/// One side's attack on the other's king.
#[derive(Clone, Copy)]
pub struct KingAttack {
    /// For knight, bishop, rook and queen: where one can check without being taken.
    pub safe_checks: [Bitboard; 4],
    /// The attack's weight on a fixed scale, about 10 for a serious one.
    pub units: i32,
}

impl KingAttack {
    #[inline(always)]
    pub fn of(position: &Position, attacker: Color, activity: &[Activity; 2]) -> Self {
        let ours = &activity[attacker];
        let theirs = &activity[!attacker];
        let king = position.king(!attacker);
        let held_by_king_alone = theirs.by_kind[King] & !theirs.twice;
        let safe = !position.colored(attacker) & (!theirs.all | (held_by_king_alone & ours.twice));
        let diagonal = attacks::bishop(king, position.occupied());
        let orthogonal = attacks::rook(king, position.occupied());
        let safe_checks = [
            safe & ours.by_kind[Knight] & attacks::knight(king),
            safe & ours.by_kind[Bishop] & diagonal,
            safe & ours.by_kind[Rook] & orthogonal,
            safe & ours.by_kind[Queen] & (diagonal | orthogonal),
        ];
        let checkers: i32 = safe_checks.iter().map(|squares| i32::from(squares.any())).sum();
        let weak_spots = (held_by_king_alone & ours.all).count();
        let units = ours.king_attack_weight * ours.king_attackers.min(3) / 2 + weak_spots + 2 * checkers;
        Self { safe_checks, units: if position.pieces(attacker, Queen).any() { units } else { units / 2 } }
    }
}

/// The squares around a king, and the three in front of those.
#[inline(always)]
fn king_zone(position: &Position, color: Color) -> Bitboard {
    let ring = attacks::king(position.king(color));
    ring | ring.forward(color)
}

#[inline(always)]
pub fn passed_pawns(position: &Position, us: Color) -> Bitboard {
    let ours = position.pieces(us, Pawn);
    let guarded = position.pieces(!us, Pawn).ahead(!us);
    ours & !(guarded | guarded.beside() | ours.ahead(!us))
}
