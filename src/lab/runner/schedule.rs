//! What the runner asks of an experiment: which pairs of games to play next.

use std::num::NonZeroU64;

use super::{Plan, Results};
use crate::lab::player::Setting;
use crate::lab::player::limit::Limit;

/// Pairs that can all be played at once, since none depends on another's result.
pub type Stage = Box<dyn Iterator<Item = Fixture>>;

/// The same plan and results must always give the same stages: a log is read by playing them back.
pub trait Schedule {
    /// Asked at the start, and whenever a stage has been played to its end. `None` ends the run.
    fn next_stage(&mut self, results: &Results) -> Option<Stage>;

    /// About how many pairs all the shards together will play.
    fn expected_pairs(&self) -> u64;
}

/// A pair of games to play.
#[derive(Clone, Debug)]
pub struct Fixture {
    /// It picks the opening, and the shard.
    pub round: u64,
    /// One of the plan's further books, in place of the run's openings.
    pub book: Option<usize>,
    /// The first has White, then Black.
    pub seats: [Seat; 2],
    /// The pairings that it counts for: one or more.
    pub credits: Vec<Credit>,
}

#[derive(Clone, Copy, Debug)]
pub struct Credit {
    pub pairing: usize,
    /// Whether the pairing's first player is in the second seat.
    pub is_reversed: bool,
}

impl Credit {
    /// From the first seat's half points in a pair, those of the pairing's first player.
    pub fn half_points(self, first_seat: u8) -> u8 {
        if self.is_reversed { 4 - first_seat } else { first_seat }
    }
}

#[derive(Clone, Debug)]
pub struct Seat {
    pub player: usize,
    /// On top of the player's own.
    pub settings: Vec<Setting>,
    /// For the PGN.
    pub name: String,
    pub limit: Limit,
    pub virtual_nps: Option<NonZeroU64>,
}

impl Seat {
    /// The player as it is.
    pub fn new(plan: &Plan, player: usize, limit: Limit) -> Self {
        Self::at_speed(plan, player, limit, plan.nps(player))
    }

    /// The player, charged for time as if it searched `nps` nodes a second.
    pub fn at_speed(plan: &Plan, player: usize, limit: Limit, nps: f64) -> Self {
        let limit = match limit.time_of_nodes {
            Some(nodes) => Limit::nodes(((nodes as f64 * nps / plan.nps(0)).round() as u64).max(1)),
            None => limit,
        };
        let virtual_nps = NonZeroU64::new(nps as u64).filter(|_| plan.virtual_clock && limit.is_timed());
        Self { player, settings: Vec::new(), name: plan.players[player].name.clone(), limit, virtual_nps }
    }
}
