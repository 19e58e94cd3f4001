//! The hidden layer where no simple move leads to it. Idea: Finn Eggers's accumulator cache, in Koivisto.
//!
//! Each view remembers the last position that was summed for it. The next one is mostly a few pieces away.

use super::inputs::{View, is_mirrored};
use super::kernels::Kernels;
use super::rows::{Block, Rows, Width};
use super::weights::Weights;
use crate::chess::{Color, Position};

/// For each side, with its king on either wing.
const VIEWS: usize = 4;

#[derive(Clone)]
pub struct Snapshots<W> {
    sums: Rows<W>,
    /// `None` stands for an empty board.
    positions: [Option<Position>; VIEWS],
}

impl<W: Width> Snapshots<W> {
    pub fn new(weights: &Weights<W>) -> Self {
        let mut sums = Rows::zeroed(weights.width, VIEWS);
        for view in 0..VIEWS {
            sums.row_mut(view).copy_from_slice(weights.biases.row(0));
        }
        Self { sums, positions: Default::default() }
    }

    /// One side's hidden layer in `position`.
    #[inline(always)]
    pub fn sum(&mut self, kernels: impl Kernels, weights: &Weights<W>, position: &Position, side: Color) -> &[Block] {
        let king = position.king(side);
        let view = View::new(side, king);
        let slot = 2 * side as usize + usize::from(is_mirrored(king));
        let sum = self.sums.row_mut(slot);
        let mut changed = position.occupied();
        if let Some(last) = &self.positions[slot] {
            changed = position.squares_unlike(last);
            for square in changed & last.occupied() {
                let Some(piece) = last.piece_on(square) else { continue };
                let removed = weights.inputs.row(view.input(piece, square));
                for block in 0..sum.len() {
                    sum[block] = kernels.subtract(&sum[block], &removed[block]);
                }
            }
        }
        for square in changed & position.occupied() {
            let Some(piece) = position.piece_on(square) else { continue };
            let added = weights.inputs.row(view.input(piece, square));
            for block in 0..sum.len() {
                sum[block] = kernels.add(&sum[block], &added[block]);
            }
        }
        self.positions[slot] = Some(position.clone());
        sum
    }
}
