//! What training makes small.
//!
//! The search sees past an error that is gone a move later. One that lasts, it inherits. So the objective can count
//! the mean error of a *stretch*, a few positions that follow one another in a game, beside each position's own.

use serde::{Deserialize, Serialize};

pub const STRETCH_POSITIONS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub struct Objective {
    /// Errors are raised to it. Above 2, the large ones count for more.
    pub error_power: f32,
    /// The share of a stretch's mean error. The rest is the position's own.
    pub stretch_weight: f32,
}

impl Objective {
    pub const SQUARED_ERROR: Self = Self { error_power: 2.0, stretch_weight: 0.0 };

    pub fn has_stretches(self) -> bool {
        self.stretch_weight > 0.0
    }

    /// The objective's slope by each of a stretch's errors, which are all from one colour's view.
    pub fn slopes(self, errors: &[f32]) -> impl Iterator<Item = f32> {
        let mean = errors.iter().sum::<f32>() / errors.len() as f32;
        let shared_slope = self.stretch_weight * self.slope(mean);
        errors.iter().map(move |&error| shared_slope + (1.0 - self.stretch_weight) * self.slope(error))
    }

    /// Of an error's size to the power, over that power.
    fn slope(self, error: f32) -> f32 {
        error * error.abs().powf(self.error_power - 2.0)
    }
}

#[test]
fn errors_that_cancel_within_a_stretch_count_for_less_than_one_that_lasts() {
    let objective = Objective { error_power: 2.0, stretch_weight: 0.75 };
    let slopes = |errors: &[f32]| objective.slopes(errors).collect::<Vec<_>>();
    assert_eq!(slopes(&[0.25, -0.25, 0.25, -0.25]), [0.0625, -0.0625, 0.0625, -0.0625]);
    assert_eq!(slopes(&[0.25; 4]), [0.25; 4]);
    assert_eq!(slopes(&[-0.25]), [-0.25]);
}
