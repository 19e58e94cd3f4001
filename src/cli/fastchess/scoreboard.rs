//! Counting the games as they end.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::ops::Add;

use serde::{Deserialize, Serialize};

use super::Persona;
use super::contest::Contest;
use super::schedule::ScheduledGame;
use crate::chess::Color;
use crate::lab::experiments::forfeits::LEAST_EVIDENCE_LEFT;
use crate::lab::games::game::Played;
use crate::lab::games::openings::Opening;
use crate::lab::stats::{Pentanomial, Verdict};

/// From the side of a pairing's first engine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    #[serde(rename = "penta_WW")]
    two_wins: u64,
    #[serde(rename = "penta_WD")]
    win_and_draw: u64,
    #[serde(rename = "penta_WL")]
    pub win_and_loss: u64,
    #[serde(rename = "penta_DD")]
    pub two_draws: u64,
    #[serde(rename = "penta_LD")]
    loss_and_draw: u64,
    #[serde(rename = "penta_LL")]
    two_losses: u64,
}

/// One pairing's games, as a config keeps them.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Record {
    #[serde(flatten)]
    pub all: Counts,
    /// Those that repeat no earlier game, and those of them with no forfeit. fastchess saves neither.
    distinct: Option<Counts>,
    unforfeited: Option<Counts>,
}

/// A game, from the side of its pairing's first engine.
#[derive(Clone, Copy)]
struct Outcome {
    half_points: u8,
    is_repeat: bool,
    is_forfeit: bool,
}

pub struct Scoreboard<'a> {
    contest: &'a Contest,
    /// By pairing.
    records: Vec<Record>,
    /// The pairings that forfeits have made void, where a run says so.
    pub void: Vec<usize>,
    /// The first engine's games, by its colour.
    pub by_colour: [Counts; 2],
    /// The first game of a pair whose second is still to come.
    waiting: Option<Outcome>,
    seen: HashSet<u64>,
    hasher: RandomState,
}

impl Counts {
    /// One game, or the two of a pair.
    fn of(half_points: &[u8]) -> Self {
        let count = |wanted: u8| half_points.iter().filter(|&&points| points == wanted).count() as u64;
        let [losses, draws, wins] = [0, 1, 2].map(count);
        let is_pair_of = |wanted: (u64, u64, u64)| u64::from((wins, draws, losses) == wanted);
        Self {
            wins,
            losses,
            draws,
            two_wins: is_pair_of((2, 0, 0)),
            win_and_draw: is_pair_of((1, 1, 0)),
            win_and_loss: is_pair_of((1, 0, 1)),
            two_draws: is_pair_of((0, 2, 0)),
            loss_and_draw: is_pair_of((0, 1, 1)),
            two_losses: is_pair_of((0, 0, 2)),
        }
    }

    /// From the other engine's side.
    pub fn reversed(self) -> Self {
        Self {
            wins: self.losses,
            losses: self.wins,
            two_wins: self.two_losses,
            win_and_draw: self.loss_and_draw,
            loss_and_draw: self.win_and_draw,
            two_losses: self.two_wins,
            ..self
        }
    }

    pub fn games(&self) -> u64 {
        self.wins.saturating_add(self.losses).saturating_add(self.draws)
    }

    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    pub fn score(&self) -> f64 {
        self.points() / self.games() as f64
    }

    pub fn pentanomial(&self) -> Pentanomial {
        let level = self.win_and_loss.saturating_add(self.two_draws);
        Pentanomial([self.two_losses, self.loss_and_draw, level, self.win_and_draw, self.two_wins])
    }

    /// Each game as a pair with the same share of the points, so that the statistics of pairs serve for games.
    pub fn as_pairs(&self) -> Pentanomial {
        Pentanomial([self.losses, 0, self.draws, 0, self.wins])
    }
}

impl Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sum = |count: fn(&Self) -> u64| count(&self).saturating_add(count(&other));
        Self {
            wins: sum(|counts| counts.wins),
            losses: sum(|counts| counts.losses),
            draws: sum(|counts| counts.draws),
            two_wins: sum(|counts| counts.two_wins),
            win_and_draw: sum(|counts| counts.win_and_draw),
            win_and_loss: sum(|counts| counts.win_and_loss),
            two_draws: sum(|counts| counts.two_draws),
            loss_and_draw: sum(|counts| counts.loss_and_draw),
            two_losses: sum(|counts| counts.two_losses),
        }
    }
}

impl Record {
    fn distinct(&self) -> Counts {
        self.distinct.unwrap_or(self.all)
    }

    fn unforfeited(&self) -> Counts {
        self.unforfeited.unwrap_or(self.distinct())
    }

