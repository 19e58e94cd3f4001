//! Where a run stands: its results, the pairs that come next, and whether it is over.

use std::collections::VecDeque;

use anyhow::{Context, Result, ensure};

use super::amendment::Leg;
use super::pace::Pace;
use super::sequential::SequentialTest;
use super::{
    Amendment, Basis, Charges, Pair, Plan, Results, Schedule, ScheduledPair, Side, SpeedHistory, Speeds, Stage,
};
use crate::lab::analysis::speed::{Speed, Totals};
use crate::lab::experiments::Question;
use crate::lab::stats::{Look, Verdict};

/// A run is given up after at least so many repeated pairs in a row.
const LEAST_FATAL_REPEATS: u64 = 20;
/// While the speeds are being measured, the pairs in play may be this share of those played, besides two for each job.
const PAIRS_PER_LEAD: u64 = 8;
/// More changes of speed than this, as merged shards have, are too many for a command.
const MOST_LISTED_CHANGES: usize = 500;

pub struct Standings {
    pub plan: Plan,
    pub results: Results,
    /// By player, what a search to a fixed depth took, once that has been measured.
    pub trees: Option<Vec<Totals>>,
    /// Of play, while the run has had a deadline.
    pub seconds_spent: f64,
    /// How often it was made longer when there was a result to see. An SPRT is built for that, and counts none.
    pub extensions: u32,
    pub leg: Leg,
    make_schedule: fn(&Plan) -> Box<dyn Schedule>,
    schedule: Box<dyn Schedule>,
    /// By pairing, the round after its last pair.
    rounds_reached: Vec<u64>,
    /// The same when the schedule began. After an amendment it begins again, and those rounds are passed over.
    rounds_before: Vec<u64>,
    /// What is left of the present stage, in this shard.
    stage: std::iter::Peekable<Stage>,
    /// Handed out, and not yet recorded.
    in_play: VecDeque<ScheduledPair>,
    has_stages_left: bool,
    /// Whether every pairing has a player that keeps forfeiting.
    is_given_up: bool,
    pace: Pace,
    test: Option<SequentialTest>,
}

impl Standings {
    pub fn new(plan: Plan, make_schedule: fn(&Plan) -> Box<dyn Schedule>) -> Self {
        let mut standings = Self {
            results: Results::new(&plan),
            trees: None,
            seconds_spent: 0.0,
            extensions: 0,
            leg: Leg::default(),
            make_schedule,
            schedule: make_schedule(&plan),
            rounds_reached: vec![0; plan.pairings.len()],
            rounds_before: vec![0; plan.pairings.len()],
            stage: empty_stage(),
            in_play: VecDeque::new(),
            has_stages_left: true,
            is_given_up: false,
            pace: Pace::new(&plan),
            test: SequentialTest::of(&plan),
            plan,
        };
        standings.advance_stage();
        standings
    }

    pub fn amend(&mut self, amendment: &Amendment) -> Result<()> {
        amendment.apply(&mut self.plan)?;
        if amendment.is_extension {
            self.extensions += u32::from(self.results.pairs > self.leg.pairs_before && self.plan.sprt.is_none());
            self.leg = Leg { pairs_before: self.results.pairs, seconds_before: self.seconds_spent };
        }
        // More games may choose other leaders.
        if let Some(pairing) = self.plan.confirmation() {
            self.results.set_aside(pairing);
            self.rounds_reached[pairing] = 0;
        }
        self.schedule = (self.make_schedule)(&self.plan);
        self.rounds_before.clone_from(&self.rounds_reached);
        self.stage = empty_stage();
        self.in_play.clear();
        self.has_stages_left = true;
        self.advance_stage();
        Ok(())
    }

    /// Those that were handed out, and will not be recorded, are handed out again.
    pub fn take_back_pairs_in_play(&mut self) {
        let rest = std::mem::replace(&mut self.stage, empty_stage());
        let stage: Stage = Box::new(std::mem::take(&mut self.in_play).into_iter().chain(rest));
        self.stage = stage.peekable();
    }

    /// The next pair to play, and its speeds. `None` at the end, and while it waits for results.
    pub fn hand_out(&mut self, jobs: usize) -> Option<(ScheduledPair, Charges)> {
        if self.in_play.len() as u64 >= self.most_in_play(jobs as u64) {
            return None;
        }
        let scheduled = self.next_scheduled()?;
        self.in_play.push_back(scheduled.clone());
        let charges = self.pace.charges(&self.plan, &scheduled, &self.results);
        Some((scheduled, charges))
    }

