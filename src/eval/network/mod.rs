//! A quantised network: 768 inputs and some motifs to one hidden layer, seen from both sides, with squared clipped ReLU.

// Loops go by index: in a build without link-time optimisation, `zip` and an array's `map` stay calls.
#![allow(clippy::needless_range_loop)]

mod accumulator;
pub mod format;
pub mod inputs;
pub mod kernels;
pub mod motifs;
mod rows;
mod snapshots;
mod weights;

use std::sync::Arc;

use self::accumulator::Accumulators;
use self::format::{HIDDEN_ONE, OUTPUT_ONE};
use self::kernels::Kernels;
use self::motifs::Motifs;
use self::rows::{AnyWidth, Block, FixedWidth, Width};
use self::weights::Weights;
use super::Evaluator;
use crate::chess::{Move, Position};

/// Centipawns per unit of output. The output is the logit of the expected result.
pub const SCALE: i32 = 200;

/// A stamped variant's network, whose width is a constant.
pub type Network<const WIDTH: usize> = Nnue<FixedWidth<WIDTH>>;
/// The twin's network, which takes a file of any width.
pub type AnyNetwork = Nnue<AnyWidth>;

/// An efficiently updatable neural network (NNUE): a move changes its hidden layer by a few rows of weights.
#[derive(Clone)]
pub struct Nnue<W> {
    weights: Arc<Weights<W>>,
    accumulators: Accumulators<W>,
}

impl<W: Width> Nnue<W> {
    pub fn load(file: &[u8]) -> Result<Self, String> {
        let weights = Weights::load(file)?;
        Ok(Self { accumulators: Accumulators::new(&weights), weights: Arc::new(weights) })
    }

    pub fn embedded(file: &[u8]) -> Self {
        Self::load(file).expect("the build script has checked the file")
    }

    #[inline(always)]
    fn forward(&mut self, kernels: impl Kernels, position: &Position) -> i32 {
        self.accumulators.update(kernels, &self.weights, position);
        let us = position.side();
        let views = [self.accumulators.hidden_layer(us), self.accumulators.hidden_layer(!us)];
        let bucket = inputs::bucket(position.occupied().count() as usize);
        let outputs = [self.weights.outputs.row(2 * bucket), self.weights.outputs.row(2 * bucket + 1)];
        let [mover, opponent] = self.with_motifs(kernels, position, [views[0][0], views[1][0]]);
        let sum = kernels
            .activate([&[mover], &[opponent]], [&outputs[0][..1], &outputs[1][..1]])
            .wrapping_add(kernels.activate([&views[0][1..], &views[1][1..]], [&outputs[0][1..], &outputs[1][1..]]));
        (sum / HIDDEN_ONE + i32::from(self.weights.output_biases[bucket])) * SCALE / (HIDDEN_ONE * OUTPUT_ONE)
    }

    /// Any move can change any motif, so they are added afresh, and only to each view's first block.
    #[inline(always)]
    fn with_motifs(&self, kernels: impl Kernels, position: &Position, mut blocks: [Block; 2]) -> [Block; 2] {
        if let Some(rows) = &self.weights.motifs {
            Motifs::of(position).each_row(
                #[inline(always)]
                |row| blocks = [kernels.add(&blocks[0], &rows[row][0]), kernels.add(&blocks[1], &rows[row][1])],
            );
        }
        blocks
    }

    /// The score by the given kernels, all of which agree.
    #[inline(always)]
    pub fn evaluate_with(&mut self, kernels: impl Kernels, position: &Position) -> i32 {
        kernels.run(
            #[inline(always)]
            || self.forward(kernels, position),
        )
    }
}

// There is no `prepare`: many nodes find their score in the table, and never need their hidden layer.
impl<W: Width> Evaluator for Nnue<W> {
    #[inline]
    fn evaluate(&mut self, position: &Position) -> i32 {
        #[cfg(target_arch = "x86_64")]
        if crate::platform::cpu::has_fast_avx512()
            && let Some(kernels) = kernels::Avx512::new()
        {
            return self.evaluate_with(kernels, position);
        } else if let Some(kernels) = kernels::Avx2::new() {
            return self.evaluate_with(kernels, position);
        }
        self.evaluate_with(kernels::Portable, position)
    }

    fn start(&mut self, _root: &Position) {
        self.accumulators.start();
    }

    #[inline(always)]
    fn push(&mut self, before: &Position, mv: Move) {
        self.accumulators.push(before, mv);
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.accumulators.pop();
    }
}
