//! The counts of a run so far. They take the same room however many games there are.

use std::collections::BTreeMap;

use super::{Pair, Plan};
use crate::lab::games::game::{self as referee, Cause};
use crate::lab::stats::{Pentanomial, Verdict};

/// One pairing's games, from the first player's side.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub pentanomial: Pentanomial,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub endings: BTreeMap<Cause, u64>,
    /// By the first player, and by the second.
    pub forfeits: [BTreeMap<Cause, u64>; 2],
    /// Pairs in which swapping the players changed no move.
    identical_pairs: u64,
}

impl Tally {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn is_all_identical(&self) -> bool {
        self.games() > 0 && 2 * self.identical_pairs == self.games()
    }

    fn add(&mut self, pair: &Pair) {
        let [as_white, as_black] = &pair.games;
        let half_points = [as_white.white_half_points, 2 - as_black.white_half_points];
        self.pentanomial.0[referee::half_points(&pair.games)] += 1;
        self.identical_pairs += u64::from(as_white.moves == as_black.moves && !as_white.ending.is_forfeit());
        for (game, half_points) in pair.games.iter().zip(half_points) {
            *[&mut self.losses, &mut self.draws, &mut self.wins][usize::from(half_points)] += 1;
            *self.endings.entry(game.ending).or_default() += 1;
            if game.ending.is_forfeit() {
                *self.forfeits[usize::from(half_points > 0)].entry(game.ending).or_default() += 1;
            }
        }
    }
}

pub struct Standings {
    pub plan: Plan,
    /// One for each pairing.
    pub tallies: Vec<Tally>,
    pub pairs: u64,
}

impl Standings {
    pub fn new(plan: Plan) -> Self {
        Self { tallies: vec![Tally::default(); plan.pairings.len()], plan, pairs: 0 }
    }

    pub fn add(&mut self, pair: &Pair) {
        self.tallies[pair.pairing].add(pair);
        self.pairs += 1;
    }

    /// The pairings' indexes, by the first player's score, best first.
    pub fn ranking(&self) -> Vec<usize> {
        let score = |index: usize| self.tallies[index].pentanomial.moments().0;
        let mut ranking: Vec<_> = (0..self.tallies.len()).collect();
        ranking.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
        ranking
    }

    pub fn llr(&self) -> Option<f64> {
        self.plan.sprt.map(|sprt| sprt.llr(self.tallies[0].pentanomial))
    }

    /// A shard decides nothing: its pairs are only some of the sequence.
    pub fn verdict(&self) -> Option<Verdict> {
        let is_whole = self.plan.shard.of == 1;
        self.plan.sprt.map(|sprt| if is_whole { sprt.verdict(self.tallies[0].pentanomial) } else { Verdict::Undecided })
    }

    pub fn is_decided(&self) -> bool {
        matches!(self.verdict(), Some(Verdict::Pass | Verdict::Fail))
    }

    pub fn is_complete(&self) -> bool {
        self.plan.pairs().is_some_and(|pairs| self.pairs >= pairs) || self.is_decided()
    }
}
