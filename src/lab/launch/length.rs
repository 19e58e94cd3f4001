//! How long a run goes on.

use anyhow::{Result, ensure};

use super::RunFlags;
use crate::lab::experiments::setup::{Length, Setup, Stopping};
use crate::lab::experiments::weighing::screen::SCREENING_SHARE;
use crate::lab::runs::Plan;
use crate::lab::stats::{Precision, widening};
use crate::lab::system::console::warn;

/// Where no flag fixes the games: an effect is clear once it is known to a fifth of itself.
pub const CLEAR: Precision = Precision { error: 2.0, relative: 0.2 };
/// A run that only its precision would end stops here at the latest.
const MOST_ROUNDS: u64 = 250_000;

pub fn check(length: Length, stopping: Stopping, flags: &RunFlags) -> Result<()> {
    if stopping == Stopping::InSteps {
        ensure!(
            flags.shard.is_none(),
            "each step of this run needs the games of the step before, so it cannot be sharded"
        );
    }
    let has_end = flags.games.is_some() || matches!(length, Length::Games(_));
    ensure!(flags.shard.is_none() || has_end, "shards need --games, so that they agree where to end");
    let has_own_rule = stopping == Stopping::InSteps || matches!(length, Length::UntilDecided(_));
    ensure!(!(has_own_rule && asks_precision(flags)), "a precision can end neither an SPRT nor a tuning run");
    Ok(())
}

/// Sets the plan's rounds, deadline and precisions. `rows` is how many figures share the table of findings.
pub fn settle(plan: &mut Plan, length: Length, stopping: Stopping, rows: usize, flags: &RunFlags) {
    if !matches!(length, Length::UntilPrecise) {
        set_precisions(plan, length, stopping, rows, flags);
    }
    plan.deadline = flags.budget.map(|time| time.as_secs_f64());
    let length = if flags.precision.is_some() { Length::UntilPrecise } else { length };
    plan.rounds = match (flags.games, plan.deadline, length) {
        (Some(games), ..) | (_, None, Length::Games(games)) => Some(games.div_ceil(2)),
        // The steps shrink toward the last, so their number must be known.
        (_, Some(seconds), _) if stopping == Stopping::InSteps => {
            Some(((seconds / Setup::seconds_per_round(plan).max(1e-4)) as u64).max(1))
        }
        (_, Some(_), _) | (.., Length::UntilDecided(_)) => None,
        (.., Length::UntilPrecise | Length::UntilWithin(_)) => Some(MOST_ROUNDS),
    };
    if let Some(most) = most_rounds(plan).filter(|_| stopping != Stopping::InSteps) {
        let is_asked_for = flags.games.is_some() || !matches!(length, Length::UntilWithin(_));
        if let Some(book) = plan.book.as_ref().filter(|book| is_asked_for && plan.rounds > Some(book.openings)) {
            let (openings, games) = (book.openings, 2 * most);
            warn(&format!(
                "the book has {openings} openings, so each figure gets {games} games: more would repeat them"
            ));
        }
        plan.rounds = Some(plan.rounds.unwrap_or(most).min(most));
    }
}

/// Without a real clock, a second pass through the book would only repeat the games of the first. And a screen keeps
/// part of its book for the leaders.
pub fn most_rounds(plan: &Plan) -> Option<u64> {
    let openings = plan.book.as_ref()?.openings;
    match plan.confirmation() {
        Some(_) => Some(((SCREENING_SHARE * openings as f64).ceil() as u64).min(openings - 1).max(1)),
        None => plan.is_deterministic().then_some(openings),
    }
}

fn asks_precision(flags: &RunFlags) -> bool {
    flags.precision.is_some() || flags.relative_precision.is_some()
}

/// A half-width that is asked for is that of the table, whose intervals are wider than those of single figures.
fn set_precisions(plan: &mut Plan, length: Length, stopping: Stopping, rows: usize, flags: &RunFlags) {
    let widening = widening(rows);
    let clear = match (length, stopping, flags.budget) {
        (Length::UntilWithin(error), Stopping::WhenClear, None) => Some(Precision { error: error / widening, ..CLEAR }),
        (Length::UntilWithin(error), _, None) => Some(Precision { error: error / widening, relative: 0.0 }),
        (_, Stopping::WhenClear, _) => Some(CLEAR),
        _ => None,
    };
    let is_free = flags.games.is_none() && flags.shard.is_none();
    let asked = asks_precision(flags).then(|| Precision {
        error: flags.precision.map_or(clear.unwrap_or(CLEAR).error, |error| error / widening),
        relative: flags.relative_precision.unwrap_or(0.0) / widening,
    });
    for pairing in plan.pairings.iter_mut().filter(|pairing| !pairing.confirms) {
        let usual = clear.filter(|_| is_free).map(|clear| pairing.precision.unwrap_or(clear));
        // A doubling only converts Elo to nodes, so it needs a share of itself whatever the others need.
        pairing.precision = match pairing.doubles {
            Some(_) => asked.or(usual).map(|precision| Precision { relative: CLEAR.relative, ..precision }),
            None => asked.or(usual),
        };
    }
}
