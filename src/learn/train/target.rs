//! Scores as expected results, from 0 to 1, which is what an evaluation learns to predict.

use crate::eval::network::SCALE;

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

pub fn expected_result(centipawns: i16) -> f32 {
    sigmoid(f32::from(centipawns) / SCALE as f32)
}

/// A blend of the search's score and the game's result.
pub fn target(centipawns: i16, half_points: u8, result_weight: f32) -> f32 {
    let result = f32::from(half_points) / 2.0;
    (1.0 - result_weight) * expected_result(centipawns) + result_weight * result
}

/// `None` for no losses.
pub fn mean(losses: impl ExactSizeIterator<Item = f64>) -> Option<f64> {
    let count = losses.len();
    (count > 0).then(|| losses.sum::<f64>() / count as f64)
}
