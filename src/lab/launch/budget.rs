//! Playing to a run's deadline.

use std::time::Duration;

use anyhow::Result;

use crate::lab::experiments::weighing::screen::SCREENING_SHARE;
use crate::lab::runs::arena::{self, Equipment, Watcher};
use crate::lab::runs::{Amendment, Run};
use crate::lab::system::deadline;
use crate::lab::system::pool::Pool;

/// A screen ends its first step in time for its leaders' match. Building them is no part of the budget.
pub fn play(run: &mut Run, equipment: &Equipment, pool: &Pool, watch: &mut Watcher) -> Result<()> {
    let deadline = run.standings.plan.deadline;
    if run.standings.is_screening() {
        let start = run.standings.leg.seconds_before;
        let first_deadline = deadline.map(|deadline| start + SCREENING_SHARE * (deadline - start));
        play_step(first_deadline, run, equipment, pool, watch)?;
        if run.standings.is_screening() && !pool.interrupt.is_stopped() {
            // The round that has begun is the last.
            let rounds = Some(run.standings.most_rounds().max(1));
            run.amend(Amendment { rounds, ..Amendment::of(&run.standings.plan) })?;
        }
    }
    if run.standings.is_screening() {
        play_step(deadline, run, equipment, pool, watch)?;
    }
    if let Some(leaders) = run.standings.due_leaders().filter(|_| !pool.interrupt.is_stopped()) {
        equipment.players[leaders.player].with(&leaders.settings)?.built()?;
    }
    play_step(deadline, run, equipment, pool, watch)
}

/// `deadline` is in seconds of all the run's play. The games that are under way then do not count.
fn play_step(
    deadline: Option<f64>,
    run: &mut Run,
    equipment: &Equipment,
    pool: &Pool,
    watch: &mut Watcher,
) -> Result<()> {
    if run.standings.is_over() || pool.interrupt.is_stopped() {
        return Ok(());
    }
    let Some(seconds) = deadline else { return arena::play(run, equipment, pool, watch) };
    let left = Duration::try_from_secs_f64(seconds - run.standings.seconds_spent).unwrap_or_default();
    run.start_clock();
    let played = deadline::within(Some(left), pool, |pool| arena::play(run, equipment, pool, watch));
    run.standings.take_back_pairs_in_play();
    played.and(run.stop_clock())
}
