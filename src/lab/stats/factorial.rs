//! Many changes in the same games: assigning them to the sides, and working out what each is worth.
//!
//! A pair's expected score is logistic in the first side's strength less the second's. A side's strength is the sum
//! of its changes' effects, and of an interaction for each two of them. So an effect is that of the change alone, in
//! the base player.
//!
//! Fitting every interaction would cost too many games, and leaving them out shifts the effects. But a change meets its
//! companions at random, so only the mean of its interactions matters, and one *crowding* term for each change fits that.

use std::collections::BTreeMap;
use std::f64::consts::LN_10;

use super::matrix::{Matrix, add_multiple, dot};
use super::{Measure, SIGNIFICANT, Z95, student_95, two_sided};
use crate::random::Random;

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// Each term starts with this much of a drawn pair, so that a change that never scores has a figure.
const PRIOR_PAIRS: f64 = 0.25;
/// Before any games: the share of pairs of changes that interact, and such an interaction's size in standard errors.
const INTERACTING_SHARE: f64 = 0.02;
const INTERACTION_SIZE: f64 = 3.0;
/// An interaction that was seen in fewer pairs is not named, since its test would be unreliable.
const LEAST_SIGHTINGS: f64 = 10.0;
const MOST_INTERACTIONS: usize = 12;
const MOST_STEPS: usize = 50;

/// The changes, by index, that each side of a pair has.
pub type Assignment = [Vec<usize>; 2];

/// Over how many pairs a round spreads so many changes. More changes in a pair lead further from the base player.
pub fn pairs_per_round(changes: usize) -> usize {
    changes.div_ceil(6).max(2)
}

/// Assigns each change once, to a random side of one of `pairs` pairs. Changes that clash never share a side.
pub fn assign(
    changes: &[usize],
    pairs: usize,
    clash: impl Fn(usize, usize) -> bool,
    random: &mut Random,
) -> Vec<Assignment> {
    let mut assignments = vec![Assignment::default(); pairs];
    for &change in changes {
        let mut sides: Vec<&mut Vec<usize>> = assignments.iter_mut().flatten().collect();
        sides.retain(|side| side.iter().all(|&other| !clash(change, other)));
        if sides.is_empty() {
            assignments.push([vec![change], Vec::new()]);
        } else {
            let chosen = random.below(sides.len());
            sides[chosen].push(change);
        }
    }
    assignments.retain(|assignment| assignment.iter().any(|side| !side.is_empty()));
    assignments
}

pub struct Observation {
    pub assignment: Assignment,
    /// The first side's share of the pair's points.
    pub score: f64,
}

/// In Elo.
pub struct Effects {
    /// By change. `None` where the games are too few, or show no spread.
    pub alone: Vec<Option<Measure>>,
    pub interactions: Vec<Interaction>,
}

/// What two changes give together, beyond the sum of what each gives alone.
pub struct Interaction {
    pub changes: [usize; 2],
    pub elo: Measure,
    /// Corrected for the number of pairs of changes.
    pub p_value: f64,
}

/// Each change's effect in the base player, however the changes interact two by two.
pub fn effects_in_base(changes: usize, observations: &[Observation]) -> Option<Effects> {
    let (fit, p_values) = fit_clear_interactions(changes, observations)?;
    let named = fit.interactions.iter().zip(fit.terms().split_off(changes)).zip(p_values);
    let interactions = named.filter_map(|((&changes, elo), p_value)| Some(Interaction { changes, elo: elo?, p_value }));
    let interactions = interactions.collect();
    let mut alone = Fit::new(changes, fit.interactions, Crowding::Fitted, observations)?.terms();
    alone.truncate(changes);
    Some(Effects { alone, interactions })
}

/// The figures by which logs before format 3 chose their games, and so the only ones by which those can be read.
///
/// An interaction that is not clear counts by how likely the games make it. That leaves the intervals too narrow.
pub fn effects_of_format_2(changes: usize, observations: &[Observation]) -> Option<Effects> {
    let (fit, _) = fit_clear_interactions(changes, observations)?;
    let mut alone = fit.terms();
    alone.truncate(changes);
    for unfitted in fit.unfitted_interactions() {
        let likely = unfitted.likely_size();
        for (term, &shift) in alone.iter_mut().zip(&unfitted.shifts) {
            *term = term.map(|term| term - likely.scaled(shift * ELO_PER_LOGIT));
        }
    }
    Some(Effects { alone, interactions: Vec::new() })
}

