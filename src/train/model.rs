//! The network in floating point, and its quantised file.

use crate::eval::network::format::{self, BUCKETS, HIDDEN_ONE, INPUTS, MOST_OUTPUT_WEIGHT, OUTPUT_ONE};
use crate::random::Random;

/// The weights are rows of one width, and then the output biases. After the inputs' rows comes the hidden biases'.
pub const BIAS_ROW: usize = INPUTS;
/// Then two for each bucket: for the mover's view, and the opponent's.
pub const FIRST_OUTPUT_ROW: usize = BIAS_ROW + 1;
pub const ROWS: usize = FIRST_OUTPUT_ROW + 2 * BUCKETS;

/// Keeps output weights within what the kernels allow, and 32 inputs' sum within 16 bits.
const MOST_WEIGHT: f32 = MOST_OUTPUT_WEIGHT as f32 / OUTPUT_ONE as f32;

#[derive(Clone)]
pub struct Model {
    pub width: usize,
    /// In the file's order.
    pub weights: Vec<f32>,
}

impl Model {
    pub fn random(width: usize, random: &mut Random) -> Self {
        let weights = quantised_ones(width).map(|_| (random.unit() as f32 - 0.5) / 6.0).collect();
        Self { width, weights }
    }

    pub fn from_file(file: &[u8]) -> Result<Self, String> {
        let (width, quantised) = format::decode(file)?;
        let weights = quantised.into_iter().zip(quantised_ones(width)).map(|(weight, one)| f32::from(weight) / one);
        Ok(Self { width, weights: weights.collect() })
    }

    pub fn to_file(&self) -> Vec<u8> {
        let scaled = self.weights.iter().zip(quantised_ones(self.width)).map(|(weight, one)| weight * one);
        let quantised: Vec<i16> = scaled.map(|weight| weight.round() as i16).collect();
        format::encode(self.width, &quantised)
    }

    /// The same function with more hidden units: the new ones have random inputs, and no say in the output yet.
    pub fn widened(&self, width: usize, random: &mut Random) -> Result<Self, String> {
        format::check_width(width)?;
        if width < self.width {
            return Err(format!("a network of width {} cannot be narrowed to {width}", self.width));
        }
        let mut wider = Self::random(width, random);
        wider.weights[FIRST_OUTPUT_ROW * width..].fill(0.0);
        for row in 0..ROWS {
            wider.weights[row * width..][..self.width].copy_from_slice(self.row(row));
        }
        wider.weights[ROWS * width..].copy_from_slice(self.output_biases());
        Ok(wider)
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.weights[row * self.width..][..self.width]
    }

    pub fn output_biases(&self) -> &[f32] {
        &self.weights[ROWS * self.width..]
    }

    #[inline(always)]
    pub fn clip(&mut self) {
        for weight in &mut self.weights {
            *weight = weight.clamp(-MOST_WEIGHT, MOST_WEIGHT);
        }
    }
}

/// What 1.0 is for each weight, once quantised.
fn quantised_ones(width: usize) -> impl Iterator<Item = f32> {
    let ones = [HIDDEN_ONE, HIDDEN_ONE, OUTPUT_ONE, HIDDEN_ONE * OUTPUT_ONE];
    format::lengths(width).into_iter().zip(ones).flat_map(|(length, one)| std::iter::repeat_n(one as f32, length))
}
