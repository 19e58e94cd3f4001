//! How a round on the card differs from one on the processor. No match has tested these figures.

use super::trainer::Lesson;
use crate::learn::recipe::{CandidatePlan, MATURE_OBJECTIVE};
use crate::learn::train::labels::Labels;

pub const NODES: u64 = 600;
pub const ROUND_POSITIONS: u64 = 400_000_000;
pub const WIDTH: usize = 512;
pub const LABELS: Labels = Labels::everywhere(0.7, 0.05);

const MOST_GENERATION_POSITIONS: u64 = 25_000_000;
const FEWEST_GENERATIONS: u64 = 2;
/// For each position of a generation.
const PUPIL_EXAMPLES: f32 = 12.0;
const PUPIL_RATE: f32 = 0.0006;
/// With fewer at hand, the steps shrink, to spare what the champion has learned from other games.
const AMPLE_POSITIONS: u64 = 100_000_000;
const LEAST_STEP_SCALE: f32 = 0.1;
const CANDIDATE_EPOCHS: u32 = 10;
const CANDIDATE_RATE: f32 = 0.001;
const MOTIF_RATE: f32 = 1.5;
const WEIGHT_DECAY: f32 = 0.03;

pub fn generation_positions(round_positions: u64) -> u64 {
    (round_positions / FEWEST_GENERATIONS).min(MOST_GENERATION_POSITIONS)
}

/// A wider pupil plays more slowly, so it waits until its new units have enough to learn from.
pub fn widens(positions_at_hand: u64) -> bool {
    positions_at_hand >= AMPLE_POSITIONS
}

pub fn pupil_lesson(new_positions: u64, positions_at_hand: u64) -> Lesson {
    let step_scale = step_scale(positions_at_hand);
    Lesson {
        examples: (PUPIL_EXAMPLES * step_scale * new_positions as f32) as u64,
        rate: PUPIL_RATE * step_scale,
        motif_rate: MOTIF_RATE,
        weight_decay: WEIGHT_DECAY,
        objective: MATURE_OBJECTIVE,
        seed: positions_at_hand,
    }
}

pub fn candidate(usual: CandidatePlan, positions_at_hand: u64) -> CandidatePlan {
    let step_scale = step_scale(positions_at_hand);
    CandidatePlan {
        epochs: (CANDIDATE_EPOCHS as f32 * step_scale).ceil() as u32,
        rate: CANDIDATE_RATE * step_scale,
        step_scale,
        labels: LABELS,
        objective: MATURE_OBJECTIVE,
        ..usual
    }
}

pub fn candidate_lesson(plan: &CandidatePlan, positions_at_hand: u64) -> Lesson {
    Lesson {
        examples: u64::from(plan.epochs) * positions_at_hand,
        rate: plan.rate,
        objective: plan.objective,
        ..pupil_lesson(0, positions_at_hand)
    }
}

fn step_scale(positions_at_hand: u64) -> f32 {
    (positions_at_hand as f32 / AMPLE_POSITIONS as f32).clamp(LEAST_STEP_SCALE, 1.0)
}
