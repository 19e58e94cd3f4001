//! What training makes small.
//!
//! The search sees past an error that is gone a move later. One that lasts, it inherits. So the objective can count
//! the mean error of a *stretch*, a few positions that follow one another in a game, beside each position's own.

use serde::{Deserialize, Serialize};

pub const STRETCH_POSITIONS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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

    /// Turns errors, all from one colour's view and in whole stretches, into the objective's slope by each.
    pub fn turn_into_slopes(self, errors: &mut [f32]) {
        for stretch in errors.chunks_mut(STRETCH_POSITIONS) {
            let mean = stretch.iter().sum::<f32>() / stretch.len() as f32;
            let shared_slope = self.stretch_weight * self.slope(mean);
            for error in stretch {
                *error = shared_slope + (1.0 - self.stretch_weight) * self.slope(*error);
            }
        }
    }

    /// Of an error's size to the power, over that power.
    fn slope(self, error: f32) -> f32 {
        error * error.abs().powf(self.error_power - 2.0)
    }
}

#[test]
fn errors_that_cancel_within_a_stretch_count_for_less_than_one_that_lasts() {
    let mut errors = [0.25, -0.25, 0.25, -0.25, 0.25, 0.25, 0.25, 0.25, -0.25];
    Objective { error_power: 2.0, stretch_weight: 0.75 }.turn_into_slopes(&mut errors);
    assert_eq!(errors, [0.0625, -0.0625, 0.0625, -0.0625, 0.25, 0.25, 0.25, 0.25, -0.25]);
}