/// Adds interactions to the fit while one is clear. Each has its corrected p-value.
fn fit_clear_interactions(changes: usize, observations: &[Observation]) -> Option<(Fit<'_>, Vec<f64>)> {
    let comparisons = (changes * changes.saturating_sub(1) / 2) as f64;
    let mut fit = Fit::new(changes, Vec::new(), Crowding::Ignored, observations)?;
    let mut p_values = Vec::new();
    while p_values.len() < MOST_INTERACTIONS {
        let testable = fit.unfitted_interactions().into_iter().filter(|unfitted| unfitted.sightings >= LEAST_SIGHTINGS);
        let Some(strongest) = testable.max_by(|a, b| a.z().abs().total_cmp(&b.z().abs())) else { break };
        let p_value = two_sided(strongest.z()) * comparisons;
        if p_value >= SIGNIFICANT {
            break;
        }
        p_values.push(p_value);
        let interactions = [fit.interactions, vec![strongest.changes]].concat();
        fit = Fit::new(changes, interactions, Crowding::Ignored, observations)?;
    }
    Some((fit, p_values))
}

/// Each change's effect, averaged over the others being on and off.
pub fn average_effects(changes: usize, observations: &[Observation]) -> Option<Effects> {
    let alone = Fit::new(changes, Vec::new(), Crowding::Ignored, observations)?.terms();
    Some(Effects { alone, interactions: Vec::new() })
}

/// What a change gains or loses with each other change on its side.
#[derive(Clone, Copy, PartialEq)]
enum Crowding {
    Fitted,
    Ignored,
}

/// A logistic regression. Its terms are the changes, then the interactions, and then each change's crowding.
struct Fit<'a> {
    observations: &'a [Observation],
    changes: usize,
    interactions: Vec<[usize; 2]>,
    crowding: Crowding,
    logits: Vec<f64>,
    inverse_curvature: Matrix,
}

/// An interaction that is not in the fit, as a score test sees it. Sizes are in logits.
struct UnfittedInteraction {
    changes: [usize; 2],
    sightings: f64,
    size: f64,
    deviation: f64,
    /// How far each term would fall for each unit of it.
    shifts: Vec<f64>,
}

impl<'a> Fit<'a> {
    fn new(
        changes: usize,
        interactions: Vec<[usize; 2]>,
        crowding: Crowding,
        observations: &'a [Observation],
    ) -> Option<Self> {
        let terms = changes + interactions.len() + if crowding == Crowding::Fitted { changes } else { 0 };
        let mut fit = Self {
            observations,
            changes,
            interactions,
            crowding,
            logits: vec![0.0; terms],
            inverse_curvature: Matrix::zero(terms),
        };
        for _ in 0..MOST_STEPS {
            if fit.newton_step()? < 1e-7 {
                break;
            }
        }
        Some(fit)
    }

    /// For each term: how often the first side has it, less how often the second has.
    fn signs(&self, assignment: &Assignment) -> Vec<f64> {
        let mut signs = vec![0.0; self.logits.len()];
        for (side, sign) in assignment.iter().zip([1.0, -1.0]) {
            for &change in side {
                signs[change] = sign;
                if self.crowding == Crowding::Fitted {
                    signs[self.changes + self.interactions.len() + change] = sign * (side.len() - 1) as f64;
                }
            }
        }
        for (index, &[one, other]) in self.interactions.iter().enumerate() {
            signs[self.changes + index] = if signs[one] == signs[other] { signs[one] } else { 0.0 };
        }
        signs
    }

    /// Returns the length of the step.
    fn newton_step(&mut self) -> Option<f64> {
        let mut curvature = Matrix::zero(self.logits.len());
        let mut slope = Vec::new();
        for (term, &logit) in self.logits.iter().enumerate() {
            let expected = sigmoid(logit);
            slope.push(PRIOR_PAIRS * (0.5 - expected));
            curvature[(term, term)] = PRIOR_PAIRS * expected * (1.0 - expected);
        }
        for observation in self.observations {
            let signs = self.signs(&observation.assignment);
            let expected = sigmoid(dot(&signs, &self.logits));
            add_multiple(&mut slope, &signs, observation.score - expected);
            curvature.add_outer_product(&signs, expected * (1.0 - expected));
        }
        self.inverse_curvature = curvature.inverse()?;
        let step = self.inverse_curvature.times(&slope);
        let length = step.iter().map(|part| part.abs()).fold(0.0, f64::max);
        add_multiple(&mut self.logits, &step, 1.0 / length.max(1.0));
        Some(length)
    }

