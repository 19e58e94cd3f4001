//! Maximum-likelihood ratings of many players, by the Bradley-Terry model with a draw as half a win.
//!
//! Games from one opening are not independent: like players repeat each other's moves. So the games come in
//! clusters, and the intervals come from how the clusters spread (the cluster-robust sandwich estimator).

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::LN_10;

use super::matrix::{Matrix, add_multiple, dot, solve};
use super::{expected_score, student_95};

/// A player starts with this much of a drawn game, shared among its opponents, so that one who never scores has a rating.
const PRIOR_GAMES: f64 = 0.5;
const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// Newton's method overshoots where results are lopsided.
const MOST_STEP: f64 = 100.0;
const MOST_STEPS: usize = 200;

/// Games between two players, given by their indexes, with the first one's points.
///
/// Where White's advantage counts, the first has White in all of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Encounter {
    pub first: usize,
    pub second: usize,
    pub games: f64,
    pub points: f64,
}

/// What having White is worth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WhiteAdvantage {
    Elo(f64),
    Fitted,
}

/// An encounter as the fit sees it. The unknowns are the players' ratings, and after them White's advantage.
#[derive(Clone, Copy)]
struct Observation {
    /// The first player's lead is the sum of these unknowns, each times its sign.
    terms: [(usize, i8); 3],
    games: f64,
    points: f64,
}

impl Observation {
    fn lead(&self, elos: &[f64]) -> f64 {
        self.terms.iter().map(|&(unknown, sign)| f64::from(sign) * elos[unknown]).sum()
    }

    /// The points beyond those that the ratings predict: the slope of the log-likelihood.
    fn surplus(&self, elos: &[f64]) -> f64 {
        self.points - self.games * expected_score(self.lead(elos))
    }

    /// Its share in the curvature of the log-likelihood.
    fn weight(&self, elos: &[f64]) -> f64 {
        let expected = expected_score(self.lead(elos));
        self.games * expected * (1.0 - expected)
    }
}

/// The games so far.
pub struct Ratings {
    players: usize,
    clusters: Vec<Vec<Encounter>>,
    /// By unknown, the value that it is held at.
    held: Vec<Option<f64>>,
}

/// Ratings on the scale of the anchors, or else about a mean of 0.
pub struct Fit {
    pub elos: Vec<f64>,
    pub white_advantage: f64,
    /// The covariance is the product of these two: the inverse of the curvature, and the spread times that inverse.
    inverse: Matrix,
    spread_by_inverse: Matrix,
    clusters: usize,
}

impl Ratings {
    /// With no anchor, and no advantage for White.
    pub fn new(players: usize) -> Self {
        let mut held = vec![None; players];
        held.push(Some(0.0));
        Self { players, clusters: Vec::new(), held }
    }

    /// Holds a player's rating fixed.
    pub fn anchor(&mut self, player: usize, elo: f64) {
        self.held[player] = Some(elo);
    }

    pub fn set_white_advantage(&mut self, advantage: WhiteAdvantage) {
        self.held[self.players] = match advantage {
            WhiteAdvantage::Elo(elo) => Some(elo),
            WhiteAdvantage::Fitted => None,
        };
    }

    /// Adds games that may depend on each other, and on no others: all those of one opening.
    pub fn add_cluster(&mut self, encounters: &[Encounter]) {
        self.clusters.push(encounters.to_vec());
    }

    /// `None` unless the games link all the players, to each other or to anchors.
    pub fn fit(&self) -> Option<Fit> {
        self.fit_while(&mut |_| true)
    }

