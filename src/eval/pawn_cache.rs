//! Remembers terms that depend on the pawns alone, which seldom move.

use super::pair::Pair;
use crate::chess::{Bitboard, Color, PieceKind, Position};

const BITS: u32 = 12;

/// Entries hold the pawns themselves, so a hit is never wrong. A blank one is right for no pawns.
#[derive(Clone)]
pub struct PawnCache(Box<[([Bitboard; 2], Pair); 1 << BITS]>);

impl Default for PawnCache {
    fn default() -> Self {
        Self(Box::new([Default::default(); 1 << BITS]))
    }
}

impl PawnCache {
    #[inline(always)]
    pub fn get_or(&mut self, position: &Position, compute: impl FnOnce() -> Pair) -> Pair {
        let pawns = [position.pieces(Color::White, PieceKind::Pawn), position.pieces(Color::Black, PieceKind::Pawn)];
        let hash = pawns[0].0.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ pawns[1].0.wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let entry = &mut self.0[(hash >> (64 - BITS)) as usize];
        if entry.0 != pawns {
            *entry = (pawns, compute());
        }
        entry.1
    }
}
