//! The time that the loop may take, and when a round must stop playing in order to end within it.

use std::time::{Duration, Instant};

use super::recipe::Situation;

/// A round is ended early only if training and judging cost at most this many times its self-play.
const MOST_CLOSING_RATIO: f64 = 2.0;

pub struct Budget {
    end: Option<Instant>,
    /// Only the last round is cut short.
    pub has_cut_a_round: bool,
}

/// How much more to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// Until the round has so many new positions; then comes its candidate.
    Round(u64),
    /// Until the budget ends, at about so many new positions. They are too few for a candidate, and wait.
    EndOfBudget(u64),
}

impl Budget {
    pub fn new(seconds: Option<f64>) -> Self {
        Self { end: seconds.map(|seconds| Instant::now() + Duration::from_secs_f64(seconds)), has_cut_a_round: false }
    }

    pub fn seconds_left(&self) -> Option<f64> {
        self.end.map(|end| end.saturating_duration_since(Instant::now()).as_secs_f64())
    }

    pub fn is_spent(&self) -> bool {
        self.seconds_left() == Some(0.0)
    }

    pub fn extend(&mut self, time: Duration) {
        self.end = self.end.map(|end| end + time);
    }

    /// `pace` is in positions a second, and `usual` is the size of a round.
    pub fn goal(&self, situation: &Situation, usual: u64, pace: f64) -> Goal {
        match self.seconds_left() {
            Some(seconds) => goal_within(pace * seconds, situation, usual, !self.has_cut_a_round),
            None => Goal::Round(usual),
        }
    }
}

/// `room` is the time left, in positions of self-play.
fn goal_within(room: f64, now: &Situation, usual: u64, may_cut: bool) -> Goal {
    let after = |more: u64| Situation {
        new_positions: now.new_positions + more,
        positions_at_hand: now.positions_at_hand + more,
        ..*now
    };
    // Training and judging grow with the games, so each estimate of what fits refines the last.
    let mut more = room as u64;
    for _ in 0..8 {
        let fits = (room - after(more).closing_cost()).max(0.0) as u64;
        more = more.midpoint(fits);
    }
    if room <= now.closing_cost() {
        more = 0;
    }
    let last = after(more);
    let is_worth_closing = last.closing_cost() <= MOST_CLOSING_RATIO * last.new_positions as f64;
    if last.new_positions >= usual.saturating_mul(2) {
        Goal::Round(usual)
    } else if last.new_positions >= usual || (may_cut && is_worth_closing) {
        Goal::Round(last.new_positions)
    } else {
        Goal::EndOfBudget(now.new_positions + room as u64)
    }
}

#[test]
fn the_last_round_leaves_time_for_its_candidate_or_waits_for_the_next_budget() {
    const USUAL: u64 = 5_000_000;
    let fresh = Situation {
        champion_effort: Default::default(),
        effort: super::record::Effort::default(),
        positions_at_hand: 0,
        new_positions: 0,
        champion: Some(crate::eval::network::format::Shape { width: 128, has_motifs: true }),
        width: 128,
        nodes: 200,
        match_games: None,
        match_nodes: 1500,
    };
    assert_eq!(goal_within(1e9, &fresh, USUAL, true), Goal::Round(USUAL));
    for room in [1e6, 8e6] {
        let Goal::Round(positions) = goal_within(room, &fresh, USUAL, true) else { panic!("{room}") };
        let end = Situation { positions_at_hand: positions, new_positions: positions, ..fresh };
        assert!(((positions as f64 + end.closing_cost()) / room - 1.0).abs() < 0.02, "{room}: {positions}");
    }
    assert_eq!(goal_within(1e6, &fresh, USUAL, false), Goal::EndOfBudget(1_000_000));
    let huge = Situation { positions_at_hand: 1_000_000_000, ..fresh };
    assert_eq!(goal_within(1e6, &huge, USUAL, true), Goal::EndOfBudget(1_000_000));
}