    /// A pair that is handed out early is played with early speeds.
    fn most_in_play(&self, jobs: u64) -> u64 {
        if !self.plan.measures_speeds || !self.plan.has_charges() {
            u64::MAX
        } else if self.plan.may_play_alike(&self.results) {
            (2 * jobs).min(1 + self.results.pairs)
        } else {
            2 * jobs + self.results.pairs / PAIRS_PER_LEAD
        }
    }

    fn due(&mut self) -> Option<&ScheduledPair> {
        self.in_play.front().or(self.stage.peek())
    }

    /// The round of the pair that is due next.
    pub fn due_round(&mut self) -> Option<u64> {
        self.due().map(|scheduled| scheduled.round)
    }

    /// A screen's leaders, if their match is what is due.
    pub fn due_leaders(&mut self) -> Option<Side> {
        let confirmation = self.plan.confirmation().filter(|_| !self.is_over())?;
        self.due().filter(|due| due.credits[0].pairing == confirmation).map(|due| due.sides[0].clone())
    }

    /// Whether a match of leaders is still to follow the pair that is due.
    pub fn is_screening(&mut self) -> bool {
        self.plan.confirmation().is_some() && !self.is_over() && self.due().is_some() && self.due_leaders().is_none()
    }

    /// Whether the pair was played for nothing, since one of its players has left the run.
    pub fn has_dropped(&mut self, pair: &Pair) -> bool {
        let is_it = |due: &ScheduledPair| (due.round, due.credits[0].pairing) == (pair.round, pair.pairing);
        self.results.records.iter().any(|record| record.is_broken) && !self.due().is_some_and(is_it)
    }

    /// Takes the pair that is due, whether just played or read from a log, and returns its scheduled pair.
    pub fn record(&mut self, pair: &Pair) -> Result<ScheduledPair> {
        if self.in_play.is_empty() && !self.plan.may_play_alike(&self.results) {
            self.pace.recall(pair.round, &pair.charges);
        }
        let scheduled = self.in_play.pop_front().or_else(|| self.next_scheduled());
        let scheduled = scheduled.context("the run has ended before it")?;
        let (round, pairing) = (scheduled.round, scheduled.credits[0].pairing);
        ensure!((pair.round, pair.pairing) == (round, pairing), "round {round} of pairing {pairing} belongs here");
        self.results.add(&self.plan, &scheduled, pair);
        for credit in &scheduled.credits {
            self.rounds_reached[credit.pairing] = round.saturating_add(1);
        }
        if let Some(test) = &mut self.test {
            test.catch_up(&self.plan, &self.results);
        }
        let mut rows = self.plan.pairings.iter().filter(|pairing| pairing.is_row());
        self.is_given_up = self.results.records.iter().any(|record| record.is_broken)
            && rows.all(|pairing| self.results.broken_player(pairing).is_some());
        self.in_play.retain(|scheduled| !is_dropped(&self.plan, &self.results, scheduled));
        self.advance_stage();
        Ok(scheduled)
    }

    fn next_scheduled(&mut self) -> Option<ScheduledPair> {
        self.skip_dropped();
        self.stage.next()
    }

    fn skip_dropped(&mut self) {
        let is_skipped = |scheduled: &ScheduledPair| is_dropped(&self.plan, &self.results, scheduled);
        while !self.is_given_up && self.stage.next_if(is_skipped).is_some() {}
    }

    fn advance_stage(&mut self) {
        self.skip_dropped();
        while self.has_stages_left && self.in_play.is_empty() && self.stage.peek().is_none() {
            let shard = self.plan.shard;
            match self.schedule.next_stage(&self.results) {
                Some(stage) => {
                    let rounds_before = self.rounds_before.clone();
                    let is_due = move |scheduled: &ScheduledPair| {
                        let is_new =
                            scheduled.credits.iter().all(|credit| scheduled.round >= rounds_before[credit.pairing]);
                        is_new && shard.holds(scheduled.round)
                    };
                    let share: Stage = Box::new(stage.filter(is_due));
                    self.stage = share.peekable();
                    self.skip_dropped();
                }
                None => self.has_stages_left = false,
            }
        }
    }

    /// By player, against the first. It is empty where the run has none.
    pub fn speeds(&self) -> Vec<Speed> {
        let effort = self.results.records[0].effort;
        match self.plan.measures_speeds {
            true if effort.nodes == 0 => Vec::new(),
            true => Speeds::of(&self.plan, &self.results.outcomes).by_player(&self.plan, effort.per_second()),
            false => self.plan.speeds.clone(),
        }
    }

