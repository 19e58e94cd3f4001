//! A quantised network: 768 inputs to one hidden layer, seen from both sides, with squared clipped ReLU.

mod accumulator;
pub mod format;
pub mod inputs;
pub mod kernels;

use std::sync::Arc;

use self::accumulator::Accumulators;
use self::format::{BUCKETS, HIDDEN_ONE, INPUTS, OUTPUT_ONE};
use self::kernels::{Kernels, Row};
use super::Evaluator;
use crate::chess::{Move, Position};
use crate::platform::memory::boxed_array;

/// Centipawns per unit of output. The output is the logit of the expected result.
pub const SCALE: i32 = 200;

struct Weights<const WIDTH: usize> {
    inputs: Box<[Row<WIDTH>; INPUTS]>,
    biases: Row<WIDTH>,
    /// By bucket; for the mover's view, then the opponent's.
    outputs: [[Row<WIDTH>; 2]; BUCKETS],
    output_biases: [i16; BUCKETS],
}

#[derive(Clone)]
pub struct Network<const WIDTH: usize> {
    weights: Arc<Weights<WIDTH>>,
    accumulators: Accumulators<WIDTH>,
}

impl<const WIDTH: usize> Network<WIDTH> {
    pub fn load(file: &[u8]) -> Result<Self, String> {
        let (width, weights) = format::decode(file)?;
        if width != WIDTH {
            return Err(format!(
                "the network has width {width} and this build has {WIDTH}; a width needs a rebuild, with EVALFILE set to the file"
            ));
        }
        let mut weights = weights.into_iter();
        let mut next = || weights.next().unwrap_or_default();
        let mut row = || Row(std::array::from_fn(|_| next()));
        let mut inputs = boxed_array(Row::ZERO);
        inputs.fill_with(&mut row);
        let (biases, outputs) = (row(), std::array::from_fn(|_| [row(), row()]));
        let weights = Weights { inputs, biases, outputs, output_biases: std::array::from_fn(|_| next()) };
        Ok(Self { weights: Arc::new(weights), accumulators: Accumulators::new() })
    }

    pub fn embedded(file: &[u8]) -> Self {
        Self::load(file).expect("the build script has checked the file")
    }

    #[inline(always)]
    fn forward(&mut self, kernels: impl Kernels, position: &Position) -> i32 {
        let views = self.accumulators.current(kernels, &self.weights, position);
        let (us, bucket) = (position.side(), inputs::bucket(position.occupied().count() as usize));
        let sum = kernels.activate([&views[us], &views[!us]], &self.weights.outputs[bucket]);
        (sum / HIDDEN_ONE + i32::from(self.weights.output_biases[bucket])) * SCALE / (HIDDEN_ONE * OUTPUT_ONE)
    }

    #[inline(always)]
    fn prepare_with(&mut self, kernels: impl Kernels, position: &Position) {
        kernels.run(
            #[inline(always)]
            || _ = self.accumulators.current(kernels, &self.weights, position),
        );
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

/// Calls a method with the best kernels that the processor has.
macro_rules! with_best_kernels {
    ($network:ident.$method:ident($position:ident)) => {{
        #[cfg(target_arch = "x86_64")]
        if let Some(kernels) = kernels::Avx512::new() {
            return $network.$method(kernels, $position);
        } else if let Some(kernels) = kernels::Avx2::new() {
            return $network.$method(kernels, $position);
        }
        $network.$method(kernels::Portable, $position)
    }};
}

impl<const WIDTH: usize> Evaluator for Network<WIDTH> {
    #[inline]
    fn evaluate(&mut self, position: &Position) -> i32 {
        with_best_kernels!(self.evaluate_with(position))
    }

    #[inline]
    fn prepare(&mut self, position: &Position) {
        with_best_kernels!(self.prepare_with(position))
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
