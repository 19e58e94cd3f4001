//! Where a run stands: its results, the pairs that come next, and whether it is over.

use std::collections::VecDeque;

use anyhow::{Context, Result, ensure};

use super::{Fixture, Pair, Plan, Results, Schedule, Stage};
use crate::lab::stats::Verdict;

/// A run is given up once a player has forfeited this many games, and this share of its games.
const LEAST_FATAL_FORFEITS: u64 = 10;
const FATAL_SHARE: f64 = 0.25;
/// A run is given up after at least so many repeated pairs in a row.
const LEAST_FATAL_REPEATS: u64 = 20;

pub struct Standings {
    pub plan: Plan,
    pub results: Results,
    schedule: Box<dyn Schedule>,
    /// What is left of the present stage, in this shard.
    stage: std::iter::Peekable<Stage>,
    /// Handed out, and not yet recorded.
    in_play: VecDeque<Fixture>,
    has_stages_left: bool,
}

impl Standings {
    pub fn new(plan: Plan, schedule: Box<dyn Schedule>) -> Self {
        let nothing: Stage = Box::new(std::iter::empty());
        let results = Results::new(&plan);
        let mut standings = Self {
            plan,
            results,
            schedule,
            stage: nothing.peekable(),
            in_play: VecDeque::new(),
            has_stages_left: true,
        };
        standings.advance_stage();
        standings
    }

    /// The next pair to play. `None` at the end, and while the next stage waits for results.
    pub fn hand_out(&mut self) -> Option<Fixture> {
        let fixture = self.stage.next()?;
        self.in_play.push_back(fixture.clone());
        Some(fixture)
    }

    /// The round of the pair that is due next.
    pub fn due_round(&mut self) -> Option<u64> {
        self.in_play.front().or(self.stage.peek()).map(|fixture| fixture.round)
    }

    /// Takes the pair that is due, whether just played or read from a log, and returns its fixture.
    pub fn record(&mut self, pair: &Pair) -> Result<Fixture> {
        let fixture = self.in_play.pop_front().or_else(|| self.stage.next()).context("the run has ended before it")?;
        let (round, pairing) = (fixture.round, fixture.credits[0].pairing);
        ensure!((pair.round, pair.pairing) == (round, pairing), "round {round} of pairing {pairing} belongs here");
        self.results.add(&fixture, pair);
        self.advance_stage();
        Ok(fixture)
    }

    fn advance_stage(&mut self) {
        while self.has_stages_left && self.in_play.is_empty() && self.stage.peek().is_none() {
            let shard = self.plan.shard;
            match self.schedule.next_stage(&self.results) {
                Some(stage) => {
                    let share: Stage = Box::new(stage.filter(move |fixture| shard.holds(fixture.round)));
                    self.stage = share.peekable();
                }
                None => self.has_stages_left = false,
            }
        }
    }

    pub fn llr(&self) -> Option<f64> {
        self.plan.sprt.map(|sprt| sprt.llr(self.results.tallies[0].pentanomial))
    }

    /// A shard decides nothing: its pairs are only some of the sequence.
    pub fn verdict(&self) -> Option<Verdict> {
        let sprt = self.plan.sprt?;
        let is_whole = self.plan.shard.of == 1;
        Some(if is_whole { sprt.verdict(self.results.tallies[0].pentanomial) } else { Verdict::Undecided })
    }

    pub fn is_decided(&self) -> bool {
        matches!(self.verdict(), Some(Verdict::Pass | Verdict::Fail))
    }

    /// Whether a whole pass through the book has brought nothing new.
    pub fn only_repeats(&self) -> bool {
        let openings = self.plan.book.iter().chain(&self.plan.further_books).map(|book| book.openings).max();
        let pass = openings.unwrap_or(0).saturating_mul(self.plan.pairings.len() as u64);
        self.results.latest_repeats >= pass.max(LEAST_FATAL_REPEATS)
    }

    /// A player that forfeits so often that playing on would measure nothing else.
    pub fn broken_player(&self) -> Option<usize> {
        self.results.records.iter().position(|record| {
            let forfeits: u64 = record.forfeits.values().sum();
            forfeits >= LEAST_FATAL_FORFEITS && forfeits as f64 >= FATAL_SHARE * record.games as f64
        })
    }

    pub fn is_complete(&self) -> bool {
        !self.has_stages_left || self.is_decided() || self.only_repeats()
    }

    /// About how many pairs this shard will have played at its end.
    pub fn expected_pairs(&self) -> u64 {
        let played = self.results.pairs;
        let by_schedule = self.schedule.expected_pairs().div_ceil(self.plan.shard.of);
        // Where the trend so far reaches a bound, but no further than a test of its width usually has to go.
        let by_sprt = self.plan.sprt.zip(self.llr()).filter(|_| self.plan.shard.of == 1).map(|(sprt, llr)| {
            let by_trend = if llr == 0.0 { u64::MAX } else { (played as f64 / sprt.progress(llr).abs()) as u64 };
            by_trend.min(played.saturating_add(sprt.expected_pairs()))
        });
        by_schedule.min(by_sprt.unwrap_or(u64::MAX)).max(played)
    }
}
