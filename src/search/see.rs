//! Static exchange evaluation (SEE): whether a move wins at least `threshold`, once both sides have
//! captured on its square for as long as it pays.

use crate::chess::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Move, MoveKind, Position, Square, attacks};

/// One look at the square's attackers and defenders, without x-rays.
pub fn attack_table(position: &Position, mv: Move, threshold: i32) -> bool {
    exchange::<false, false>(position, mv, threshold)
}

/// The full exchange, with x-rays, en passant and promotion.
pub fn swap(position: &Position, mv: Move, threshold: i32) -> bool {
    exchange::<true, false>(position, mv, threshold)
}

/// The same, leaving out pieces that are pinned to their king.
pub fn pin_aware(position: &Position, mv: Move, threshold: i32) -> bool {
    exchange::<true, true>(position, mv, threshold)
}

#[inline(always)]
fn exchange<const X_RAYS: bool, const PINS: bool>(position: &Position, mv: Move, threshold: i32) -> bool {
    if mv.kind() == MoveKind::Castle {
        return threshold <= 0;
    }
    let us = position.side();
    let target = mv.to();
    let promotion_gain = |piece: PieceKind| piece.value() - Pawn.value();
    let pawns_promote = Bitboard::BACK_RANKS.contains(target);

    // How far ahead of the threshold we are, and what now stands on the square.
    let victim = position.victim(mv).map_or(0, PieceKind::value);
    let mut lead = victim + mv.promotion().map_or(0, promotion_gain) - threshold;
    let mut exposed = mv.promotion().unwrap_or(position.mover(mv).kind());
    if lead < 0 || (lead >= exposed.value() && !pawns_promote) {
        return lead >= 0;
    }

    let mut occupied = (position.occupied() ^ mv.from().bitboard()) | target.bitboard();
    if mv.kind() == MoveKind::EnPassant {
        occupied ^= target.offset(-us.forward()).bitboard();
    }
    let mut attackers = position.attackers(target, if X_RAYS { occupied } else { position.occupied() }) & occupied;
    let mut side = !us;
    // A side that is already content stops; so does one with nothing left to capture with.
    while (lead >= 0) != (side == us) {
        let mut own = attackers & position.colored(side);
        if PINS && own.any() {
            own &= !pinned_away(position, side, target, occupied);
        }
        if own.is_empty() {
            break;
        }
        let kind = cheapest(position, own);
        occupied ^= (own & position.all(kind)).first().bitboard();
        if X_RAYS {
            attackers |= (attacks::bishop(target, occupied) & position.diagonal_sliders())
                | (attacks::rook(target, occupied) & position.heavy_pieces());
        }
        attackers &= occupied;
        if kind == King && (attackers & position.colored(!side)).any() {
            break;
        }
        let promotes = kind == Pawn && pawns_promote;
        let gain = exposed.value() + if promotes { promotion_gain(Queen) } else { 0 };
        lead += if side == us { gain } else { -gain };
        exposed = if promotes { Queen } else { kind };
        side = !side;
    }
    lead >= 0
}

/// Found without branches, which would be mispredicted.
#[inline(always)]
fn cheapest(position: &Position, pieces: Bitboard) -> PieceKind {
    let mut present = 1 << King as u32;
    for kind in [Pawn, Knight, Bishop, Rook, Queen] {
        present |= u32::from((pieces & position.all(kind)).any()) << kind as u32;
    }
    PieceKind::ALL[present.trailing_zeros() as usize]
}

/// The pieces that cannot reach `target` without exposing the king of `side`.
#[inline(always)]
fn pinned_away(position: &Position, side: Color, target: Square, occupied: Bitboard) -> Bitboard {
    position.shields(side, occupied) & !attacks::line(position.king(side), target)
}
