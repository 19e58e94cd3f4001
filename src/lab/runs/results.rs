//! What a run's games have come to so far.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::{Credit, Pair, Pairing, Plan, ScheduledPair, SpeedHistory};
use crate::chess::Color;
use crate::lab::games::game::{self, Effort};
use crate::lab::games::referee::Cause;
use crate::lab::stats::Pentanomial;

/// A player leaves the run once it has forfeited this many games, and this share of its games.
const LEAST_FATAL_FORFEITS: u64 = 10;
const FATAL_SHARE: f64 = 0.25;

pub type Causes = BTreeMap<Cause, u64>;

/// A pairing's forfeits, by the player that made them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Forfeits {
    pub first: Causes,
    pub second: Causes,
}

/// One pairing's games, from the first player's side.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Tally {
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub pentanomial: Pentanomial,
    pub endings: Causes,
    pub forfeits: Forfeits,
    /// Pairs that were played again because the machine stalled.
    pub replays: u64,
}

/// A pair that counts.
pub struct Outcome {
    pub round: u64,
    pub credits: Vec<Credit>,
    /// The first side's, from 0 to 4.
    pub half_points: u8,
    pub has_forfeit: bool,
    /// Whether swapping the players changed no move.
    pub is_identical: bool,
    pub timing: Option<Timing>,
    /// By credit, the lead in speed that its first player was charged at, in doublings. It is empty at equal nodes.
    pub charged: Vec<f64>,
}

/// What a pair shows of its two speeds.
#[derive(Clone, Copy)]
pub struct Timing {
    /// The first side's lead.
    pub doublings: f64,
    pub batch: u64,
}

#[derive(Clone, Default)]
pub struct PlayerRecord {
    pub games: u64,
    pub forfeits: Causes,
    /// Whether it has forfeited so often that playing on would measure nothing else.
    pub is_broken: bool,
    pub effort: Effort,
    /// The speeds that it was charged at.
    pub charges: SpeedHistory,
}

#[derive(Default)]
pub struct Results {
    /// By pairing.
    pub tallies: Vec<Tally>,
    /// By player.
    pub records: Vec<PlayerRecord>,
    pub outcomes: Vec<Outcome>,
    /// All that were played, the repeats among them.
    pub pairs: u64,
    /// Pairs that do not count, because they repeat a game; and how many of them have come in a row.
    pub repeats: u64,
    pub latest_repeats: u64,
    pub replays: u64,
    has_differing_pair: bool,
    /// Hashes of the games so far. Generated openings never recur, so it is kept only with a book.
    seen: Option<HashSet<u64>>,
}

impl Results {
    pub fn new(plan: &Plan) -> Self {
        Self {
            tallies: vec![Tally::default(); plan.pairings.len()],
            records: vec![PlayerRecord::default(); plan.players.len()],
            seen: (plan.book.is_some() || !plan.further_books.is_empty()).then(HashSet::new),
            ..Self::default()
        }
    }

    pub fn are_all_identical(&self) -> bool {
        !self.has_differing_pair
    }

    pub fn broken_player(&self, pairing: &Pairing) -> Option<usize> {
        [pairing.first, pairing.second].into_iter().find(|&player| self.records[player].is_broken)
    }

    pub fn add(&mut self, plan: &Plan, scheduled: &ScheduledPair, pair: &Pair) {
        self.pairs += 1;
        for (&player, &nps) in &pair.charges {
            if let Some(record) = self.records.get_mut(player) {
                record.charges.note(pair.round, nps);
            }
        }
        self.replays += u64::from(pair.replays);
        if self.is_repeat(scheduled, pair) {
            self.repeats += 1;
            self.latest_repeats += 1;
            return;
        }
        self.latest_repeats = 0;
        for (index, side) in scheduled.sides.iter().enumerate() {
            let record = &mut self.records[side.player];
            record.games += 2;
            for cause in forfeits_of(pair, index) {
                *record.forfeits.entry(cause).or_default() += 1;
            }
            let forfeits: u64 = record.forfeits.values().sum();
            record.is_broken |=
                forfeits >= LEAST_FATAL_FORFEITS && forfeits as f64 >= FATAL_SHARE * record.games as f64;
            record.effort = record.effort + pair.efforts.unwrap_or_default()[index];
        }
        for &credit in &scheduled.credits {
            self.tallies[credit.pairing].add(credit, pair);
        }
        let [as_white, as_black] = &pair.games;
        let has_forfeit = pair.games.iter().any(|game| game.ending.is_forfeit());
        let is_identical = as_white.moves == as_black.moves && !has_forfeit;
        self.has_differing_pair |= !is_identical;
        let doublings = pair.efforts.map(|[first, second]| (first.per_second() / second.per_second()).log2());
        let timing = |doublings| Timing { doublings, batch: scheduled.batch };
        self.outcomes.push(Outcome {
            round: scheduled.round,
            credits: scheduled.credits.clone(),
            half_points: game::half_points(&pair.games),
            has_forfeit,
            is_identical,
            timing: doublings.filter(|doublings| doublings.is_finite()).map(timing),
            charged: scheduled.charged_leads(plan, &pair.charges),
        });
    }

    /// Whether these players have played one of these games from this opening before.
    fn is_repeat(&mut self, scheduled: &ScheduledPair, pair: &Pair) -> bool {
        let Some(seen) = &mut self.seen else { return false };
        let mut is_repeat = false;
        for (number, game) in pair.games.iter().enumerate() {
            let mut hasher = DefaultHasher::new();
            (scheduled.credits[0].pairing, &pair.opening, number, &game.moves).hash(&mut hasher);
            scheduled.sides.each_ref().map(|side| &side.settings).hash(&mut hasher);
            is_repeat |= !seen.insert(hasher.finish());
        }
        is_repeat
    }
}

impl Tally {
    fn add(&mut self, credit: Credit, pair: &Pair) {
        let first_side = usize::from(credit.is_reversed);
        self.pentanomial.record(credit.half_points(game::half_points(&pair.games)));
        self.replays += u64::from(pair.replays);
        for (number, game) in pair.games.iter().enumerate() {
            let has_white = number == first_side;
            match if has_white { game.white_half_points } else { 2 - game.white_half_points } {
                0 => self.losses += 1,
                1 => self.draws += 1,
                _ => self.wins += 1,
            }
            self.games += 1;
            *self.endings.entry(game.ending).or_default() += 1;
        }
        for (side, counts) in [(first_side, &mut self.forfeits.first), (1 - first_side, &mut self.forfeits.second)] {
            for cause in forfeits_of(pair, side) {
                *counts.entry(cause).or_default() += 1;
            }
        }
    }
}

fn forfeits_of(pair: &Pair, side: usize) -> impl Iterator<Item = Cause> {
    let games = pair.games.iter().enumerate();
    let forfeited = games.filter(move |(number, game)| game.offender() == Some(Color::from_white(*number == side)));
    forfeited.map(|(_, game)| game.ending)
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
