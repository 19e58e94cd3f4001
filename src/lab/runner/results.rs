//! What a run's games have come to so far.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::{Credit, Fixture, Pair, Plan};
use crate::chess::Color;
use crate::lab::games::game;
use crate::lab::stats::Pentanomial;
use crate::referee::Cause;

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
    /// The first seat's, from 0 to 4.
    pub half_points: u8,
    pub has_forfeit: bool,
    /// Whether swapping the players changed no move.
    pub is_identical: bool,
}

#[derive(Clone, Default)]
pub struct PlayerRecord {
    pub games: u64,
    pub forfeits: Causes,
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

    pub fn add(&mut self, fixture: &Fixture, pair: &Pair) {
        self.pairs += 1;
        self.replays += u64::from(pair.replays);
        if self.is_repeat(fixture, pair) {
            self.repeats += 1;
            self.latest_repeats += 1;
            return;
        }
        self.latest_repeats = 0;
        for (index, seat) in fixture.seats.iter().enumerate() {
            let record = &mut self.records[seat.player];
            record.games += 2;
            for cause in forfeits_of(pair, index) {
                *record.forfeits.entry(cause).or_default() += 1;
            }
        }
        for &credit in &fixture.credits {
            self.tallies[credit.pairing].add(credit, pair);
        }
        let [as_white, as_black] = &pair.games;
        let has_forfeit = pair.games.iter().any(|game| game.ending.is_forfeit());
        self.outcomes.push(Outcome {
            round: fixture.round,
            credits: fixture.credits.clone(),
            half_points: game::half_points(&pair.games),
            has_forfeit,
            is_identical: as_white.moves == as_black.moves && !has_forfeit,
        });
    }

    /// Whether these players have played one of these games from this opening before.
    fn is_repeat(&mut self, fixture: &Fixture, pair: &Pair) -> bool {
        let Some(seen) = &mut self.seen else { return false };
        let mut is_repeat = false;
        for (number, game) in pair.games.iter().enumerate() {
            let mut hasher = DefaultHasher::new();
            (fixture.credits[0].pairing, &pair.opening, number, &game.moves).hash(&mut hasher);
            fixture.seats.each_ref().map(|seat| &seat.settings).hash(&mut hasher);
            is_repeat |= !seen.insert(hasher.finish());
        }
        is_repeat
    }
}

impl Tally {
    fn add(&mut self, credit: Credit, pair: &Pair) {
        let first_seat = usize::from(credit.is_reversed);
        self.pentanomial.record(credit.half_points(game::half_points(&pair.games)));
        self.replays += u64::from(pair.replays);
        for (number, game) in pair.games.iter().enumerate() {
            let has_white = number == first_seat;
            match if has_white { game.white_half_points } else { 2 - game.white_half_points } {
                0 => self.losses += 1,
                1 => self.draws += 1,
                _ => self.wins += 1,
            }
            self.games += 1;
            *self.endings.entry(game.ending).or_default() += 1;
        }
        for (seat, counts) in [(first_seat, &mut self.forfeits.first), (1 - first_seat, &mut self.forfeits.second)] {
            for cause in forfeits_of(pair, seat) {
                *counts.entry(cause).or_default() += 1;
            }
        }
    }
}

fn forfeits_of(pair: &Pair, seat: usize) -> impl Iterator<Item = Cause> {
    let games = pair.games.iter().enumerate();
    let forfeited = games.filter(move |(number, game)| game.offender() == Some(Color::from_white(*number == seat)));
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
