//! Fitting the handcrafted evaluation's weights, by gradient descent on the counts of its terms.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::adam::{Adam, schedule};
use super::labels::Labels;
use super::samples::{self, Sample};
use super::target::{mean, sigmoid, target};
use crate::chess::{Color, PieceKind, Square};
use crate::eval::handcrafted::terms::{self, COUNT, Tally, Term};
use crate::eval::handcrafted::{FULL_SCALE, endgame_scale};
use crate::eval::network::SCALE;
use crate::eval::pair::{FULL_PHASE, phase};
use crate::eval::pesto;
use crate::random::Random;

const BATCH: usize = 4096;
/// In centipawns.
const RATE: f32 = 1.0;
/// Pulls weights back to where they began, so that one with few examples stays sane.
const PULL: f32 = 0.0005;

/// A position as the fitter sees it, from White's side.
struct Example {
    counts: Box<[(u16, i16)]>,
    middlegame_share: f32,
    /// If White leads, and if Black does.
    endgame_shares: [f32; 2],
    target: f32,
}

/// Examples to learn from, and others for checking what was learned. They are all in memory.
pub struct Examples {
    training: Vec<Example>,
    held_out: Vec<Example>,
}

impl Examples {
    pub fn load(paths: &[PathBuf], result_weight: f32) -> Result<Self> {
        let mut examples = Self { training: Vec::new(), held_out: Vec::new() };
        for path in paths {
            samples::each_in_file(path, Labels::SCORES, |sample| {
                let part = if sample.is_held_out { &mut examples.held_out } else { &mut examples.training };
                part.try_reserve(1).context("the positions do not fit in memory")?;
                part.push(Example::new(sample, result_weight));
                Ok(())
            })?;
        }
        ensure!(!examples.training.is_empty(), "there are too few games to learn from");
        Ok(examples)
    }

    pub fn training_count(&self) -> usize {
        self.training.len()
    }
}

struct Prediction {
    expected_result: f32,
    /// Of the middlegame and the endgame weights.
    shares: [f32; 2],
}

impl Tally for [i16; COUNT] {
    fn add(&mut self, color: Color, term: Term, entry: usize, count: i32) {
        self[term.start + entry] += if color == Color::White { count } else { -count } as i16;
    }
}

impl Example {
    fn new(sample: &Sample, result_weight: f32) -> Self {
        let position = sample.position;
        let mut counts = [0; COUNT];
        terms::pawn_structure(position, &mut counts);
        terms::pieces(position, &mut counts);
        let middlegame_share = phase(position) as f32 / FULL_PHASE as f32;
        let endgame_share =
            |leader| (1.0 - middlegame_share) * endgame_scale(position, leader) as f32 / FULL_SCALE as f32;
        Self {
            counts: (0..).zip(counts).filter(|&(_, count)| count != 0).collect(),
            middlegame_share,
            endgame_shares: Color::ALL.map(endgame_share),
            target: target(sample.white_score, sample.white_half_points, result_weight),
        }
    }

    fn predict(&self, weights: &[[f32; 2]]) -> Prediction {
        let mut middlegame = 0.0;
        let mut endgame = 0.0;
        for &(index, count) in &self.counts {
            let [early, late] = weights[usize::from(index)];
            middlegame += early * f32::from(count);
            endgame += late * f32::from(count);
        }
        let endgame_share = self.endgame_shares[Color::from_white(endgame > 0.0)];
        let centipawns = middlegame * self.middlegame_share + endgame * endgame_share;
        Prediction {
            expected_result: sigmoid(centipawns / SCALE as f32),
            shares: [self.middlegame_share, endgame_share],
        }
    }

    fn add_gradient(&self, weights: &[[f32; 2]], gradient: &mut [[f32; 2]]) {
        let Prediction { expected_result, shares } = self.predict(weights);
        let slope = (expected_result - self.target) * expected_result * (1.0 - expected_result);
        for &(index, count) in &self.counts {
            for (entry, share) in gradient[usize::from(index)].iter_mut().zip(shares) {
                *entry += slope * share * f32::from(count);
            }
        }
    }

    fn loss(&self, weights: &[[f32; 2]]) -> f64 {
        f64::from(self.predict(weights).expected_result - self.target).powi(2)
    }
}

/// Middlegame and endgame weights. `after_epoch` hears the held-out loss, and says whether to go on.
pub fn fit(examples: &mut Examples, epochs: usize, mut after_epoch: impl FnMut(Option<f64>) -> bool) -> Vec<[f32; 2]> {
    let start = starting_weights();
    let mut weights = start.clone();
    // The optimiser sees only how far each weight has moved, so that its decay pulls toward the start.
    let mut shifts = vec![0.0; 2 * COUNT];
    let mut gradient = vec![[0.0; 2]; COUNT];
    let mut adam = Adam::new(2 * COUNT);
    let mut random = Random::new(0);
    for epoch in 0..epochs {
        let rate = RATE * schedule((epoch as f32 + 0.5) / epochs as f32);
        random.shuffle(&mut examples.training);
        for batch in examples.training.chunks(BATCH) {
            for example in batch {
                example.add_gradient(&weights, &mut gradient);
            }
            adam.step(&mut shifts, gradient.as_flattened_mut(), rate, PULL);
            for (index, weight) in weights.as_flattened_mut().iter_mut().enumerate() {
                *weight = start.as_flattened()[index] + shifts[index];
            }
        }
        if !after_epoch(mean(examples.held_out.iter().map(|example| example.loss(&weights)))) {
            break;
        }
    }
    weights
}

/// PeSTO's tables, and zero for every other term.
fn starting_weights() -> Vec<[f32; 2]> {
    let mut weights = vec![[0.0; 2]; COUNT];
    for index in 0..terms::SQUARE.len {
        let value = pesto::value(PieceKind::ALL[index / 64], Square::new((index % 64) as u8));
        weights[terms::SQUARE.start + index] = [value.middlegame() as f32, value.endgame() as f32];
    }
    weights
}

/// The text of `src/eval/handcrafted/weights.rs`.
pub fn as_source(weights: &[[f32; 2]]) -> String {
    let mut source = String::from(
        "//! Middlegame and endgame weights, written by `standpat-lab fit`, which starts from PeSTO's (Ronald Friederich).\n\n\
         pub const WEIGHTS: [(i32, i32); super::terms::COUNT] = [\n",
    );
    for term in terms::ALL {
        source += &format!("    // {}\n", term.name);
        for row in weights[term.start..][..term.len].chunks(8) {
            let pairs =
                row.iter().map(|[early, late]| format!(" ({:4}, {:4}),", early.round() as i32, late.round() as i32));
            source += &format!("   {}\n", pairs.collect::<String>());
        }
    }
    source + "];\n"
}
