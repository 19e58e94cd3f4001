//! The network in floating point, and its quantised file.

use crate::eval::network::format::{
    self, BUCKETS, HIDDEN_ONE, INPUTS, MOST_OUTPUT_WEIGHT, MOTIF_WEIGHTS, OUTPUT_ONE, Shape,
};
use crate::random::Random;

/// The weights are rows of one width, and then the output biases. After the inputs' rows comes the hidden biases'.
pub const BIAS_ROW: usize = INPUTS;
/// Then two for each bucket: for the mover's view, and the opponent's.
pub const FIRST_OUTPUT_ROW: usize = BIAS_ROW + 1;
pub const ROWS: usize = FIRST_OUTPUT_ROW + 2 * BUCKETS;

/// Keeps output weights within what the kernels allow, and the sum of all inputs and motifs within 16 bits.
pub const MOST_WEIGHT: f32 = MOST_OUTPUT_WEIGHT as f32 / OUTPUT_ONE as f32;

#[derive(Clone)]
pub struct Model {
    pub width: usize,
    /// In the file's order, up to the motifs.
    pub weights: Vec<f32>,
    pub motifs: Vec<f32>,
}

impl Model {
    pub fn zeroed(width: usize) -> Self {
        Self { width, weights: vec![0.0; ROWS * width + BUCKETS], motifs: vec![0.0; MOTIF_WEIGHTS] }
    }

    pub fn random(width: usize, random: &mut Random) -> Self {
        let mut model = Self::zeroed(width);
        model.weights.fill_with(|| (random.unit() as f32 - 0.5) / 6.0);
        model
    }

    pub fn from_file(file: &[u8]) -> Result<Self, String> {
        let (width, quantised) = format::decode(file)?;
        let scaled = quantised.into_iter().zip(quantised_ones(width)).map(|(weight, one)| f32::from(weight) / one);
        let mut weights: Vec<f32> = scaled.collect();
        let motifs = weights.split_off(weights.len() - MOTIF_WEIGHTS);
        Ok(Self { width, weights, motifs })
    }

    pub fn shape(&self) -> Shape {
        Shape { width: self.width, has_motifs: self.motifs.iter().any(|&weight| weight != 0.0) }
    }

    pub fn to_file(&self) -> Vec<u8> {
        let weights = self.weights.iter().chain(&self.motifs);
        let scaled = weights.zip(quantised_ones(self.width)).map(|(weight, one)| weight * one);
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
        wider.motifs.clone_from(&self.motifs);
        Ok(wider)
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.weights[row * self.width..][..self.width]
    }

    pub fn output_biases(&self) -> &[f32] {
        &self.weights[ROWS * self.width..]
    }

    /// Makes the output weights what the file will hold.
    pub fn round_outputs(&mut self) {
        const ONE: f32 = OUTPUT_ONE as f32;
        for weight in &mut self.weights[FIRST_OUTPUT_ROW * self.width..ROWS * self.width] {
            *weight = (*weight * ONE).round() / ONE;
        }
    }

    #[inline(always)]
    pub fn clip(&mut self) {
        for weights in [&mut self.weights, &mut self.motifs] {
            for weight in weights {
                *weight = weight.clamp(-MOST_WEIGHT, MOST_WEIGHT);
            }
        }
    }
}

/// What 1.0 is for each weight, once quantised.
fn quantised_ones(width: usize) -> impl Iterator<Item = f32> {
    let ones = [HIDDEN_ONE, HIDDEN_ONE, OUTPUT_ONE, HIDDEN_ONE * OUTPUT_ONE, HIDDEN_ONE];
    format::lengths(width).into_iter().zip(ones).flat_map(|(length, one)| std::iter::repeat_n(one as f32, length))
}
