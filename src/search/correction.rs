//! Correction history: how far searches have ended from the evaluation, in similar positions.

use super::Depth;
use super::ordering::{PieceTo, apply_bonus};
use crate::chess::{Color, PieceKind, Position};
use crate::knobs::EvaluationKnobs;
use crate::platform::cpu;
use crate::platform::memory::boxed_array;

const BITS: u32 = 14;
const LIMIT: i32 = 1024;
/// Positions are alike by their pawns, White's other pieces, Black's, or the last two moves.
const KINDS: usize = 4;

/// By kind of similarity, then hash, then side to move.
pub struct Corrections(Box<[[[i16; 2]; 1 << BITS]; KINDS]>);

impl Corrections {
    pub fn new() -> Self {
        Self(boxed_array([[0; 2]; _]))
    }

    pub fn clear(&mut self) {
        self.0.as_flattened_mut().as_flattened_mut().fill(0);
    }

    #[inline(always)]
    pub fn prefetch(&self, keys: CorrectionKeys) {
        for (kind, &hash) in keys.hashes().iter().enumerate() {
            cpu::prefetch(&self.0[kind][hash]);
        }
    }

    /// Centipawns to add to the evaluation.
    #[inline(always)]
    pub fn correction(&self, knobs: &EvaluationKnobs, keys: CorrectionKeys) -> i32 {
        let weights =
            [knobs.correction_pawns, knobs.correction_pieces, knobs.correction_pieces, knobs.correction_moves];
        let mut total = 0;
        for (kind, &hash) in keys.hashes().iter().enumerate() {
            total += weights[kind] * i32::from(self.0[kind][hash][keys.side]);
        }
        total / 128
    }

    /// Learns that a search ended `error` centipawns above the corrected evaluation.
    #[inline(always)]
    pub fn learn(&mut self, knobs: &EvaluationKnobs, keys: CorrectionKeys, depth: Depth, error: i32) {
        let step = (error * depth.whole() * knobs.correction_rate / 128).clamp(-LIMIT / 4, LIMIT / 4);
        for (kind, &hash) in keys.hashes().iter().enumerate() {
            apply_bonus(&mut self.0[kind][hash][keys.side], step, LIMIT);
        }
    }
}

/// What a position is known by, for each kind of similarity.
#[derive(Clone, Copy)]
pub struct CorrectionKeys {
    hashes: [usize; KINDS],
    by_moves: bool,
    side: Color,
}

impl CorrectionKeys {
    /// Hashing bitboards here spares every move the upkeep of more keys.
    #[inline(always)]
    pub fn new(position: &Position, [last, before]: [PieceTo; 2], by_moves: bool) -> Self {
        let hash = |a: u64, b: u64| {
            let mixed = a.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ b.swap_bytes().wrapping_mul(0xbf58_476d_1ce4_e5b9);
            (mixed >> (64 - BITS)) as usize
        };
        let pawns = |color| position.pieces(color, PieceKind::Pawn).0;
        let pieces = |color| {
            let own = position.colored(color);
            hash(own.0 ^ pawns(color), (own & position.heavy_pieces()).0)
        };
        let moves = hash((last.index() << 10 | before.index()) as u64, 0);
        let hashes =
            [hash(pawns(Color::White), pawns(Color::Black)), pieces(Color::White), pieces(Color::Black), moves];
        Self { hashes, by_moves, side: position.side() }
    }

    #[inline(always)]
    fn hashes(&self) -> &[usize] {
        &self.hashes[..3 + usize::from(self.by_moves)]
    }
}
