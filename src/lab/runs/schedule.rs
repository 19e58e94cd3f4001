//! What the runner asks of an experiment: which pairs of games to play next.

use std::num::NonZeroU64;

use super::{Charges, Plan, Results};
use crate::lab::players::Setting;
use crate::lab::players::limit::Limit;

/// However many savings of time a player has together, it is no faster than this many times its base.
const MOST_SPEEDUP: f64 = 5.0;

/// Pairs that can all be played at once, since none depends on another's result.
pub type Stage = Box<dyn Iterator<Item = ScheduledPair>>;

/// The same plan and results must always give the same stages: a log is read by playing them back.
pub trait Schedule {
    /// Asked at the start, and whenever a stage has been played to its end. `None` ends the run.
    fn next_stage(&mut self, results: &Results) -> Option<Stage>;

    /// About how many pairs all the shards together will play.
    fn expected_pairs(&self) -> u64;
}

/// A pair of games to play.
#[derive(Clone, Debug)]
pub struct ScheduledPair {
    /// It picks the opening, and the shard.
    pub round: u64,
    /// Where speeds are measured, the engines are started afresh for each batch.
    pub batch: u64,
    /// One of the plan's further books, in place of the run's openings.
    pub book: Option<usize>,
    /// The first has White, then Black.
    pub sides: [Side; 2],
    /// The pairings that it counts for: one or more.
    pub credits: Vec<Credit>,
}

/// Batches have 1, 2, 3... rounds, so that fresh starts take ever less of the time, and yet go on coming.
pub fn batch_of(rounds_before: u64) -> u64 {
    (rounds_before.saturating_mul(8).saturating_add(1).isqrt() - 1) / 2
}

#[derive(Clone, Copy, Debug)]
pub struct Credit {
    pub pairing: usize,
    /// Whether the pairing's first player is on the second side.
    pub is_reversed: bool,
}

impl Credit {
    /// From the first side's half points in a pair, those of the pairing's first player.
    pub fn half_points(self, first_side: u8) -> u8 {
        if self.is_reversed { 4 - first_side } else { first_side }
    }
}

#[derive(Clone, Debug)]
pub struct Side {
    pub player: usize,
    /// On top of the player's own.
    pub settings: Vec<Setting>,
    /// The players that have those settings one at a time. Each changes the speed by the factor that it does alone.
    pub changes: Vec<usize>,
    /// A further factor on the speed, for settings that no player has.
    pub speed_factor: f64,
    /// For the PGN.
    pub name: String,
    pub limit: Limit,
}

/// What a side may spend, once the speeds are known.
pub struct Allowance {
    pub limit: Limit,
    pub virtual_nps: Option<NonZeroU64>,
}

impl Side {
    /// The player as it is.
    pub fn new(plan: &Plan, player: usize, limit: Limit) -> Self {
        let name = plan.name_in_games(player);
        Self { player, settings: Vec::new(), changes: Vec::new(), speed_factor: 1.0, name, limit }
    }

    /// With these settings on top, and named for them.
    pub fn changed(mut self, settings: Vec<Setting>, changes: Vec<usize>) -> Self {
        if !settings.is_empty() {
            self.name += &format!(",{}", Setting::list(&settings));
        }
        Self { settings, changes, ..self }
    }

    /// The nodes a second that it is charged at.
    pub fn nps(&self, charges: &Charges) -> f64 {
        let own = charged_nps(charges, self.player);
        let factor: f64 = self.changes.iter().map(|&change| charged_nps(charges, change) / own).product();
        own * (factor * self.speed_factor).min(MOST_SPEEDUP)
    }

    pub fn allowance(&self, plan: &Plan, charges: &Charges) -> Allowance {
        let nps = self.nps(charges);
        let bought = |nodes: u64| Limit::nodes(((nodes as f64 * nps / charged_nps(charges, 0)).round() as u64).max(1));
        Allowance {
            limit: self.limit.time_of_nodes.map_or(self.limit, bought),
            virtual_nps: NonZeroU64::new((nps as u64).max(1)).filter(|_| plan.virtual_clock && self.limit.is_timed()),
        }
    }
}

impl ScheduledPair {
    /// For each credit, how much faster its pairing's first player is charged than its second, in doublings.
    pub fn charged_leads(&self, plan: &Plan, charges: &Charges) -> Vec<f64> {
        let lead = |credit: &Credit| {
            let pairing = &plan.pairings[credit.pairing];
            let [first, second] = match self.credits.len() {
                1 if credit.is_reversed => [1, 0].map(|side| self.sides[side].nps(charges)),
                1 => [0, 1].map(|side| self.sides[side].nps(charges)),
                _ => [pairing.first, pairing.second].map(|player| charged_nps(charges, player)),
            };
            (first / second).log2()
        };
        if charges.is_empty() { Vec::new() } else { self.credits.iter().map(lead).collect() }
    }
}

fn charged_nps(charges: &Charges, player: usize) -> f64 {
    charges.get(&player).map_or(1.0, |&nps| nps.max(1) as f64)
}
