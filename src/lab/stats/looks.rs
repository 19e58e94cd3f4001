//! Intervals for a run that is looked at more than once: while it plays, or before it is extended.
//!
//! Each look gives luck another chance, so whoever looks until something shows would find much that is not there. The
//! look at the run's planned end has the usual 5%. All later ones share a tenth of that, and so do all earlier ones.

use super::{Estimate, Measure, widening};

/// The later looks' share of `SIGNIFICANT`, as its inverse.
const RARITY: u64 = 10;
/// Nobody counts the looks at an unfinished run. This allows for one after every pair, and doubles the intervals.
const UNFINISHED_RARITY: u64 = 500;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Look {
    pub extensions: u32,
    pub is_early: bool,
}

impl Look {
    /// How many times as rare a false finding must be. 1/2 + 1/6 + 1/12... is 1.
    fn rarity(self) -> u64 {
        let count = u64::from(self.extensions);
        RARITY.saturating_mul(count * (count + 1)).max(if self.is_early { UNFINISHED_RARITY } else { 1 })
    }

    /// The factor on each half-width.
    pub fn widening(self) -> f64 {
        widening(usize::try_from(self.rarity()).unwrap_or(usize::MAX))
    }

    /// It can be read as if there had been one look.
    pub fn p_value(self, p_value: f64) -> f64 {
        (p_value * self.rarity() as f64).min(1.0)
    }

    /// The one at the run's end, or after an extension if it has ended.
    pub fn next(self) -> Self {
        Self { extensions: self.extensions + u32::from(!self.is_early), is_early: false }
    }
}

impl Estimate {
    pub fn shown_at(self, look: Look) -> Self {
        if look == Look::default() {
            return self;
        }
        let widened = |error: f64| error * look.widening();
        let elo = self.measure().map(|elo| Measure { error: widened(elo.error), ..elo });
        let by_rarity = self.p_value.map(|p_value| look.p_value(p_value));
        Self {
            elo_error: self.elo_error.map(widened),
            // It would no longer be a bound.
            elo_bound: None,
            nelo_error: self.nelo_error.map(widened),
            p_value: by_rarity.map(|p_value| p_value.max(elo.map_or(0.0, Measure::p_value))),
            ..self
        }
    }
}

#[test]
fn a_one_sided_run_shows_its_bound_only_at_its_planned_end() {
    let estimate = super::Pentanomial([0, 0, 1, 0, 49]).estimate();
    let bound = |is_early| estimate.shown_at(Look { is_early, extensions: 0 }).elo_bound;
    assert!(bound(false).is_some() && bound(true).is_none());
}

#[test]
fn all_later_looks_together_add_a_tenth_to_the_chance_of_a_false_finding() {
    let chance = |extensions| super::two_sided(super::Z95 * Look { extensions, is_early: false }.widening());
    assert!((chance(0) - super::SIGNIFICANT).abs() < 1e-9);
    let later: f64 = (1..1000).map(chance).sum();
    assert!((0.00499..0.005).contains(&later), "{later}");
}