    /// What `--speeds` takes to play these games again, if they depend on speeds and those fit in a command.
    pub fn charged_speeds(&self) -> Option<String> {
        let mut histories: Vec<SpeedHistory> =
            self.results.records.iter().map(|record| record.charges.clone()).collect();
        for (player, history) in histories.iter_mut().enumerate() {
            history.note(0, self.plan.nps(player));
        }
        // Players that play alike have had the same nodes, but the verdict rests on their real speeds.
        if self.plan.may_play_alike(&self.results) {
            let (speeds, first) = (self.speeds(), histories[0].at(0) as f64);
            for (history, ratio) in histories.iter_mut().zip(speeds.iter().filter_map(|speed| speed.speed_ratio)) {
                history.note(self.results.pairs, ((first * ratio).round() as u64).max(1));
            }
        }
        let fits = histories.iter().map(SpeedHistory::changes).sum::<usize>() <= MOST_LISTED_CHANGES;
        let texts: Vec<String> = histories.iter().map(SpeedHistory::to_string).collect();
        (self.plan.has_charges() && fits).then(|| texts.join(","))
    }

    pub fn llr(&self) -> Option<f64> {
        self.test.as_ref().map(|test| test.llr(&self.results))
    }

    /// A shard decides nothing: its pairs are only some of the sequence.
    fn deciding_test(&self) -> Option<&SequentialTest> {
        self.test.as_ref().filter(|_| self.plan.shard.of == 1)
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.plan.sprt?;
        Some(self.deciding_test().map_or(Verdict::Undecided, |test| test.verdict(&self.results)))
    }

    /// What the SPRT goes by.
    pub fn basis(&self) -> Option<Basis> {
        self.deciding_test().map(|test| test.basis(&self.results))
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

    fn rounds_of_rows(&self) -> impl Iterator<Item = u64> {
        let is_playing = |&row: &usize| self.results.broken_player(&self.plan.pairings[row]).is_none();
        self.plan.rows().filter(is_playing).map(|row| self.rounds_reached[row])
    }

    /// The openings that every figure has had.
    pub fn fewest_rounds(&self) -> u64 {
        self.rounds_of_rows().min().unwrap_or(0)
    }

    /// The openings that any figure has had.
    pub fn most_rounds(&self) -> u64 {
        self.rounds_of_rows().max().unwrap_or(0)
    }

    pub fn has_test_ended(&self) -> bool {
        self.deciding_test().is_some_and(|test| test.is_over(&self.results))
    }

    pub fn is_out_of_time(&self) -> bool {
        self.plan.deadline.is_some_and(|deadline| self.seconds_spent >= deadline)
    }

    pub fn is_given_up(&self) -> bool {
        self.is_given_up
    }

    pub fn is_complete(&self) -> bool {
        !self.has_stages_left || self.has_test_ended() || self.is_out_of_time() || self.only_repeats()
    }

    /// A tuning run has no findings, and a study's each have an end of their own.
    pub fn look(&self) -> Look {
        let has_findings = !matches!(self.plan.question, Question::Tune(_) | Question::Study(_));
        Look { extensions: self.extensions, is_early: has_findings && !self.is_over() }
    }

    /// Whether no further game would be of use.
    pub fn is_over(&self) -> bool {
        self.is_given_up || self.is_complete()
    }

    /// About how many pairs this shard will have played at its end.
    pub fn expected_pairs(&self) -> u64 {
        let by_schedule = self.schedule.expected_pairs().div_ceil(self.plan.shard.of);
        let by_test = self.deciding_test().map_or(u64::MAX, |test| test.expected_pairs(&self.results));
        by_schedule.min(by_test).min(self.pairs_by_deadline().unwrap_or(u64::MAX)).max(self.results.pairs)
    }

    /// At the pace since the last extension.
    fn pairs_by_deadline(&self) -> Option<u64> {
        let Leg { pairs_before, seconds_before } = self.leg;
        let pace = (self.results.pairs - pairs_before) as f64 / (self.seconds_spent - seconds_before).max(1e-3);
        Some(pairs_before.saturating_add((pace * (self.plan.deadline? - seconds_before)) as u64))
    }
}

fn empty_stage() -> std::iter::Peekable<Stage> {
    let nothing: Stage = Box::new(std::iter::empty());
    nothing.peekable()
}

/// A shard plays on with a broken player, since the whole run may drop that player later than the shard would.
fn is_dropped(plan: &Plan, results: &Results, scheduled: &ScheduledPair) -> bool {
    let mut pairings = scheduled.credits.iter().map(|credit| &plan.pairings[credit.pairing]);
    plan.shard.of == 1 && pairings.any(|pairing| results.broken_player(pairing).is_some())
}
