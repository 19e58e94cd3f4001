//! Counting forfeits, and telling when a player or a change makes so many that it must leave the run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::lab::games::referee::Cause;

/// A player leaves once it has forfeited this many games, and this share of its games.
pub const LEAST_FATAL: u64 = 10;
const FATAL_SHARE: f64 = 0.25;
/// A player whose changes share games gets this many, so that there is time to find the change that is at fault.
pub const LEAST_FATAL_WITH_CHANGES: u64 = 100;
/// A change is at fault once its side has forfeited this many standard deviations more pairs than the other side.
const DAMNING: f64 = 4.0;

pub type Causes = BTreeMap<Cause, u64>;

/// A pairing's forfeits, by the player that made them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Forfeits {
    pub first: Causes,
    pub second: Causes,
}

/// A player's games, and those of them that it forfeited.
#[derive(Clone, Default)]
pub struct Conduct {
    pub games: u64,
    pub forfeits: Causes,
    /// The pairs with a forfeit by its side, and those with one by the other.
    own_pairs: u64,
    opposed_pairs: u64,
}

impl Conduct {
    pub fn add_pair(&mut self, own: &[Cause], opposed: &[Cause]) {
        self.games += 2;
        for &cause in own {
            *self.forfeits.entry(cause).or_default() += 1;
        }
        self.own_pairs += u64::from(!own.is_empty());
        self.opposed_pairs += u64::from(!opposed.is_empty());
    }

    pub fn total(&self) -> u64 {
        self.forfeits.values().sum()
    }

    /// Whether playing on would measure nothing but its forfeits.
    pub fn is_fatal(&self, least: u64) -> bool {
        self.total() >= least && self.total() as f64 >= FATAL_SHARE * self.games as f64
    }

    /// For a change that shares games. One that only keeps bad company is on either side of a forfeit equally often.
    pub fn is_at_fault(&self) -> bool {
        let (own, opposed) = (self.own_pairs as f64, self.opposed_pairs as f64);
        self.is_fatal(LEAST_FATAL) && own - opposed >= DAMNING * (own + opposed).sqrt()
    }
}

impl Forfeits {
    pub fn add(&mut self, other: &Self) {
        for (ours, theirs) in [(&mut self.first, &other.first), (&mut self.second, &other.second)] {
            for (&cause, &count) in theirs {
                let total = ours.entry(cause).or_default();
                *total = total.saturating_add(count);
            }
        }
    }

    pub fn total(&self) -> u64 {
        self.first.values().chain(self.second.values()).copied().fold(0, u64::saturating_add)
    }

    /// Such as `3 crash, 1 time loss`.
    pub fn text(counts: &Causes) -> String {
        counts.iter().map(|(cause, count)| format!("{count} {}", cause.words())).collect::<Vec<_>>().join(", ")
    }
}
