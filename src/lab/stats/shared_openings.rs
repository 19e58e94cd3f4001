//! Sums of Elo figures whose games share their openings.
//!
//! Like players often play the same game from one opening, so such figures err together.

use std::f64::consts::LN_10;

use super::{Measure, elo, student_95};

/// One pairing's part in a sum.
pub struct Term {
    pub weight: f64,
    /// Each pair's round, and its score from 0 to 1.
    pub scores: Vec<(u64, f64)>,
}

/// By the delta method, with each round's pairs taken together. `None` if a term has no finite Elo.
pub fn weighted_sum(terms: &[Term]) -> Option<Measure> {
    let mut value = 0.0;
    let mut pull_by_round = std::collections::BTreeMap::<u64, f64>::new();
    for Term { weight, scores } in terms {
        let pairs = scores.len() as f64;
        let mean = scores.iter().map(|(_, score)| score).sum::<f64>() / pairs;
        let elo_per_score = 400.0 / LN_10 / (mean * (1.0 - mean));
        value += weight * elo(mean);
        for &(round, score) in scores {
            *pull_by_round.entry(round).or_default() += weight * elo_per_score * (score - mean) / pairs;
        }
    }
    let degrees_of_freedom = pull_by_round.len() as f64 - 1.0;
    let variance =
        pull_by_round.values().map(|pull| pull * pull).sum::<f64>() * (degrees_of_freedom + 1.0) / degrees_of_freedom;
    let measure = Measure { value, error: student_95(degrees_of_freedom) * variance.sqrt() };
    (value.is_finite() && variance.is_finite() && variance > 1e-12).then_some(measure)
}
