//! Statistics of paired games. The unit is a pair: one opening played with both colours.

pub mod batches;
pub mod clusters;
pub mod factorial;
mod looks;
mod matrix;
mod measure;
mod precision;
mod ratings;
pub mod shared_openings;
mod shrinkage;
mod simultaneous;
mod sprt;

use std::f64::consts::{LN_10, SQRT_2};
use std::ops::Add;

use serde::{Deserialize, Serialize};

pub use self::looks::Look;
pub use self::measure::{Measure, Trend};
pub use self::precision::Precision;
pub use self::ratings::{Encounter, Fit, Ratings, WhiteAdvantage};
pub use self::shrinkage::shrink;
pub use self::simultaneous::{Correction, widening};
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
    /// How likely equal players are to differ this much, either way.
    #[serde(skip)]
    pub p_value: Option<f64>,
}

impl Add for Pentanomial {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|outcome| self.0[outcome].saturating_add(other.0[outcome])))
    }
}

impl Pentanomial {
    /// Counts a pair in which the first player got so many half points.
    pub fn record(&mut self, half_points: u8) {
        self.0[usize::from(half_points)] += 1;
    }

    pub fn pairs(self) -> f64 {
        self.0.iter().map(|&count| count as f64).sum()
    }

    /// Those that did not end level.
    pub fn decisive_pairs(self) -> f64 {
        self.pairs() - self.0[2] as f64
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
        let (mean, deviation) = self.moments();
        let pairs = self.pairs();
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
            p_value: (pairs > 0.0).then(|| self.p_value()),
        }
    }

    /// The estimate for games that also measured other things, given the Elo that a fit of them all found.
    pub fn estimate_as(self, elo: Measure) -> Estimate {
        let plain = self.estimate();
        let (mean, deviation) = self.moments();
        let nelo_per_elo = finite(2.0 * mean * (1.0 - mean) / (deviation * SQRT_2));
        Estimate {
            elo: Some(elo.value),
            elo_error: Some(elo.error),
            elo_bound: None,
            nelo: nelo_per_elo.map(|ratio| ratio * elo.value),
            nelo_error: nelo_per_elo.map(|ratio| ratio * elo.error),
            los: finite(elo.chance_above_zero()),
            p_value: Some(elo.p_value().max(self.chance_of_all_one_way())),
            ..plain
        }
    }

    fn chance_of_all_one_way(self) -> f64 {
        (2.0 * 0.5f64.powf(self.decisive_pairs())).min(1.0)
    }

    /// How likely equal players are to differ this much, either way.
    ///
    /// It is never below the chance that all the decisive pairs go one way, which guards against few pairs.
    pub fn p_value(self) -> f64 {
        let (mean, deviation) = self.moments();
        two_sided((mean - 0.5) * self.pairs().sqrt() / deviation).max(self.chance_of_all_one_way())
    }
}

impl Estimate {
    /// The Elo, if it has an interval with two ends.
    pub fn measure(&self) -> Option<Measure> {
        Some(Measure { value: self.elo?, error: self.elo_error? })
    }

    /// With a further error in Elo that all the games share, so that no number of them removes it.
    pub fn with_shared_error(self, shared: f64) -> Self {
        let Some(own) = self.measure().filter(|_| shared > 0.0) else { return self };
        let elo = Measure { error: own.error.hypot(shared), ..own };
        Self {
            elo_error: Some(elo.error),
            nelo_error: self.nelo_error.map(|error| error * elo.error / own.error),
            los: Some(elo.chance_above_zero()),
            p_value: self.p_value.map(|p_value| p_value.max(elo.p_value())),
            ..self
        }
    }

    /// Whether the first player is ahead.
    pub fn leads(&self) -> bool {
        self.elo.map_or(self.score > Some(0.5), |elo| elo > 0.0)
    }

    /// For sorting, best last. A player that won or lost everything has no Elo.
    pub fn merit(&self) -> f64 {
        self.elo.unwrap_or((self.score.unwrap_or(0.5) - 0.5) * f64::MAX)
    }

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
fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![1.0; p_values.len()];
    let mut floor = 0.0f64;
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
pub fn student_95(degrees_of_freedom: f64) -> f64 {
    match degrees_of_freedom {
        ..2.0 => 12.706,
        ..3.0 => 4.303,
        _ => Z95 + 2.372 / degrees_of_freedom + 2.823 / degrees_of_freedom.powi(2) + 2.556 / degrees_of_freedom.powi(3),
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
pub mod coverage;
#[cfg(test)]
mod tests;
