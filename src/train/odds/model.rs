//! The network of move odds in floating point, fitted by its cross-entropy.

use super::lessons::{Lesson, Outcome};
use crate::platform::cpu;
use crate::random::Random;
use crate::search::odds::layout::{ONE, ROWS, SCALARS, SORT, WIDTH};
use crate::train::adam::{Adam, schedule};
use crate::train::target::sigmoid;

pub const BATCH: usize = 4096;
const RATE: f32 = 0.006;
const WEIGHT_DECAY: f32 = 0.04;
/// A scalar counts this many times, so that it keeps pace with the many weights of a row.
const SCALAR_GAIN: f32 = 4.0;
/// Keeps the sum of a node's rows within 16 bits.
const MOST_WEIGHT: f32 = 3.0;
const FIRST_SCALAR: usize = ROWS * WIDTH;

type Lanes = [f32; WIDTH];

pub struct Model {
    /// In the file's order.
    weights: Vec<f32>,
    gradient: Vec<f32>,
    adam: Adam,
}

impl Model {
    /// The sorts' rows start at zero, so that a sort that is never met says nothing.
    pub fn random(random: &mut Random) -> Self {
        let mut weights = vec![0.0; FIRST_SCALAR + SCALARS];
        weights[..SORT * WIDTH].fill_with(|| 0.15 * (random.unit() as f32 - 0.5));
        Self { gradient: vec![0.0; weights.len()], adam: Adam::new(weights.len()), weights }
    }

    /// Takes one step, once `progress` of the training is done.
    pub fn learn(&mut self, batch: &[Lesson], progress: f32) {
        cpu::accelerated(
            #[inline(always)]
            || {
                for lesson in batch {
                    self.add_gradient(lesson);
                }
                self.adam.step(&mut self.weights, &mut self.gradient, RATE * schedule(progress), WEIGHT_DECAY);
                for weight in &mut self.weights {
                    *weight = weight.clamp(-MOST_WEIGHT, MOST_WEIGHT);
                }
            },
        );
    }

    /// The mean cross-entropy of a move, in nats.
    pub fn loss(&self, lessons: &[Lesson]) -> f64 {
        let mut total = 0.0;
        for lesson in lessons {
            let hidden = self.hidden_layer(lesson);
            for outcome in &lesson.moves {
                let log_odds = f64::from(self.log_odds(outcome, &self.sum(&outcome.rows), &hidden));
                total += (if outcome.raised_alpha { -log_odds } else { log_odds }).exp().ln_1p();
            }
        }
        total / lessons.iter().map(|lesson| lesson.moves.len()).sum::<usize>() as f64
    }

    pub fn to_file(&self) -> Vec<u8> {
        let (rows, scalars) = self.weights.split_at(FIRST_SCALAR);
        let weights = rows.iter().copied().chain(scalars.iter().map(|scalar| SCALAR_GAIN * scalar));
        weights.flat_map(|weight| ((weight * ONE as f32).round() as i16).to_le_bytes()).collect()
    }

    #[inline(always)]
    fn add_gradient(&mut self, lesson: &Lesson) {
        let hidden = self.hidden_layer(lesson);
        let mut hidden_slopes = [0.0; WIDTH];
        for outcome in &lesson.moves {
            let move_row = self.sum(&outcome.rows);
            let slope = sigmoid(self.log_odds(outcome, &move_row, &hidden)) - f32::from(outcome.raised_alpha);
            add_scaled(&mut hidden_slopes, &move_row, slope);
            self.add_to_rows(&outcome.rows, &hidden, slope);
            let scalars = &mut self.gradient[FIRST_SCALAR..];
            scalars[usize::from(outcome.history_weight)] += slope * outcome.history;
            for bias in outcome.biases {
                scalars[usize::from(bias)] += slope;
            }
        }
        for lane in 0..WIDTH {
            hidden_slopes[lane] *= f32::from(hidden[lane] > 0.0);
        }
        self.add_to_rows(&lesson.inputs, &hidden_slopes, 1.0);
    }

    #[inline(always)]
    fn add_to_rows(&mut self, rows: &[u16], slopes: &Lanes, factor: f32) {
        let gradient = self.gradient.as_chunks_mut().0;
        for &row in rows {
            add_scaled(&mut gradient[usize::from(row)], slopes, factor);
        }
    }

    #[inline(always)]
    fn hidden_layer(&self, lesson: &Lesson) -> Lanes {
        let mut hidden = self.sum(&lesson.inputs);
        for lane in 0..WIDTH {
            hidden[lane] = hidden[lane].max(0.0);
        }
        hidden
    }

    #[inline(always)]
    fn log_odds(&self, outcome: &Outcome, move_row: &Lanes, hidden: &Lanes) -> f32 {
        let scalar = |index: u16| SCALAR_GAIN * self.weights[FIRST_SCALAR + usize::from(index)];
        let by_history = scalar(outcome.history_weight) * outcome.history;
        dot(move_row, hidden) + scalar(outcome.biases[0]) + scalar(outcome.biases[1]) + by_history
    }

    #[inline(always)]
    fn sum(&self, rows: &[u16]) -> Lanes {
        let weights = self.weights.as_chunks().0;
        let mut sum = [0.0; WIDTH];
        for &row in rows {
            add_scaled(&mut sum, &weights[usize::from(row)], 1.0);
        }
        sum
    }
}

#[inline(always)]
fn add_scaled(sum: &mut Lanes, lanes: &Lanes, factor: f32) {
    for lane in 0..WIDTH {
        sum[lane] += factor * lanes[lane];
    }
}

/// In eight separate sums, which the compiler can keep in one vector.
#[inline(always)]
fn dot(left: &Lanes, right: &Lanes) -> f32 {
    let mut sums = [0.0; 8];
    for lane in 0..WIDTH {
        sums[lane % 8] += left[lane] * right[lane];
    }
    sums.iter().sum()
}
