//! Simultaneous perturbation (James Spall): every margin is nudged at once, and moves toward the side that won.

use crate::knobs::{Knob, Knobs};
use crate::random::Random;

/// A nudge's share of a margin's starting value, and at least of its range.
const NUDGE_OF_VALUE: f64 = 0.2;
const NUDGE_OF_RANGE: f64 = 0.01;
/// A smaller nudge could round both sides to the same whole number.
const LEAST_NUDGE: f64 = 0.6;
/// How many nudges a point of lead moves a margin by, at the start and at the end.
const RATES: (f64, f64) = (0.02, 0.004);

pub struct Spsa {
    start: Knobs,
    margins: Vec<Margin>,
}

struct Margin {
    knob: &'static Knob,
    value: f64,
    nudge: f64,
}

/// For each margin, 1 or -1.
pub struct Direction(Vec<f64>);

impl Spsa {
    pub fn new(start: Knobs, chosen: &[&'static Knob]) -> Self {
        let margin = |&knob: &&'static Knob| {
            let (value, (low, high)) = (f64::from((knob.get)(&start)), knob.rules.range);
            let nudge = (NUDGE_OF_VALUE * value).max(NUDGE_OF_RANGE * f64::from(high - low)).max(LEAST_NUDGE);
            Margin { knob, value, nudge }
        };
        Self { margins: chosen.iter().map(margin).collect(), start }
    }

    pub fn direction(&self, random: &mut Random) -> Direction {
        Direction(self.margins.iter().map(|_| [-1.0, 1.0][random.below(2)]).collect())
    }

    /// The two players of a trial: along the direction, and against it.
    pub fn rivals(&self, direction: &Direction) -> [Knobs; 2] {
        [1.0, -1.0].map(|side| self.shifted(|index| side * direction.0[index]))
    }

    /// `lead` is the first rival's points less the second's. `progress` runs from 0 to 1.
    pub fn learn(&mut self, direction: &Direction, lead: f64, progress: f64) {
        let rate = RATES.0 + (RATES.1 - RATES.0) * progress;
        for (Margin { knob, value, nudge }, sign) in self.margins.iter_mut().zip(&direction.0) {
            *value = (*value + rate * lead * sign * *nudge).clamp(knob.rules.range.0.into(), knob.rules.range.1.into());
        }
    }

    pub fn best(&self) -> Knobs {
        self.shifted(|_| 0.0)
    }

    fn shifted(&self, nudges: impl Fn(usize) -> f64) -> Knobs {
        let mut knobs = self.start;
        for (index, Margin { knob, value, nudge }) in self.margins.iter().enumerate() {
            let (low, high) = knob.rules.range;
            (knob.set)(&mut knobs, ((value + nudges(index) * nudge).round() as i32).clamp(low, high));
        }
        knobs
    }
}

#[test]
fn margins_move_to_where_play_is_best() {
    let chosen = ["quiescence.delta_margin", "pruning.razoring_margin"].map(|name| Knob::named(name).unwrap());
    let (mut spsa, mut random) = (Spsa::new(Knobs::BASE, &chosen), Random::new(1));
    let distance =
        |knobs: Knobs| (knobs.quiescence.delta_margin - 300).abs() + (knobs.pruning.razoring_margin - 100).abs();
    for trial in 0..4000 {
        let direction = spsa.direction(&mut random);
        let [first, second] = spsa.rivals(&direction).map(distance);
        spsa.learn(
            &direction,
            f64::from(second - first) / 400.0 + 2.0 * random.unit() - 1.0,
            f64::from(trial) / 4000.0,
        );
    }
    assert!(distance(Knobs::BASE) == 250 && distance(spsa.best()) < 25, "{}", distance(spsa.best()));
}
