//! Maximum-likelihood ratings of many players, by the Bradley-Terry model with a draw as half a win.
//!
//! Games from one opening are not independent: like players repeat each other's moves. So the games come in
//! clusters, and the intervals come from how the clusters spread (the cluster-robust sandwich estimator).

use std::collections::BTreeMap;
use std::f64::consts::LN_10;

use super::matrix::{Matrix, solve};
use super::{expected_score, student_95};

/// A player starts with this much of a drawn game, shared among its opponents, so that one who never scores has a rating.
const PRIOR_GAMES: f64 = 0.5;
const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// Newton's method overshoots where results are lopsided.
const MOST_STEP: f64 = 100.0;
const MOST_STEPS: usize = 200;

/// Games between two players, given by their indexes, with the first one's points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Encounter {
    pub first: usize,
    pub second: usize,
    pub games: f64,
    pub points: f64,
}

impl Encounter {
    /// Each player's points beyond those that the ratings predict: the slope of the log-likelihood.
    fn surpluses(&self, elos: &[f64]) -> [(usize, f64); 2] {
        let surplus = self.points - self.games * expected_score(elos[self.first] - elos[self.second]);
        [(self.first, surplus), (self.second, -surplus)]
    }

    /// Its share in the curvature of the log-likelihood.
    fn weight(&self, elos: &[f64]) -> f64 {
        let expected = expected_score(elos[self.first] - elos[self.second]);
        self.games * expected * (1.0 - expected)
    }
}

/// The games so far.
pub struct Ratings {
    players: usize,
    clusters: Vec<Vec<Encounter>>,
}

/// Ratings about a mean of 0.
pub struct Fit {
    pub elos: Vec<f64>,
    /// The covariance is the product of these two: the inverse of the curvature, and the spread times that inverse.
    inverse: Matrix,
    spread_by_inverse: Matrix,
    clusters: usize,
}

impl Ratings {
    pub fn new(players: usize) -> Self {
        Self { players, clusters: Vec::new() }
    }

    /// Adds games that may depend on each other, and on no others: all those of one opening.
    pub fn add_cluster(&mut self, encounters: &[Encounter]) {
        self.clusters.push(encounters.to_vec());
    }

    /// `None` unless the games link all the players.
    pub fn fit(&self) -> Option<Fit> {
        self.fit_while(&mut |_| true)
    }

    /// `goes_on` is asked often, and may give up. It hears how many more players' worth of the work is done.
    pub fn fit_while(&self, goes_on: &mut dyn FnMut(usize) -> bool) -> Option<Fit> {
        let totals = self.totals();
        let mut elos = vec![0.0; self.players];
        for _ in 0..MOST_STEPS {
            goes_on(0).then_some(())?;
            let steps = self.newton_steps(&totals, &elos);
            let longest = steps.iter().map(|step| ELO_PER_LOGIT * step.abs()).fold(0.0, f64::max);
            for (elo, step) in elos.iter_mut().zip(steps) {
                *elo += ELO_PER_LOGIT * step * MOST_STEP / longest.max(MOST_STEP);
            }
            if longest < 1e-6 {
                break;
            }
        }
        let inverse = self.curvature(&totals, &elos).inverse_while(goes_on)?;
        let spread_by_inverse = self.spread(&elos).product_while(&inverse, &mut || goes_on(0))?;
        Some(Fit { elos, inverse, spread_by_inverse, clusters: self.clusters.len() })
    }

    /// In logits. Most players of a long list never meet, so the curvature is applied encounter by encounter.
    fn newton_steps(&self, encounters: &[Encounter], elos: &[f64]) -> Vec<f64> {
        let weights: Vec<f64> = encounters.iter().map(|encounter| encounter.weight(elos)).collect();
        let mut slope = vec![0.0; self.players];
        let mut diagonal = vec![1.0; self.players];
        for (encounter, weight) in encounters.iter().zip(&weights) {
            for (player, surplus) in encounter.surpluses(elos) {
                slope[player] += surplus;
                diagonal[player] += weight;
            }
        }
        let curvature_times = |vector: &[f64]| {
            let mut product = vec![vector.iter().sum(); self.players];
            for (&Encounter { first, second, .. }, weight) in encounters.iter().zip(&weights) {
                let pull = weight * (vector[first] - vector[second]);
                product[first] += pull;
                product[second] -= pull;
            }
            product
        };
        solve(curvature_times, &diagonal, &slope)
    }

    /// How the players' surpluses vary together from cluster to cluster.
    fn spread(&self, elos: &[f64]) -> Matrix {
        let mut spread = Matrix::zero(self.players);
        for cluster in &self.clusters {
            let mut surpluses = BTreeMap::<usize, f64>::new();
            for (player, surplus) in cluster.iter().flat_map(|encounter| encounter.surpluses(elos)) {
                *surpluses.entry(player).or_default() += surplus;
            }
            let surpluses = Vec::from_iter(surpluses);
            for &(player, surplus) in &surpluses {
                for &(other, others_surplus) in &surpluses {
                    spread[(player, other)] += surplus * others_surplus;
                }
            }
        }
        spread
    }

    /// One encounter for each two players who have met, with the prior.
    fn totals(&self) -> Vec<Encounter> {
        let mut totals = BTreeMap::new();
        for &Encounter { first, second, games, points } in self.clusters.iter().flatten() {
            let points = if first < second { points } else { games - points };
            let (first, second) = (first.min(second), first.max(second));
            let total = totals.entry((first, second)).or_insert(Encounter { first, second, games: 0.0, points: 0.0 });
            total.games += games;
            total.points += points;
        }
        let mut opponents = vec![0; self.players];
        for total in totals.values() {
            opponents[total.first] += 1;
            opponents[total.second] += 1;
        }
        for total in totals.values_mut() {
            let prior = PRIOR_GAMES / f64::from(opponents[total.first].min(opponents[total.second]));
            total.games += prior;
            total.points += prior / 2.0;
        }
        totals.into_values().collect()
    }

    fn curvature(&self, encounters: &[Encounter], elos: &[f64]) -> Matrix {
        let mut curvature = Matrix::zero(self.players);
        // This fixes the mean, which the games leave free.
        curvature.add_outer_product(&vec![1.0; self.players], 1.0);
        for encounter @ &Encounter { first, second, .. } in encounters {
            let weight = encounter.weight(elos);
            curvature[(first, first)] += weight;
            curvature[(second, second)] += weight;
            curvature[(first, second)] -= weight;
            curvature[(second, first)] -= weight;
        }
        curvature
    }
}

impl Fit {
    /// The 95% half-width of a player's rating. `None` where the games show no spread.
    pub fn error(&self, player: usize) -> Option<f64> {
        self.half_width(self.covariance(player, player))
    }

    /// The same for a player's lead over another.
    pub fn error_against(&self, player: usize, other: usize) -> Option<f64> {
        self.half_width(
            self.covariance(player, player) + self.covariance(other, other) - 2.0 * self.covariance(player, other),
        )
    }

    fn covariance(&self, player: usize, other: usize) -> f64 {
        (0..self.elos.len()).map(|third| self.inverse[(player, third)] * self.spread_by_inverse[(third, other)]).sum()
    }

    fn half_width(&self, variance: f64) -> Option<f64> {
        let degrees_of_freedom = self.clusters as f64 - 1.0;
        let deviation = ELO_PER_LOGIT * (variance * (degrees_of_freedom + 1.0) / degrees_of_freedom).sqrt();
        (degrees_of_freedom > 0.0 && deviation > 1e-4).then(|| student_95(degrees_of_freedom) * deviation)
    }
}
