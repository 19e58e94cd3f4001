//! When a figure is precise enough to stop playing for it.
//!
//! The rule looks at the interval's width, and never at whether it leaves out 0. So unlike an SPRT it hardly
//! biases the estimate: a relative precision stops only where the effect is many half-widths from 0.

use serde::{Deserialize, Serialize};

use super::{Estimate, Pentanomial};

/// An outcome that n pairs never showed may still have a share of 3/n, which is worth up to this many Elo over n.
const UNSEEN_ELO: f64 = 1042.0;
/// With fewer, the spread itself is too uncertain to stop by.
const LEAST_PAIRS: f64 = 50.0;
/// A side that hardly ever scores has no second end to its interval, however long it plays, so this many pairs do.
const LOPSIDED_PAIRS: f64 = 250.0;
/// About the half-width, in Elo, of a single pair between like players.
const ELO_ERROR_OF_ONE_PAIR: f64 = 400.0;

/// Either of the two is enough.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Precision {
    /// A half-width in Elo.
    pub error: f64,
    /// A half-width as a share of the effect.
    pub relative: f64,
}

impl Precision {
    pub fn is_reached(self, counts: Pentanomial, estimate: &Estimate) -> bool {
        let pairs = counts.pairs();
        let has_no_spread = counts.moments().1 == 0.0;
        let is_narrow = has_no_spread || estimate.elo_error.is_some_and(|error| error <= self.error);
        let by_error = is_narrow && !counts.is_too_few() && pairs >= UNSEEN_ELO / self.error;
        let by_effect = match estimate.measure() {
            Some(elo) => pairs >= LEAST_PAIRS && elo.error <= self.relative * elo.value.abs(),
            None => self.relative > 0.0 && pairs >= LOPSIDED_PAIRS,
        };
        by_error || by_effect
    }

    /// About how many more pairs it takes, since a half-width shrinks with their square root.
    pub fn pairs_lacking(self, counts: Pentanomial, estimate: &Estimate) -> u64 {
        let pairs = counts.pairs();
        let needed = match estimate.measure().filter(|_| pairs >= LEAST_PAIRS) {
            Some(elo) => pairs * (elo.error / self.error.max(self.relative * elo.value.abs())).powi(2),
            None => (ELO_ERROR_OF_ONE_PAIR / self.error).powi(2),
        };
        (needed - pairs) as u64
    }
}
