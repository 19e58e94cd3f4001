//! Correction history: how far searches have ended from the evaluation, in similar positions.

use super::Depth;
use super::history::nudge;
use crate::chess::{Color, PieceKind, Position};
use crate::memory::boxed_array;

const BITS: u32 = 14;
const LIMIT: i32 = 1024;
/// For the pawns, White's other pieces and Black's, in 128ths.
const WEIGHTS: [i32; 3] = [12, 9, 9];

/// By hash, then kind of similarity, then side to move.
pub struct Corrections(Box<[[[i16; 2]; 3]; 1 << BITS]>);

impl Corrections {
    pub fn new() -> Self {
        Self(boxed_array([[0; 2]; 3]))
    }

    pub fn clear(&mut self) {
        self.0.fill([[0; 2]; 3]);
    }

    /// Centipawns to add to the evaluation.
    #[inline(always)]
    pub fn correction(&self, position: &Position) -> i32 {
        let hashes = hashes(position);
        (0..3).map(|kind| WEIGHTS[kind] * i32::from(self.0[hashes[kind]][kind][position.side()])).sum::<i32>() / 128
    }

    /// Learns that a search ended `error` centipawns above the corrected evaluation.
    pub fn learn(&mut self, position: &Position, depth: Depth, error: i32) {
        let step = (error * depth.whole() / 8).clamp(-LIMIT / 4, LIMIT / 4);
        for (kind, hash) in hashes(position).into_iter().enumerate() {
            nudge(&mut self.0[hash][kind][position.side()], step, LIMIT);
        }
    }
}

/// Hashing bitboards here spares every move the upkeep of more keys.
#[inline(always)]
fn hashes(position: &Position) -> [usize; 3] {
    let hash = |a: u64, b: u64| {
        let mixed = a.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ b.swap_bytes().wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (mixed >> (64 - BITS)) as usize
    };
    let pawns = |color| position.pieces(color, PieceKind::Pawn).0;
    let pieces =
        |color| hash(position.colored(color).0 ^ pawns(color), (position.colored(color) & position.heavy_pieces()).0);
    [hash(pawns(Color::White), pawns(Color::Black)), pieces(Color::White), pieces(Color::Black)]
}