    /// `goes_on` is asked often, and may give up. It hears how many more players' worth of the work is done.
    pub fn fit_while(&self, goes_on: &mut dyn FnMut(usize) -> bool) -> Option<Fit> {
        let totals = self.totals_with_prior();
        let first_anchor = self.held[..self.players].iter().find_map(|&elo| elo);
        let mut elos = vec![first_anchor.unwrap_or(0.0); self.players];
        elos.push(0.0);
        for (elo, held) in elos.iter_mut().zip(&self.held) {
            *elo = held.unwrap_or(*elo);
        }
        for _ in 0..MOST_STEPS {
            goes_on(0).then_some(())?;
            let steps = self.newton_steps(&totals, |total| total.surplus(&elos), |total| total.weight(&elos));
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
        let white_advantage = elos.pop()?;
        Some(Fit { elos, white_advantage, inverse, spread_by_inverse, clusters: self.clusters.len() })
    }

    /// How many games' worth tell White's advantage from the ratings: all, where colours alternate, and none where
    /// some ratings would explain any advantage. It is what a least-squares fit of the colours by the players leaves.
    pub fn games_that_show_the_advantage(&self) -> f64 {
        let colourless = self.clusters.iter().flatten().map(|encounter| self.observe(encounter, 0));
        let totals = summed(colourless);
        let explained = self.newton_steps(&totals, |total| total.games, |total| total.games);
        totals.iter().map(|total| total.games * (1.0 - total.lead(&explained)).powi(2)).sum()
    }

    /// `colour` is 1 if the first player has White's advantage, and else 0.
    fn observe(&self, &Encounter { first, second, games, points }: &Encounter, colour: i8) -> Observation {
        Observation { terms: [(first, 1), (second, -1), (self.players, colour)], games, points }
    }

    /// The observation's terms whose unknowns are not held.
    fn free_terms(&self, observation: &Observation) -> impl Iterator<Item = (usize, f64)> {
        let free = observation.terms.into_iter().filter(|&(unknown, _)| self.held[unknown].is_none());
        free.map(|(unknown, sign)| (unknown, f64::from(sign)))
    }

    /// Without anchors the games leave the mean free, so it is fixed by a term that weighs these unknowns alike.
    fn in_the_mean(&self) -> Vec<f64> {
        let is_anchored = self.held[..self.players].iter().any(Option::is_some);
        (0..=self.players).map(|unknown| f64::from(!is_anchored && unknown < self.players)).collect()
    }

    /// In logits. Most players of a long list never meet, so the curvature is applied observation by observation.
    fn newton_steps(
        &self,
        observations: &[Observation],
        surplus: impl Fn(&Observation) -> f64,
        weight: impl Fn(&Observation) -> f64,
    ) -> Vec<f64> {
        let weights: Vec<f64> = observations.iter().map(weight).collect();
        let mut slope = vec![0.0; self.held.len()];
        let mut diagonal = vec![1.0; self.held.len()];
        for (observation, weight) in observations.iter().zip(&weights) {
            let surplus = surplus(observation);
            for (unknown, sign) in self.free_terms(observation) {
                slope[unknown] += sign * surplus;
                diagonal[unknown] += sign * sign * weight;
            }
        }
        let in_the_mean = self.in_the_mean();
        let curvature_times = |vector: &[f64]| {
            let mut product = vec![0.0; vector.len()];
            add_multiple(&mut product, &in_the_mean, dot(&in_the_mean, vector));
            for (observation, weight) in observations.iter().zip(&weights) {
                let pull = weight * observation.lead(vector);
                for (unknown, sign) in self.free_terms(observation) {
                    product[unknown] += sign * pull;
                }
            }
            product
        };
        solve(curvature_times, &diagonal, &slope)
    }

    /// How the unknowns' surpluses vary together from cluster to cluster.
    fn spread(&self, elos: &[f64]) -> Matrix {
        let mut spread = Matrix::zero(self.held.len());
        for cluster in &self.clusters {
            let mut surpluses = BTreeMap::<usize, f64>::new();
            for observation in cluster.iter().map(|encounter| self.observe(encounter, 1)) {
                let surplus = observation.surplus(elos);
                for (unknown, sign) in self.free_terms(&observation) {
                    *surpluses.entry(unknown).or_default() += sign * surplus;
                }
            }
            let surpluses = Vec::from_iter(surpluses);
            for &(unknown, surplus) in &surpluses {
                for &(other, others_surplus) in &surpluses {
                    spread[(unknown, other)] += surplus * others_surplus;
                }
            }
        }
        spread
    }

    /// The games summed by their players and colours. The players' drawn games have no colours, and White has its own.
    fn totals_with_prior(&self) -> Vec<Observation> {
        let encounters = || self.clusters.iter().flatten();
        let meetings: BTreeSet<(usize, usize)> =
            encounters().map(|met| (met.first.min(met.second), met.first.max(met.second))).collect();
        let mut opponents = vec![0; self.players];
        for &(first, second) in &meetings {
            opponents[first] += 1;
            opponents[second] += 1;
        }
        let mut totals = summed(encounters().map(|encounter| self.observe(encounter, 1)));
        for (first, second) in meetings {
            let games = PRIOR_GAMES / f64::from(opponents[first].min(opponents[second]));
            totals.push(self.observe(&Encounter { first, second, games, points: games / 2.0 }, 0));
        }
        let white_alone = [(0, 0), (0, 0), (self.players, 1)];
        totals.push(Observation { terms: white_alone, games: PRIOR_GAMES, points: PRIOR_GAMES / 2.0 });
        totals
    }

    fn curvature(&self, observations: &[Observation], elos: &[f64]) -> Matrix {
        let mut curvature = Matrix::zero(self.held.len());
        curvature.add_outer_product(&self.in_the_mean(), 1.0);
        // What is held has no spread, so any positive entry gives it no error.
        for unknown in (0..self.held.len()).filter(|&unknown| self.held[unknown].is_some()) {
            curvature[(unknown, unknown)] = 1.0;
        }
        for observation in observations {
            let weight = observation.weight(elos);
            for (row, row_sign) in self.free_terms(observation) {
                for (column, column_sign) in self.free_terms(observation) {
                    curvature[(row, column)] += row_sign * column_sign * weight;
                }
            }
        }
        curvature
    }
}

/// One for all that have the same terms.
fn summed(observations: impl Iterator<Item = Observation>) -> Vec<Observation> {
    let mut totals = BTreeMap::new();
    for Observation { terms, games, points } in observations {
        let total = totals.entry(terms).or_insert(Observation { terms, games: 0.0, points: 0.0 });
        total.games += games;
        total.points += points;
    }
    totals.into_values().collect()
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

    /// The same for White's advantage, where it was fitted.
    pub fn white_advantage_error(&self) -> Option<f64> {
        self.error(self.elos.len())
    }

    fn covariance(&self, player: usize, other: usize) -> f64 {
        (0..=self.elos.len()).map(|third| self.inverse[(player, third)] * self.spread_by_inverse[(third, other)]).sum()
    }

    fn half_width(&self, variance: f64) -> Option<f64> {
        let degrees_of_freedom = self.clusters as f64 - 1.0;
        let deviation = ELO_PER_LOGIT * (variance * (degrees_of_freedom + 1.0) / degrees_of_freedom).sqrt();
        (degrees_of_freedom > 0.0 && deviation > 1e-4).then(|| student_95(degrees_of_freedom) * deviation)
    }
}
