//! Fitting the handcrafted evaluation's weights, by gradient descent on the counts of its terms.

use super::adam::{Adam, schedule};
use super::samples::{Sample, Split};
use super::{sigmoid, target};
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
pub struct Example {
    counts: Box<[(u16, i16)]>,
    middlegame_share: f32,
    /// If White leads, and if Black does.
    endgame_shares: [f32; 2],
    target: f32,
}

impl Tally for [i16; COUNT] {
    fn add(&mut self, color: Color, term: Term, entry: usize, count: i32) {
        self[term.start + entry] += if color == Color::White { count } else { -count } as i16;
    }
}

impl Example {
    pub fn new(sample: &Sample, result_weight: f32) -> Self {
        let (position, mut counts) = (sample.position, [0; COUNT]);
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

    /// The expected result, and each phase's share in it.
    fn predict(&self, weights: &[[f32; 2]]) -> (f32, [f32; 2]) {
        let mut sums = [0.0; 2];
        for &(index, count) in &self.counts {
            sums = [0, 1].map(|phase| sums[phase] + weights[usize::from(index)][phase] * f32::from(count));
        }
        let shares = [self.middlegame_share, self.endgame_shares[Color::from_white(sums[1] > 0.0)]];
        (sigmoid((sums[0] * shares[0] + sums[1] * shares[1]) / SCALE as f32), shares)
    }
}

/// Middlegame and endgame weights. `after_epoch` hears the held-out loss, and says whether to go on.
pub fn fit(examples: &mut Split<Example>, epochs: usize, mut after_epoch: impl FnMut(f32) -> bool) -> Vec<[f32; 2]> {
    let (start, mut random) = (starting_weights(), Random::new(0));
    let (mut weights, mut shifts, mut gradient) = (start.clone(), vec![0.0; 2 * COUNT], vec![[0.0; 2]; COUNT]);
    let mut adam = Adam::new(2 * COUNT);
    for epoch in 0..epochs {
        random.shuffle(&mut examples.training);
        for batch in examples.training.chunks(BATCH) {
            for example in batch {
                let (expected, shares) = example.predict(&weights);
                let slope = (expected - example.target) * expected * (1.0 - expected);
                for &(index, count) in &example.counts {
                    let entry = &mut gradient[usize::from(index)];
                    *entry = [0, 1].map(|phase| entry[phase] + slope * shares[phase] * f32::from(count));
                }
            }
            adam.step(
                &mut shifts,
                gradient.as_flattened_mut(),
                RATE * schedule((epoch as f32 + 0.5) / epochs as f32),
                PULL,
            );
            for ((weight, start), shift) in weights.as_flattened_mut().iter_mut().zip(start.as_flattened()).zip(&shifts)
            {
                *weight = start + shift;
            }
        }
        let errors = examples.held_out.iter().map(|example| (example.predict(&weights).0 - example.target).powi(2));
        if !after_epoch((errors.map(f64::from).sum::<f64>() / examples.held_out.len() as f64) as f32) {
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
