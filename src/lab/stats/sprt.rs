//! The generalised sequential probability ratio test, as Michel Van den Bergh made it for Fishtest.

use std::f64::consts::SQRT_2;

use serde::{Deserialize, Serialize};

use super::{Measure, NELO_SCALE, PAIR_SCORES, Pentanomial, expected_score, moments};

/// Stands for a count of zero, so that every outcome stays possible.
const EMPTY_COUNT: f64 = 0.001;
/// Fixed-point iteration is not known to settle for wider hypotheses.
const MOST_ELO: f64 = 200.0;
/// A test whose truth is midway takes about this many games, times the product of its two bounds, and divided by
/// the square of its width in normalized Elo.
const MIDWAY_GAMES: f64 = 121_000.0;
/// About how much normalized Elo one logistic Elo is, in short games.
const NELO_PER_ELO: f64 = 1.3;
/// In Elo. It keeps the evidence of an exact lead finite.
const LEAST_ERROR: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Model {
    Normalized,
    Logistic,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub model: Model,
    /// The chance of passing when `elo0` is true.
    #[serde(default = "usual_error_rate")]
    pub alpha: f64,
    /// The chance of failing when `elo1` is true.
    #[serde(default = "usual_error_rate")]
    pub beta: f64,
}

fn usual_error_rate() -> f64 {
    Sprt::USUAL_ERROR_RATE
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    Fail,
    Undecided,
}

impl Sprt {
    pub const USUAL_ERROR_RATE: f64 = 0.05;

    pub fn new(elo0: f64, elo1: f64, model: Model) -> Self {
        Self { elo0, elo1, model, alpha: Self::USUAL_ERROR_RATE, beta: Self::USUAL_ERROR_RATE }
    }

    /// Reads alpha or beta.
    pub fn parse_error_rate(text: &str) -> Result<f64, &'static str> {
        text.parse().ok().filter(|&rate| 0.0 < rate && rate < 0.5).ok_or("it takes a chance between 0 and 0.5")
    }

    /// The test fails at this log-likelihood ratio.
    pub fn lower_bound(&self) -> f64 {
        (self.beta / (1.0 - self.alpha)).ln()
    }

    /// And passes at this one.
    pub fn upper_bound(&self) -> f64 {
        ((1.0 - self.beta) / self.alpha).ln()
    }

    /// How far a log-likelihood ratio has gone toward its bound: -1 fails, and 1 passes.
    pub fn progress(&self, llr: f64) -> f64 {
        llr / if llr < 0.0 { -self.lower_bound() } else { self.upper_bound() }
    }

    /// Reads `ELO0,ELO1`.
    pub fn parse_bounds(text: &str) -> Result<(f64, f64), String> {
        let number = |text: &str| text.trim().parse::<f64>().ok().filter(|elo| elo.abs() <= MOST_ELO);
        let bounds = text.split_once(',').and_then(|(low, high)| number(low).zip(number(high)));
        bounds
            .filter(|(low, high)| low < high)
            .ok_or(format!("it takes ELO0,ELO1, the first below the second, within ±{MOST_ELO}"))
    }

    /// The log-likelihood ratio of `elo1` to `elo0`.
    pub fn llr(&self, counts: Pentanomial) -> f64 {
        if counts.pairs() == 0.0 {
            return 0.0;
        }
        let counts = counts.0.map(|count| (count as f64).max(EMPTY_COUNT));
        let shares = counts.map(|count| count / counts.iter().sum::<f64>());
        let [low, high] = [self.elo0, self.elo1].map(|elo| self.likeliest(shares, elo));
        (0..5).map(|outcome| counts[outcome] * (high[outcome] / low[outcome]).ln()).sum()
    }

    /// The same for games that all share a further error, given as a half-width in Elo.
    ///
    /// Evidence goes with the inverse of the variance, so only the games' share of that is left of it.
    pub fn llr_with_shared_error(&self, counts: Pentanomial, shared: f64) -> f64 {
        let share = match counts.estimate().elo_error {
            Some(own) => own.powi(2) / (own.powi(2) + shared.powi(2)),
            // Pairs that all ended level say nothing that the shared error could not undo.
            None if shared > 0.0 && counts.moments().0 == 0.5 => 0.0,
            None => 1.0,
        };
        share * self.llr(counts)
    }

    /// The same for a lead in Elo that was found without counting games.
    pub fn llr_of_lead(&self, lead: Measure) -> f64 {
        let lead = Measure { error: lead.error.max(LEAST_ERROR), ..lead };
        let lead = lead.scaled(if self.model == Model::Normalized { NELO_PER_ELO } else { 1.0 });
        (self.elo1 - self.elo0) * (lead.value - f64::midpoint(self.elo0, self.elo1)) / lead.variance()
    }

    pub fn verdict(&self, llr: f64) -> Verdict {
        match llr {
            llr if llr >= self.upper_bound() => Verdict::Pass,
            llr if llr <= self.lower_bound() => Verdict::Fail,
            _ => Verdict::Undecided,
        }
    }

    /// The mean length when the truth lies midway, which is the worst case.
    pub fn expected_pairs(&self) -> u64 {
        let width = (self.elo1 - self.elo0) * if self.model == Model::Logistic { NELO_PER_ELO } else { 1.0 };
        (MIDWAY_GAMES * -self.lower_bound() * self.upper_bound() / width.powi(2) / 2.0).ceil() as u64
    }

    /// The distribution that best explains `shares` among those with this Elo.
    fn likeliest(&self, shares: [f64; 5], elo: f64) -> [f64; 5] {
        if self.model == Model::Logistic {
            return tilt(shares, PAIR_SCORES.map(|score| score - expected_score(elo))).unwrap_or(shares);
        }
        let lead = SQRT_2 * elo / NELO_SCALE;
        let mut guess = [0.2; 5];
        for _ in 0..100 {
            let (mean, deviation) = moments(guess);
            let excess =
                |score: f64| score - 0.5 - lead * deviation / 2.0 * (1.0 + ((score - mean) / deviation).powi(2));
            let Some(next) = tilt(shares, PAIR_SCORES.map(excess)) else { break };
            let previous = std::mem::replace(&mut guess, next);
            if (0..5).all(|outcome| (next[outcome] - previous[outcome]).abs() < 1e-12) {
                break;
            }
        }
        guess
    }
}

/// The likeliest distribution under which `excess` has a mean of zero, if there is one.
fn tilt(shares: [f64; 5], excess: [f64; 5]) -> Option<[f64; 5]> {
    let (least, most) = (excess.into_iter().fold(0.0, f64::min), excess.into_iter().fold(0.0, f64::max));
    if least == 0.0 || most == 0.0 {
        return None;
    }
    let tilted =
        |theta: f64| -> [f64; 5] { std::array::from_fn(|outcome| shares[outcome] / (1.0 + theta * excess[outcome])) };
    let (mut low, mut high) = (-1.0 / most, -1.0 / least);
    for _ in 0..64 {
        let middle = f64::midpoint(low, high);
        let mean: f64 = tilted(middle).iter().zip(excess).map(|(share, excess)| share * excess).sum();
        if mean > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    Some(tilted(f64::midpoint(low, high))).filter(|shares| shares.iter().all(|share| share.is_finite() && *share > 0.0))
}
