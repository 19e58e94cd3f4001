//! Shared factors: weights that many inputs have in common, so that a rare input learns from its neighbours.
//!
//! An input's row is its own weights plus those of its piece, its piece's rank and file, and so on. The network
//! needs only that sum. So each factor's step is folded into the rows at once, and export has nothing left to do.

use super::adam::Adam;
use super::model::Model;
use crate::eval::network::format::INPUTS;

const PIECES: usize = 12;
/// How many factors there are of each kind in `factors_of`.
const KINDS: [usize; 5] = [PIECES, PIECES * 8, PIECES * 8, PIECES * 16, 2 * 64];

pub struct Factors {
    pub adam: Adam,
    /// A row for each factor.
    gradient: Vec<f32>,
    changes: Vec<f32>,
}

impl Factors {
    pub fn new(width: usize) -> Self {
        let weights = KINDS.iter().sum::<usize>() * width;
        Self { adam: Adam::new(weights), gradient: vec![0.0; weights], changes: vec![0.0; weights] }
    }

    /// Moves every factor against the summed gradient of the inputs that share it.
    #[inline(always)]
    pub fn step(&mut self, model: &mut Model, gradient: &[f32], rate: f32) {
        let width = model.width;
        for (input, slopes) in gradient.chunks(width).take(INPUTS).enumerate() {
            for factor in factors_of(input) {
                add(&mut self.gradient[factor * width..], slopes);
            }
        }
        self.changes.fill(0.0);
        self.adam.step(&mut self.changes, &mut self.gradient, rate, 0.0);
        for (input, weights) in model.weights.chunks_mut(width).take(INPUTS).enumerate() {
            for factor in factors_of(input) {
                add(weights, &self.changes[factor * width..]);
            }
        }
    }
}

#[inline(always)]
fn factors_of(input: usize) -> [usize; KINDS.len()] {
    let piece = input / 64;
    let square = input % 64;
    let (rank, file) = (square / 8, square % 8);
    let block_of_four = rank / 2 * 4 + file / 2;
    let color = piece % 2;
    let mut factors = [piece, piece * 8 + rank, piece * 8 + file, piece * 16 + block_of_four, color * 64 + square];
    let mut first_of_kind = 0;
    for (factor, count) in factors.iter_mut().zip(KINDS) {
        *factor += first_of_kind;
        first_of_kind += count;
    }
    factors
}

#[inline(always)]
fn add(sums: &mut [f32], values: &[f32]) {
    for index in 0..sums.len().min(values.len()) {
        sums[index] += values[index];
    }
}
