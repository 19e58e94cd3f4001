//! A run's SPRT: its evidence so far, and when it ends.

use super::{ELO_PER_DOUBLING, Lead, Plan, Results, Speeds};
use crate::lab::stats::{Sprt, Verdict};

/// After so many pairs without one move of difference, the players are taken to differ in speed alone.
const ALIKE_PAIRS: u64 = 100;
/// Or after all its pairs, in a run that has fewer, but at least these.
const LEAST_ALIKE_PAIRS: u64 = 25;
/// The speeds are measured again whenever the pairs have grown by this share.
const PAIRS_PER_LOOK: u64 = 32;
/// Once the speeds' error is this many times the games', more games add next to nothing.
const SWAMPING: f64 = 3.0;
/// The speeds' error shrinks too, so it is given this many pairs.
const LEAST_SWAMPED_PAIRS: u64 = 2500;

pub struct SequentialTest {
    pub sprt: Sprt,
    alike_pairs: u64,
    lead: Option<Lead>,
    next_look: u64,
}

/// What a test goes by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    Games,
    /// The players make the same moves, so the faster one is the stronger.
    Speed,
    /// The games, which are now much surer than the speeds.
    SwampedGames,
}

impl SequentialTest {
    pub fn of(plan: &Plan) -> Option<Self> {
        let alike_pairs = plan.rounds.unwrap_or(ALIKE_PAIRS).clamp(LEAST_ALIKE_PAIRS, ALIKE_PAIRS);
        Some(Self { sprt: plan.sprt?, alike_pairs, lead: None, next_look: 0 })
    }

    /// Call it after every pair. A log of format 2 ended by its games alone, and must be read so.
    pub fn catch_up(&mut self, plan: &Plan, results: &Results) {
        if plan.has_format_2_rules() || (results.pairs < self.next_look && results.pairs != self.alike_pairs) {
            return;
        }
        self.next_look = results.pairs + results.pairs / PAIRS_PER_LOOK;
        self.lead = Speeds::of(plan, &results.outcomes).leads[0];
    }

    pub fn basis(&self, results: &Results) -> Basis {
        let Some(lead) = self.lead else { return Basis::Games };
        let own_error = results.tallies[0].pentanomial.estimate().elo_error.unwrap_or(0.0);
        if results.are_all_identical() && results.pairs >= self.alike_pairs {
            Basis::Speed
        } else if results.pairs >= LEAST_SWAMPED_PAIRS && lead.elo_error() > SWAMPING * own_error {
            Basis::SwampedGames
        } else {
            Basis::Games
        }
    }

    pub fn llr(&self, results: &Results) -> f64 {
        let counts = results.tallies[0].pentanomial;
        match self.lead {
            Some(lead) if self.basis(results) == Basis::Speed => {
                self.sprt.llr_of_lead(lead.measured.scaled(ELO_PER_DOUBLING))
            }
            // Identical games are no evidence against a gain in speed.
            Some(_) if results.are_all_identical() => 0.0,
            Some(lead) => self.sprt.llr_with_shared_error(counts, lead.elo_error()),
            None => self.sprt.llr(counts),
        }
    }

    pub fn verdict(&self, results: &Results) -> Verdict {
        self.sprt.verdict(self.llr(results))
    }

    pub fn is_over(&self, results: &Results) -> bool {
        self.verdict(results) != Verdict::Undecided || self.basis(results) != Basis::Games
    }

    /// Where the trend so far reaches a bound, but no further than a test of its width usually has to go.
    pub fn expected_pairs(&self, results: &Results) -> u64 {
        if self.lead.is_some() && results.are_all_identical() {
            return self.alike_pairs;
        }
        let progress = self.sprt.progress(self.llr(results)).abs();
        let by_trend = if progress > 0.0 { (results.pairs as f64 / progress) as u64 } else { u64::MAX };
        by_trend.min(results.pairs.saturating_add(self.sprt.expected_pairs()))
    }
}
