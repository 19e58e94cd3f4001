//! Learning from the engine's own games: playing and storing them, and fitting evaluations to them.

pub mod adam;
pub mod fit;
pub mod games;
pub mod model;
mod outlook;
pub mod samples;
pub mod selfplay;
pub mod trainer;

use crate::eval::network::SCALE;

fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// What an evaluation should predict: a blend of the search's score and the game's result, both in 0 to 1.
fn target(centipawns: i16, half_points: u8, result_weight: f32) -> f32 {
    (1.0 - result_weight) * sigmoid(f32::from(centipawns) / SCALE as f32) + result_weight * f32::from(half_points) / 2.0
}

#[cfg(test)]
mod tests;