    /// In Elo, with intervals from the pairs' own spread (the sandwich estimator, corrected for leverage).
    fn terms(&self) -> Vec<Option<Measure>> {
        let mut variances = vec![0.0; self.logits.len()];
        for observation in self.observations {
            let signs = self.signs(&observation.assignment);
            let expected = sigmoid(dot(&signs, &self.logits));
            let pull = self.inverse_curvature.times(&signs);
            let leverage = expected * (1.0 - expected) * dot(&pull, &signs);
            let squared_error = (observation.score - expected).powi(2) / (1.0 - leverage).max(0.01);
            for (variance, pull) in variances.iter_mut().zip(pull) {
                *variance += pull * pull * squared_error;
            }
        }
        let degrees_of_freedom = self.observations.len() as f64 - self.logits.len() as f64;
        let term = |(&logit, variance): (&f64, f64)| {
            let measure = Measure { value: logit, error: student_95(degrees_of_freedom) * variance.sqrt() };
            (degrees_of_freedom >= 2.0 && variance > 1e-12).then(|| measure.scaled(ELO_PER_LOGIT))
        };
        self.logits.iter().zip(variances).map(term).collect()
    }

    fn unfitted_interactions(&self) -> Vec<UnfittedInteraction> {
        #[derive(Default)]
        struct Sums {
            sightings: f64,
            surplus: f64,
            weight: f64,
            overlap: Vec<f64>,
        }
        let mut sums = BTreeMap::<[usize; 2], Sums>::new();
        let mut squared_errors = 0.0;
        let mut weights = 0.0;
        for observation in self.observations {
            let signs = self.signs(&observation.assignment);
            let expected = sigmoid(dot(&signs, &self.logits));
            let weight = expected * (1.0 - expected);
            squared_errors += (observation.score - expected).powi(2);
            weights += weight;
            for (side, sign) in observation.assignment.iter().zip([1.0, -1.0]) {
                for changes in each_two(side).filter(|changes| !self.interactions.contains(changes)) {
                    let sums = sums.entry(changes).or_default();
                    sums.sightings += 1.0;
                    sums.surplus += sign * (observation.score - expected);
                    sums.weight += weight;
                    sums.overlap.resize(signs.len(), 0.0);
                    add_multiple(&mut sums.overlap, &signs, sign * weight);
                }
            }
        }
        let pairs = self.observations.len() as f64;
        let dispersion = squared_errors / weights * pairs / (pairs - self.logits.len() as f64);
        let unfitted = |(changes, sums): ([usize; 2], Sums)| {
            let shifts = self.inverse_curvature.times(&sums.overlap);
            let information = sums.weight - dot(&shifts, &sums.overlap);
            let (size, deviation) = (sums.surplus / information, (dispersion / information).sqrt());
            let unfitted = UnfittedInteraction { changes, sightings: sums.sightings, size, deviation, shifts };
            (deviation.is_finite() && deviation > 0.0).then_some(unfitted)
        };
        sums.into_iter().filter_map(unfitted).collect()
    }
}

impl UnfittedInteraction {
    fn z(&self) -> f64 {
        self.size / self.deviation
    }

    /// Its size given the games, if most interactions are nothing and a few are some standard errors.
    fn likely_size(&self) -> Measure {
        let shrinkage = INTERACTION_SIZE.powi(2) / (1.0 + INTERACTION_SIZE.powi(2));
        let prior_odds = INTERACTING_SHARE / (1.0 - INTERACTING_SHARE);
        let chance = sigmoid(prior_odds.ln() + (1.0 - shrinkage).ln() / 2.0 + shrinkage * self.z().powi(2) / 2.0);
        let size_if_real = shrinkage * self.size;
        let variance = chance * (shrinkage * self.deviation.powi(2) + (1.0 - chance) * size_if_real.powi(2));
        Measure { value: chance * size_if_real, error: Z95 * variance.sqrt() }
    }
}

fn each_two(changes: &[usize]) -> impl Iterator<Item = [usize; 2]> {
    let partners = move |(place, &one): (usize, &usize)| {
        changes[..place].iter().map(move |&other| [one.min(other), one.max(other)])
    };
    changes.iter().enumerate().flat_map(partners)
}

fn sigmoid(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}
