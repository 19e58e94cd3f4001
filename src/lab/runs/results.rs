//! What a run's games have come to so far.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;

use super::forfeits::{Causes, Conduct, Forfeits, LEAST_FATAL, LEAST_FATAL_WITH_CHANGES};
use super::{Credit, Pair, Pairing, Plan, ScheduledPair, SpeedHistory, Thinking};
use crate::chess::Color;
use crate::lab::games::game::{self, Effort};
use crate::lab::games::referee::Cause;
use crate::lab::stats::Pentanomial;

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
    pub conduct: Conduct,
    /// In the games that it had a part in as one of several changes.
    conduct_as_change: Conduct,
    /// Whether it has forfeited so often that playing on would measure nothing else.
    pub is_broken: bool,
    pub effort: Effort,
    /// It is kept only in a run of one pairing.
    pub thinking: Thinking,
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
    /// The games so far, as pairings and hashes. Generated openings never recur, so it is kept only with a book.
    seen: Option<HashSet<(usize, u64)>>,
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
        for (side, effort) in scheduled.sides.iter().zip(pair.efforts.unwrap_or_default()) {
            self.records[side.player].effort = self.records[side.player].effort + effort;
        }
        for (index, side) in scheduled.sides.iter().enumerate().filter(|_| plan.pairings.len() == 1) {
            self.records[side.player].thinking.add(pair, index);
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
        self.judge_conduct(plan, scheduled, pair);
    }

    /// The pairing's games so far no longer count.
    pub fn set_aside(&mut self, pairing: usize) {
        self.tallies[pairing] = Tally::default();
        self.outcomes.retain(|outcome| outcome.credits[0].pairing != pairing);
        if let Some(seen) = &mut self.seen {
            seen.retain(|&(other, _)| other != pairing);
        }
    }

    fn judge_conduct(&mut self, plan: &Plan, scheduled: &ScheduledPair, pair: &Pair) {
        let forfeits = [0, 1].map(|side| forfeits_of(pair, side).collect::<Vec<_>>());
        let may_blame_changes = plan.drops_failing_changes && plan.is_shared(scheduled.credits[0].pairing);
        let mut at_fault = Vec::new();
        for (index, side) in scheduled.sides.iter().enumerate() {
            let (own, opposed) = (&forfeits[index], &forfeits[1 - index]);
            let record = &mut self.records[side.player];
            record.conduct.add_pair(own, opposed);
            record.is_broken |=
                record.conduct.is_fatal(if may_blame_changes { LEAST_FATAL_WITH_CHANGES } else { LEAST_FATAL });
            for &change in side.changes.iter().filter(|_| may_blame_changes) {
                let conduct = &mut self.records[change].conduct_as_change;
                conduct.add_pair(own, opposed);
                at_fault.extend(conduct.is_at_fault().then_some(change));
            }
        }
        let worst = at_fault.into_iter().max_by_key(|&change| self.records[change].conduct_as_change.total());
        if let Some(change) = worst {
            self.drop_change(plan, change, scheduled.sides[0].player);
        }
    }

    /// Its forfeits have spoiled the games that it shared, so the other changes begin again without it.
    fn drop_change(&mut self, plan: &Plan, change: usize, base: usize) {
        let record = &mut self.records[change];
        record.conduct = record.conduct_as_change.clone();
        record.is_broken = true;
        self.records[base].conduct = Conduct::default();
        for record in &mut self.records {
            record.conduct_as_change = Conduct::default();
        }
        self.outcomes.retain(|outcome| !plan.is_shared(outcome.credits[0].pairing));
        for (index, pairing) in plan.pairings.iter().enumerate() {
            if plan.is_shared(index) && self.broken_player(pairing).is_none() {
                self.tallies[index] = Tally::default();
            }
        }
    }

    /// Whether these players have played one of these games from this opening before.
    fn is_repeat(&mut self, scheduled: &ScheduledPair, pair: &Pair) -> bool {
        let Some(seen) = &mut self.seen else { return false };
        let mut is_repeat = false;
        for (number, game) in pair.games.iter().enumerate() {
            let mut hasher = DefaultHasher::new();
            (&pair.opening, number, &game.moves).hash(&mut hasher);
            scheduled.sides.each_ref().map(|side| &side.settings).hash(&mut hasher);
            is_repeat |= !seen.insert((scheduled.credits[0].pairing, hasher.finish()));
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
