//! Sharing a clock among the moves of a game.

use std::time::Duration;

use super::{Clock, Limits};
use crate::knobs::TimeKnobs;

/// The moves whose overhead a clock keeps.
const DELAYED_MOVES: u32 = 5;
/// Nothing delays a virtual clock. It keeps only what a search may run past its deadline, until the next poll.
const VIRTUAL_OVERHEAD: Duration = Duration::from_millis(10);

/// The time for one move: the soft limit, and the hard one.
#[derive(Clone, Copy)]
pub struct Allotment {
    pub target: Duration,
    pub deadline: Duration,
}

/// What may be shared among moves. A busy machine delays several moves running, so the clock keeps the overhead of
/// each. Once it is that low, moves are quick enough for an increment to fill it again.
pub fn available(clock: Clock, limits: &Limits) -> Duration {
    if limits.virtual_nps.is_some() {
        return clock.remaining.saturating_sub(limits.overhead.min(VIRTUAL_OVERHEAD));
    }
    let moves = clock.moves_to_go.filter(|&moves| moves > 0).map_or(DELAYED_MOVES, |moves| moves.min(DELAYED_MOVES));
    let in_haste = clock.remaining.saturating_sub(limits.overhead) / 32;
    clock.remaining.saturating_sub(limits.overhead.saturating_mul(moves)).max(in_haste)
}

pub fn allot(clock: Clock, available: Duration, fullmove: u16, knobs: &TimeKnobs) -> Allotment {
    let horizon = knobs.horizon as u32;
    let moves = clock
        .moves_to_go
        .filter(|&moves| moves > 0)
        .map_or(horizon + early_moves(fullmove, knobs), |moves| moves.min(2 * horizon));
    let share = (available / moves).saturating_add(clock.increment / 100 * knobs.increment_share as u32);
    let most = available / 4 * 3;
    if !knobs.management {
        return Allotment { target: share.min(most), deadline: share.min(most) };
    }
    // An iteration that starts before the target runs well past it.
    let target = (share / 60).saturating_mul(knobs.soft_limit as u32);
    let deadline = (share / 100).saturating_mul(knobs.hard_limit as u32);
    Allotment { target: target.min(most), deadline: deadline.min(most) }
}

/// What the move number adds to the horizon: more of the game is still to come early in it.
fn early_moves(fullmove: u16, knobs: &TimeKnobs) -> u32 {
    if knobs.by_move_number { (f64::from(knobs.early_moves) * 0.933_f64.powi(fullmove.into())) as u32 } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_game_on_an_increment_outlasts_three_moves_running_that_each_come_forty_milliseconds_late() {
        let ms = Duration::from_millis;
        let limits = Limits { overhead: crate::engine::DEFAULT_OVERHEAD, ..Limits::default() };
        let mut clock = Clock { remaining: ms(1000), increment: ms(10), moves_to_go: None };
        for number in 0..400 {
            let deadline = allot(clock, available(clock, &limits), 1, &crate::Variant::DEFAULT.knobs.time).deadline;
            let spent = deadline + if number % 50 >= 47 { ms(40) } else { ms(1) };
            assert!(spent < clock.remaining, "move {number}");
            clock.remaining = clock.remaining - spent + clock.increment;
        }
    }

    #[test]
    fn the_share_grows_with_the_move_number_unless_the_moves_to_go_are_known() {
        let target = |by_move_number, fullmove, moves_to_go| {
            let knobs = TimeKnobs { by_move_number, ..crate::knobs::Knobs::BASE.time };
            let remaining = Duration::from_secs(60);
            allot(Clock { remaining, moves_to_go, ..Clock::default() }, remaining, fullmove, &knobs).target
        };
        assert!([1, 10, 30].map(|fullmove| target(true, fullmove, None)).is_sorted_by(|a, b| a < b));
        assert_eq!(target(true, 100, None), target(false, 1, None));
        assert_eq!(target(true, 1, Some(40)), target(false, 1, Some(40)));
    }

    #[test]
    fn the_overhead_is_never_allotted() {
        let ms = Duration::from_millis;
        let limits = Limits { overhead: ms(100), ..Limits::default() };
        for management in [false, true] {
            let knobs = TimeKnobs { management, ..crate::knobs::Knobs::BASE.time };
            for (remaining, increment, moves_to_go) in
                [(0, 0, None), (90, 60_000, None), (1000, 0, Some(1)), (150, 10, Some(0))]
            {
                let clock = Clock { remaining: ms(remaining), increment: ms(increment), moves_to_go };
                let Allotment { target, deadline } = allot(clock, available(clock, &limits), 1, &knobs);
                assert!(target <= deadline && deadline <= ms(remaining).saturating_sub(ms(100)), "{clock:?}");
            }
        }
    }
}
