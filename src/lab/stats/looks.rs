//! Intervals for a run that was looked at, and then extended.
//!
//! Each look gives luck another chance, so whoever extends until something shows would find much that is not there. The
//! first look has the usual 5%, since nobody knows then that more will follow. All later ones share a tenth of that.

use super::{Estimate, Measure, widening};

/// The later looks' share of `SIGNIFICANT`, as its inverse.
const RARITY: u64 = 10;

/// How many times as rare a false finding must be after so many extensions. 1/2 + 1/6 + 1/12... is 1.
fn rarity(extensions: u32) -> u64 {
    let count = u64::from(extensions);
    RARITY.saturating_mul(count * (count + 1)).max(1)
}

/// The factor on each half-width.
pub fn widening_after(extensions: u32) -> f64 {
    widening(usize::try_from(rarity(extensions)).unwrap_or(usize::MAX))
}

/// It can be read as if there had been one look.
pub fn p_value_after(p_value: f64, extensions: u32) -> f64 {
    (p_value * rarity(extensions) as f64).min(1.0)
}

impl Estimate {
    /// As it is to be shown after so many extensions.
    pub fn after_extensions(self, extensions: u32) -> Self {
        if extensions == 0 {
            return self;
        }
        let widened = |error: f64| error * widening_after(extensions);
        let elo = self.measure().map(|elo| Measure { error: widened(elo.error), ..elo });
        let by_rarity = self.p_value.map(|p_value| p_value_after(p_value, extensions));
        Self {
            elo_error: self.elo_error.map(widened),
            nelo_error: self.nelo_error.map(widened),
            p_value: by_rarity.map(|p_value| p_value.max(elo.map_or(0.0, Measure::p_value))),
            ..self
        }
    }
}

#[test]
fn all_later_looks_together_add_a_tenth_to_the_chance_of_a_false_finding() {
    let chance = |extensions| super::two_sided(super::Z95 * widening_after(extensions));
    assert!((chance(0) - super::SIGNIFICANT).abs() < 1e-9);
    let later: f64 = (1..1000).map(chance).sum();
    assert!((0.00499..0.005).contains(&later), "{later}");
}
