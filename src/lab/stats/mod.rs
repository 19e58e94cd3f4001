//! Statistics of paired games. The unit is a pair: one opening played with both colours.

mod matrix;
#[allow(dead_code)]
mod ratings;
mod sprt;

use std::f64::consts::{LN_10, SQRT_2};

use serde::{Deserialize, Serialize};

#[allow(unused_imports)]
pub use self::ratings::{Encounter, Fit, Ratings, ratings};
pub use self::sprt::{Model, Sprt, Verdict};

/// The standard deviations on each side of a 95% interval.
pub const Z95: f64 = 1.959_963_984_540_054;
pub const SIGNIFICANT: f64 = 0.05;
/// Normalized Elo per standard deviation of one game's score.
const NELO_SCALE: f64 = 800.0 / LN_10;
const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How many pairs gave the first player 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pentanomial(pub [u64; 5]);

/// Errors are 95% half-widths. What the games leave undefined is `None`.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Estimate {
    /// The share of the points.
    pub score: Option<f64>,
    pub elo: Option<f64>,
    pub elo_error: Option<f64>,
    /// The interval's one end, when the games are too one-sided for it to have two.
    pub elo_bound: Option<f64>,
    pub nelo: Option<f64>,
    pub nelo_error: Option<f64>,
    pub los: Option<f64>,
}

impl Pentanomial {
    pub fn pairs(self) -> f64 {
        self.0.iter().map(|&count| count as f64).sum()
    }

    /// Whether the normal approximation behind the intervals is poor.
    pub fn is_too_few(self) -> bool {
        self.pairs() < 25.0
    }

    /// The mean of a pair's score, from 0 to 1, and its standard deviation. Both are NaN with no pairs.
    pub fn moments(self) -> (f64, f64) {
        moments(self.0.map(|count| count as f64 / self.pairs()))
    }

    pub fn estimate(self) -> Estimate {
        let ((mean, deviation), pairs) = (self.moments(), self.pairs());
        let margin = Z95 * deviation / pairs.sqrt();
        // Pairs that all ended alike show no spread, which is not the same as certainty.
        let with_spread = |value: f64| finite(value).filter(|_| deviation > 0.0);
        let [low, high] = [mean - margin, mean + margin].map(|score| with_spread(elo(score)));
        Estimate {
            score: finite(mean),
            elo: finite(elo(mean)),
            elo_error: low.zip(high).map(|(low, high)| (high - low) / 2.0),
            elo_bound: low.xor(high),
            nelo: with_spread(NELO_SCALE * (mean - 0.5) / (deviation * SQRT_2)),
            nelo_error: with_spread(Z95 * NELO_SCALE / (2.0 * pairs).sqrt()),
            los: with_spread(normal_cdf((mean - 0.5) * pairs.sqrt() / deviation)),
        }
    }

    /// How likely equal players are to differ this much, either way.
    ///
    /// It is never below the chance that all the decisive pairs go one way, which guards against few pairs.
    pub fn p_value(self) -> f64 {
        let (mean, deviation) = self.moments();
        let all_one_way = 2.0 * 0.5f64.powf(self.pairs() - self.0[2] as f64);
        two_sided((mean - 0.5) * self.pairs().sqrt() / deviation).max(all_one_way).min(1.0)
    }
}

impl Estimate {
    /// Such as `+12.3 ± 4.5`.
    pub fn elo_text(&self) -> String {
        match (self.score, self.elo.zip(self.elo_bound)) {
            (Some(1.0), _) => "+inf (won all)".into(),
            (Some(0.0), _) => "-inf (lost all)".into(),
            (_, Some((elo, bound))) => {
                format!("{elo:+.1} ({bound:+.1} or {})", if bound < elo { "more" } else { "less" })
            }
            _ => interval(self.elo, self.elo_error),
        }
    }
}

pub fn interval(value: Option<f64>, error: Option<f64>) -> String {
    match (value, error) {
        (Some(value), Some(error)) => format!("{value:+.1} ± {error:.1}"),
        (Some(value), None) => format!("{value:+.1} ± ?"),
        (None, _) => "-".into(),
    }
}

/// Holm's adjustment: p-values that can each be read as if it were the only one.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut floor) = (vec![1.0; p_values.len()], 0.0f64);
    for (rank, index) in order.into_iter().enumerate() {
        floor = floor.max(p_values[index] * (p_values.len() - rank) as f64).min(1.0);
        adjusted[index] = floor;
    }
    adjusted
}

/// The p-value of a result that is `z` standard deviations from nothing.
pub fn two_sided(z: f64) -> f64 {
    2.0 * normal_cdf(-z.abs())
}

/// Student's t for a 95% interval. From three degrees of freedom it is the Cornish-Fisher series, within 1%.
pub fn student_95(freedom: f64) -> f64 {
    match freedom {
        ..2.0 => 12.706,
        ..3.0 => 4.303,
        _ => Z95 + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.556 / freedom.powi(3),
    }
}

fn normal_cdf(z: f64) -> f64 {
    libm::erfc(-z / SQRT_2) / 2.0
}

fn moments(shares: [f64; 5]) -> (f64, f64) {
    let mean: f64 = shares.iter().zip(PAIR_SCORES).map(|(share, score)| share * score).sum();
    let variance: f64 = shares.iter().zip(PAIR_SCORES).map(|(share, score)| share * (score - mean).powi(2)).sum();
    (mean, variance.sqrt())
}

fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

fn finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}

#[cfg(test)]
mod tests;
