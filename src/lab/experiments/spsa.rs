//! Simultaneous perturbation (SPSA, James Spall): every parameter is nudged at once, and moves toward the side that won.
//!
//! The gains fall as in Fishtest and OpenBench, so a parameter file means the same here as there.

use serde::{Deserialize, Serialize};

use crate::lab::players::Setting;
use crate::lab::runs::{Credit, Outcome, Plan, Results, Schedule, ScheduledPair, Side, Stage, batch_of};
use crate::random::Random;

/// Spall's exponents for the step and for the nudge, and the share of the run by which the step's fall is delayed.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
const DELAY: f64 = 0.1;
/// A smaller nudge could round both sides to the same whole number.
const LEAST_WHOLE_NUDGE: f64 = 0.5;
/// A run has about so many steps. Their size does not follow `--jobs`, so neither does the result.
const STEPS: u64 = 200;
const PAIRS_PER_STEP: (u64, u64) = (4, 64);
/// What a nudge does to the speed changes as the values move, so it is taken from about this many of the latest pairs.
const REMEMBERED_PAIRS: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// As the user wrote it.
    pub name: String,
    /// A knob's name, or `option.NAME`.
    pub key: String,
    pub is_integer: bool,
    pub start: f64,
    pub min: f64,
    pub max: f64,
    /// The nudge at the end of the run. 0 holds the value.
    pub c_end: f64,
    /// The step at the end, as a share of that nudge, for each game of lead.
    pub r_end: f64,
}

impl Parameter {
    pub fn is_held(&self) -> bool {
        self.c_end == 0.0
    }

    pub fn clamp(&self, value: f64) -> f64 {
        value.max(self.min).min(self.max)
    }

    pub fn setting(&self, value: f64) -> Setting {
        let value = if self.is_integer { format!("{}", value.round() as i64) } else { format!("{value}") };
        Setting { key: self.key.clone(), value }
    }
}

pub struct Spsa {
    plan: Plan,
    parameters: Vec<Parameter>,
    /// The values at the start and after each step, with the pairs played by then.
    pub path: Vec<Waypoint>,
    outcomes_learned: usize,
    /// By parameter, the lead in speed of a side that is nudged up over one that is nudged down, in doublings.
    speed_leads: Vec<f64>,
}

pub struct Waypoint {
    pub pairs: u64,
    pub values: Vec<f64>,
}

impl Spsa {
    pub fn new(plan: Plan, parameters: Vec<Parameter>) -> Self {
        let start = Waypoint { pairs: 0, values: parameters.iter().map(|parameter| parameter.start).collect() };
        Self { plan, speed_leads: vec![0.0; parameters.len()], parameters, path: vec![start], outcomes_learned: 0 }
    }

    pub fn latest(&self) -> &Waypoint {
        &self.path[self.path.len() - 1]
    }

    /// Takes every step whose pairs have all been played.
    pub fn catch_up(&mut self, results: &Results) {
        while self.latest().pairs < self.rounds() && self.step_end() <= results.pairs {
            let end = self.step_end();
            let fresh = &results.outcomes[self.outcomes_learned..];
            let outcomes = &fresh[..fresh.partition_point(|outcome| outcome.round < end)];
            for outcome in outcomes {
                self.learn_speeds(outcome);
                self.outcomes_learned += 1;
            }
            self.path.push(Waypoint { pairs: end, values: self.stepped(outcomes) });
        }
    }

    /// One step of least mean squares, so that at equal time a slower value gets fewer nodes.
    fn learn_speeds(&mut self, outcome: &Outcome) {
        let Some(timing) = outcome.timing else { return };
        let nudges = self.nudges(outcome.round);
        let miss = timing.doublings - self.speed_lead(&nudges);
        let gain = 1.0 / (self.outcomes_learned.min(REMEMBERED_PAIRS) + nudges.len()) as f64;
        for (lead, nudge) in self.speed_leads.iter_mut().zip(nudges) {
            *lead += gain * miss * nudge.size.signum();
        }
    }

    /// What is expected of the first side.
    fn speed_lead(&self, nudges: &[Nudge]) -> f64 {
        self.speed_leads.iter().zip(nudges).map(|(lead, nudge)| lead * nudge.size.signum()).sum()
    }

    fn rounds(&self) -> u64 {
        self.plan.rounds.unwrap_or(0)
    }

    fn step_end(&self) -> u64 {
        let size = (self.rounds() / STEPS).clamp(PAIRS_PER_STEP.0, PAIRS_PER_STEP.1);
        self.latest().pairs.saturating_add(size).min(self.rounds())
    }

    fn stepped(&self, outcomes: &[Outcome]) -> Vec<f64> {
        let mut values = self.latest().values.clone();
        for outcome in outcomes {
            let lead = f64::from(outcome.half_points) - 2.0;
            let rounds = self.rounds() as f64;
            let fall = ((DELAY + 1.0) * rounds / (DELAY * rounds + outcome.round as f64 + 1.0)).powf(ALPHA);
            for ((value, parameter), nudge) in values.iter_mut().zip(&self.parameters).zip(self.nudges(outcome.round)) {
                if !parameter.is_held() {
                    *value =
                        parameter.clamp(*value + lead * fall * parameter.r_end * parameter.c_end.powi(2) / nudge.size);
                }
            }
        }
        values
    }

    fn nudges(&self, round: u64) -> Vec<Nudge> {
        let mut random = Random::stream(self.plan.seed, round);
        let growth = (self.rounds() as f64 / (round as f64 + 1.0)).powf(GAMMA);
        let nudge = |parameter: &Parameter| {
            let least = if parameter.is_integer { LEAST_WHOLE_NUDGE } else { 0.0 };
            let sign = if random.below(2) == 0 { -1.0 } else { 1.0 };
            Nudge { size: sign * (parameter.c_end * growth).max(least), dither: random.unit() }
        };
        self.parameters.iter().map(nudge).collect()
    }

    fn scheduled(&self, round: u64) -> ScheduledPair {
        let nudges = self.nudges(round);
        let side = |(sign, mark): (f64, &str)| {
            let mut side = Side::new(&self.plan, 0, self.plan.pairings[0].limit);
            for ((parameter, value), nudge) in self.parameters.iter().zip(&self.latest().values).zip(&nudges) {
                let nudged = value + sign * nudge.size;
                let rounded = if parameter.is_integer { (nudged + nudge.dither).floor() } else { nudged };
                let played = if parameter.is_held() { *value } else { parameter.clamp(rounded) };
                side.settings.push(parameter.setting(played));
            }
            side.name += mark;
            side.speed_factor = (sign * self.speed_lead(&nudges) / 2.0).exp2();
            side
        };
        let credits = vec![Credit { pairing: 0, is_reversed: false }];
        ScheduledPair {
            round,
            batch: batch_of(round),
            book: None,
            sides: [(1.0, " +"), (-1.0, " -")].map(side),
            credits,
        }
    }
}

struct Nudge {
    /// For the first side; the second gets the opposite.
    size: f64,
    /// Rounds a whole parameter up or down at random, so that its fraction counts.
    dither: f64,
}

impl Schedule for Spsa {
    fn next_stage(&mut self, results: &Results) -> Option<Stage> {
        self.catch_up(results);
        let scheduled_pairs: Vec<ScheduledPair> =
            (self.latest().pairs..self.step_end()).map(|round| self.scheduled(round)).collect();
        (!scheduled_pairs.is_empty()).then(|| Box::new(scheduled_pairs.into_iter()) as Stage)
    }

    fn expected_pairs(&self) -> u64 {
        self.rounds()
    }
}
