//! The motifs of material.

use super::digits::Value;
use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position};

/// Our lead in pawns, and what decides whether it wins.
#[inline(always)]
pub fn pawn_lead(position: &Position, us: Color) -> u8 {
    let pawns = position.pieces(us, Pawn).count();
    let lead = pawns - position.pieces(!us, Pawn).count();
    let bishops = position.pieces(us, Bishop).count();
    let has_one_each = (bishops == 1) & (position.pieces(!us, Bishop).count() == 1);
    let has_opposite_bishops = has_one_each & ((position.all(Bishop) & Bitboard::DARK).count() == 1);
    let all_pieces = (position.all(Knight) | position.all(Bishop) | position.heavy_pieces()).count();
    Value::NEW
        .digit(lead.max(-3) + 3, 6)
        .digit(pawns, 2)
        .digit(i32::from(bishops >= 2) + 2 * i32::from(has_opposite_bishops), 2)
        .digit((all_pieces - 1).max(0) / 2, 2)
        .done()
}

/// Which pieces we have, and our lead in material.
#[inline(always)]
pub fn imbalance(position: &Position, us: Color) -> u8 {
    let lead = points(position, us) - points(position, !us);
    Value::NEW
        .digit(minors(position, us), 4)
        .digit(position.pieces(us, Rook).count(), 2)
        .digit(position.pieces(us, Queen).count(), 1)
        .digit(lead.max(-3) + 3, 6)
        .done()
}

#[inline(always)]
fn points(position: &Position, us: Color) -> i32 {
    let pawns = position.pieces(us, Pawn).count();
    let rooks = position.pieces(us, Rook).count();
    let queens = position.pieces(us, Queen).count();
    pawns + 3 * minors(position, us) + 5 * rooks + 9 * queens
}

#[inline(always)]
fn minors(position: &Position, us: Color) -> i32 {
    (position.pieces(us, Knight) | position.pieces(us, Bishop)).count()
}
