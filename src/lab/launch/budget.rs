//! Playing to a run's deadline.

use std::time::Duration;

use anyhow::Result;

use crate::lab::experiments::weighing::screen::SCREENING_SHARE;
use crate::lab::players::Player;
use crate::lab::runs::arena::{self, Equipment, Watcher};
use crate::lab::runs::{Amendment, Run};
use crate::lab::system::deadline;
use crate::lab::system::pool::Pool;

/// A screen ends its first step in time for its leaders' match.
pub fn play(run: &mut Run, equipment: &Equipment, pool: &Pool, watch: &mut Watcher) -> Result<()> {
    let Some(deadline) = run.standings.plan.deadline else { return arena::play(run, equipment, pool, watch) };
    if run.standings.is_screening() {
        let start = run.standings.leg.seconds_before;
        play_until(start + SCREENING_SHARE * (deadline - start), run, equipment, pool, watch)?;
        if run.standings.is_screening() && !pool.interrupt.is_stopped() {
            let rounds = Some(run.standings.most_rounds().max(1));
            run.amend(Amendment { rounds, ..Amendment::of(&run.standings.plan) })?;
        }
    }
    // The leaders may need a build, which is no part of the budget. If it fails, their games will say so.
    if let Some(leaders) = run.standings.due_side().filter(|_| !pool.interrupt.is_stopped()) {
        let _ = equipment.players[leaders.player].with(&leaders.settings).and_then(Player::built);
    }
    play_until(deadline, run, equipment, pool, watch)
}

/// `seconds` are of all the run's play. The games that are under way then do not count.
fn play_until(seconds: f64, run: &mut Run, equipment: &Equipment, pool: &Pool, watch: &mut Watcher) -> Result<()> {
    if run.standings.is_over() || pool.interrupt.is_stopped() {
        return Ok(());
    }
    let left = Duration::try_from_secs_f64(seconds - run.standings.seconds_spent).unwrap_or_default();
    run.start_clock();
    let played = deadline::within(Some(left), pool, |pool| arena::play(run, equipment, pool, watch));
    run.standings.take_back_pairs_in_play();
    played.and(run.stop_clock())
}
