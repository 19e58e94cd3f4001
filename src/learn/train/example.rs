//! A position and its target in 64 bytes, as the network's trainer keeps them.

use super::labels::Labels;
use super::samples::Sample;
use super::target::target;
use crate::chess::{Bitboard, Color, Piece};
use crate::eval::network::inputs::View;
use crate::eval::network::motifs::Motifs;
use crate::platform::cpu;

pub const MOST_PIECES: usize = 32;
const PIECE_BITS: u32 = 4;

/// A card's kernels read it as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Example {
    /// The piece on each occupied square, in the squares' order from the lowest bits.
    pieces: u128,
    occupied: u64,
    /// The mover's, then the opponent's.
    views: [View; 2],
    is_white_to_move: bool,
    pub motifs: Motifs,
    /// The expected result for the mover.
    pub target: f32,
}

static_assertions::assert_eq_size!(Example, [u8; 64]);

impl Example {
    pub fn new(sample: &Sample, labels: Labels) -> Self {
        let position = sample.position;
        let mut pieces = 0;
        let mut shift = 0;
        for square in position.occupied() {
            if let Some(piece) = position.piece_on(square) {
                pieces |= (piece as u128) << shift;
                shift += PIECE_BITS;
            }
        }
        let mover = position.side();
        let white_target = target(sample.white_score, sample.white_half_points, labels.result_weight_at(position));
        Self {
            pieces,
            occupied: position.occupied().0,
            views: [mover, !mover].map(|side| View::new(side, position.king(side))),
            is_white_to_move: mover == Color::White,
            motifs: cpu::accelerated(
                #[inline(always)]
                || Motifs::of(position),
            ),
            target: if mover == Color::White { white_target } else { 1.0 - white_target },
        }
    }

    /// Turns a difference from the mover's view into White's, and back.
    pub fn white_sign(&self) -> f32 {
        if self.is_white_to_move { 1.0 } else { -1.0 }
    }

    #[inline(always)]
    pub fn piece_count(&self) -> usize {
        self.occupied.count_ones() as usize
    }

    /// For each of the pieces, its input as the mover sees it, and as the opponent does.
    #[inline(always)]
    pub fn inputs(&self) -> [[u16; 2]; MOST_PIECES] {
        let [mover, opponent] = self.views;
        let mut inputs = [[0; 2]; MOST_PIECES];
        let mut pieces = self.pieces;
        for (index, square) in Bitboard(self.occupied).into_iter().enumerate() {
            let piece = Piece::ALL[pieces as usize % (1 << PIECE_BITS)];
            pieces >>= PIECE_BITS;
            inputs[index] = [mover.input(piece, square) as u16, opponent.input(piece, square) as u16];
        }
        inputs
    }
}
