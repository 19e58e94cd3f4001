//! The network in floating point: its output, its gradient, and its quantised file.

use arrayvec::ArrayVec;
use bulletformat::ChessBoard;

use super::{sigmoid, target};
use crate::chess::{Color, Piece, PieceKind, Square};
use crate::eval::network::format::{self, HIDDEN_ONE, INPUTS, MAX_WIDTH, MOST_OUTPUT_WEIGHT, OUTPUT_ONE, WIDTH_STEP};
use crate::eval::network::inputs::{View, bucket};
use crate::random::Random;

/// Keeps output weights within what the kernels allow, and 32 inputs' sum within 16 bits.
const MOST_WEIGHT: f32 = MOST_OUTPUT_WEIGHT as f32 / OUTPUT_ONE as f32;

type Lanes = [f32; WIDTH_STEP];
/// The rows that are summed for one side: an input for each piece, and the biases, which follow the inputs.
type Rows = ArrayVec<usize, 33>;

pub struct Model {
    pub width: usize,
    /// In the file's order.
    pub weights: Vec<f32>,
}

/// What the forward pass leaves for the backward one: both sides' clipped hidden values.
pub struct Hidden([Lanes; 2 * MAX_WIDTH / WIDTH_STEP]);

impl Default for Hidden {
    fn default() -> Self {
        Self([[0.0; WIDTH_STEP]; _])
    }
}

impl Model {
    pub fn random(width: usize, random: &mut Random) -> Self {
        let weights = units(width).map(|_| (random.unit() as f32 - 0.5) / 6.0).collect();
        Self { width, weights }
    }

    pub fn from_file(file: &[u8]) -> Result<Self, String> {
        let (width, weights) = format::decode(file)?;
        Ok(Self {
            width,
            weights: weights.into_iter().zip(units(width)).map(|(weight, one)| f32::from(weight) / one).collect(),
        })
    }

    pub fn to_file(&self) -> Vec<u8> {
        let rounded = self.weights.iter().zip(units(self.width)).map(|(weight, one)| (weight * one).round() as i16);
        format::encode(self.width, &rounded.collect::<Vec<_>>())
    }

    #[inline(always)]
    pub fn clip(&mut self) {
        self.weights.iter_mut().for_each(|weight| *weight = weight.clamp(-MOST_WEIGHT, MOST_WEIGHT));
    }

    /// The output for the side to move.
    #[inline(always)]
    pub fn logit(&self, board: &ChessBoard, hidden: &mut Hidden) -> f32 {
        self.forward(&rows(board), bucket(board.occ.count_ones() as usize), hidden)
    }

    #[inline(always)]
    pub fn loss(&self, board: &ChessBoard, result_weight: f32, hidden: &mut Hidden) -> f32 {
        (sigmoid(self.logit(board, hidden)) - target(board.score, board.result, result_weight)).powi(2)
    }

    /// Adds the gradient of half the loss to `gradient`, and returns the loss.
    #[inline(always)]
    pub fn learn(&self, board: &ChessBoard, result_weight: f32, hidden: &mut Hidden, gradient: &mut [f32]) -> f32 {
        let (rows, bucket, span) = (rows(board), bucket(board.occ.count_ones() as usize), self.width / WIDTH_STEP);
        let expected = sigmoid(self.forward(&rows, bucket, hidden));
        let error = expected - target(board.score, board.result, result_weight);
        let slope = error * expected * (1.0 - expected);

        let (weights, _) = self.weights.as_chunks::<WIDTH_STEP>();
        let (lanes, output_biases) = gradient.as_chunks_mut::<WIDTH_STEP>();
        output_biases[bucket] += slope;
        for (part, values) in hidden.0[..2 * span].iter().enumerate() {
            let output = self.first_output(bucket) + part;
            let mut back = [0.0; WIDTH_STEP];
            for lane in 0..WIDTH_STEP {
                let value = values[lane];
                lanes[output][lane] += slope * value * value;
                back[lane] = if value < 1.0 { 2.0 * slope * value * weights[output][lane] } else { 0.0 };
            }
            for row in &rows[part / span] {
                add(&mut lanes[row * span + part % span], &back);
            }
        }
        error * error
    }

    #[inline(always)]
    fn forward(&self, rows: &[Rows; 2], bucket: usize, hidden: &mut Hidden) -> f32 {
        let ((weights, output_biases), span) = (self.weights.as_chunks::<WIDTH_STEP>(), self.width / WIDTH_STEP);
        let mut total = [0.0; WIDTH_STEP];
        for (part, values) in hidden.0[..2 * span].iter_mut().enumerate() {
            let mut sums = [0.0; WIDTH_STEP];
            for row in &rows[part / span] {
                add(&mut sums, &weights[row * span + part % span]);
            }
            let outputs = &weights[self.first_output(bucket) + part];
            for lane in 0..WIDTH_STEP {
                values[lane] = sums[lane].clamp(0.0, 1.0);
                total[lane] += values[lane] * values[lane] * outputs[lane];
            }
        }
        total.iter().sum::<f32>() + output_biases[bucket]
    }

    /// Where a bucket's output weights begin, in `Lanes`.
    #[inline(always)]
    fn first_output(&self, bucket: usize) -> usize {
        (INPUTS + 1 + 2 * bucket) * self.width / WIDTH_STEP
    }
}

#[inline(always)]
fn add(sums: &mut Lanes, values: &Lanes) {
    for lane in 0..WIDTH_STEP {
        sums[lane] += values[lane];
    }
}

/// For the mover, then the opponent. A packed board is turned so that White moves.
#[inline(always)]
fn rows(board: &ChessBoard) -> [Rows; 2] {
    let views = [View::new(Color::White, Square::new(board.ksq)), View::new(Color::Black, Square::new(board.opp_ksq))];
    let mut rows = [Rows::from_iter([INPUTS]), Rows::from_iter([INPUTS])];
    for (code, square) in *board {
        let piece = Piece::new(Color::from_white(code < 8), PieceKind::ALL[usize::from(code & 7)]);
        for (rows, view) in rows.iter_mut().zip(views) {
            rows.push(view.input(piece, Square::new(square)));
        }
    }
    rows
}

/// What 1.0 is for each weight, once quantised.
fn units(width: usize) -> impl Iterator<Item = f32> {
    let ones = [HIDDEN_ONE, HIDDEN_ONE, OUTPUT_ONE, HIDDEN_ONE * OUTPUT_ONE];
    format::lengths(width).into_iter().zip(ones).flat_map(|(length, one)| std::iter::repeat_n(one as f32, length))
}