    fn add(&mut self, outcomes: &[Outcome]) {
        let counts = Counts::of(&outcomes.iter().map(|outcome| outcome.half_points).collect::<Vec<_>>());
        let unless = |is_left_out: fn(&Outcome) -> bool| {
            if outcomes.iter().any(is_left_out) { Counts::default() } else { counts }
        };
        *self = Self {
            all: self.all + counts,
            distinct: Some(self.distinct() + unless(|outcome| outcome.is_repeat)),
            unforfeited: Some(self.unforfeited() + unless(|outcome| outcome.is_repeat || outcome.is_forfeit)),
        };
    }
}

impl<'a> Scoreboard<'a> {
    /// It begins with the results that a config has brought.
    pub fn new(contest: &'a Contest) -> Self {
        let earlier = |key| contest.settings.stats.get(&key).copied().unwrap_or_default();
        Self {
            contest,
            records: keys(contest).map(earlier).collect(),
            void: Vec::new(),
            by_colour: Default::default(),
            waiting: None,
            seen: HashSet::new(),
            hasher: RandomState::new(),
        }
    }

    /// Returns whether the counts have changed. They wait for the second game of a pair.
    pub fn add(&mut self, game: &ScheduledGame, opening: &Opening, played: &Played) -> bool {
        let colour = Color::from_white(game.players[0] == self.contest.schedule.pairings[game.pairing][0]);
        let half_points = if colour == Color::White { played.white_half_points } else { 2 - played.white_half_points };
        self.by_colour[colour] = self.by_colour[colour] + Counts::of(&[half_points]);
        let hash = self.hasher.hash_one((game.players, opening.position().key(), &played.moves));
        let outcome =
            Outcome { half_points, is_repeat: !self.seen.insert(hash), is_forfeit: played.ending.is_forfeit() };
        if self.contest.counts_pairs() && game.number % 2 == 1 {
            self.waiting = Some(outcome);
            return false;
        }
        self.records[game.pairing].add(&Vec::from_iter(self.waiting.take().into_iter().chain([outcome])));
        true
    }

    pub fn games(&self) -> u64 {
        self.records.iter().fold(0, |games, record| record.all.games().saturating_add(games))
    }

    pub fn repeats(&self) -> u64 {
        self.records.iter().map(|record| record.all.games().saturating_sub(record.distinct().games())).sum()
    }

    /// Under its own name the lab leaves repeats out. The other tools' scripts need every game counted.
    pub fn counts(&self, pairing: usize) -> Counts {
        let record = &self.records[pairing];
        if self.contest.persona == Persona::Lab { record.distinct() } else { record.all }
    }

    /// Each engine with its games against all the others, best first.
    pub fn ranking(&self) -> Vec<(usize, Counts)> {
        let mut totals: Vec<_> = (0..self.contest.players.len()).map(|player| (player, Counts::default())).collect();
        for (pairing, &[first, second]) in self.contest.schedule.pairings.iter().enumerate() {
            if !self.void.contains(&pairing) {
                totals[first].1 = totals[first].1 + self.counts(pairing);
                totals[second].1 = totals[second].1 + self.counts(pairing).reversed();
            }
        }
        // One without games has no score, and comes last.
        let merit = |counts: &Counts| counts.score().max(-1.0);
        totals.sort_by(|one, other| merit(&other.1).total_cmp(&merit(&one.1)));
        totals
    }

    /// A repeated game is no evidence.
    pub fn llr(&self) -> Option<f64> {
        Some(self.contest.test?.llr(&self.records[0].distinct(), self.contest.counts_pairs()))
    }

    /// The hypothesis that the SPRT has reached.
    pub fn reached(&self) -> Option<&'static str> {
        match self.contest.test?.sprt.verdict(self.llr()?) {
            Verdict::Pass => Some("H1"),
            Verdict::Fail => Some("H0"),
            Verdict::Undecided => None,
        }
    }

    /// The same, unless it rests on forfeits.
    pub fn accepted(&self) -> Option<&'static str> {
        let hypothesis = self.reached()?;
        let clean = self.contest.test?.llr(&self.records[0].unforfeited(), self.contest.counts_pairs());
        (clean / self.llr()? >= LEAST_EVIDENCE_LEFT && self.void.is_empty()).then_some(hypothesis)
    }

    pub fn stats(&self) -> BTreeMap<String, Record> {
        keys(self.contest).zip(self.records.iter().copied()).collect()
    }
}

/// By pairing.
fn keys(contest: &Contest) -> impl Iterator<Item = String> {
    contest.schedule.pairings.iter().map(|&pairing| contest.names(pairing).join(" vs "))
}
