//! Giving a run more games, or more time.

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::length::{CLEAR, most_rounds};
use crate::lab::experiments::Question;
use crate::lab::experiments::weighing::screen::SCREENING_SHARE;
use crate::lab::runs::{Amendment, Standings};
use crate::lab::system::console::{roughly, warn};

#[derive(Clone, Copy)]
pub enum More {
    /// For each figure, those so far among them.
    Games(u64),
    Time(Duration),
}

/// `None` if the run is that long already, or still has games of its own to spend the time on.
pub fn amendment(standings: &Standings, more: More) -> Result<Option<Amendment>> {
    let plan = &standings.plan;
    let mut amendment = Amendment { is_extension: true, ..Amendment::of(plan) };
    let most_rounds = most_rounds(plan);
    match more {
        More::Time(_) if !standings.is_over() => return Ok(None),
        More::Time(time) => {
            let least = seconds_to_replace_leaders(standings);
            ensure!(
                time.as_secs_f64() >= least / 2.0,
                "a screen's leaders play a new match, which so little time would leave weaker than the last; give about {}",
                roughly(least)
            );
            // Unless time ran out, each figure has had the games that its precision asked for.
            for precision in amendment.precisions.iter_mut().flatten().filter(|_| !standings.is_out_of_time()) {
                precision.error = (precision.error / 2.0).min(CLEAR.error);
            }
            amendment.rounds = most_rounds;
            amendment.deadline = Some(standings.seconds_spent + time.as_secs_f64());
        }
        More::Games(games) => {
            let rounds = games.div_ceil(2).min(most_rounds.unwrap_or(u64::MAX));
            amendment = Amendment { rounds: Some(rounds), deadline: None, ..amendment };
            amendment.precisions.fill(None);
            let is_as_planned = Amendment { is_extension: true, ..Amendment::of(plan) } == amendment;
            let lacks_openings = rounds < games.div_ceil(2);
            if is_as_planned && !(lacks_openings && standings.is_over()) {
                return Ok(None);
            }
            if lacks_openings {
                warn(&format!("the book has openings for {} games a figure: more would repeat them", 2 * rounds));
            }
            let played = 2 * standings.fewest_rounds();
            ensure!(games > played, "the run has {played} games already, and --games is the new total");
        }
    }
    check_extensible(standings)?;
    Ok(Some(amendment))
}

/// What an extended screen needs for its leaders' new match to be as long as their last. Other runs need nothing.
pub fn seconds_to_replace_leaders(standings: &Standings) -> f64 {
    let of_leaders =
        |index: usize| standings.results.tallies[index].pentanomial.pairs() * standings.plan.pairings[index].seconds;
    let estimate = standings.plan.confirmation().map_or(0.0, of_leaders) / (1.0 - SCREENING_SHARE);
    estimate.min(standings.plan.deadline.unwrap_or(estimate))
}

pub fn check_extensible(standings: &Standings) -> Result<()> {
    let plan = &standings.plan;
    match plan.question {
        Question::Tune(_) => bail!("a tuning run's steps shrink toward its end, so tune again from its values"),
        Question::Study(_) => bail!("a study's file says how far to play; run `study` again"),
        _ => {}
    }
    ensure!(plan.shard.of == 1, "a shard cannot be extended; `merge` the shards, and extend that run");
    ensure!(!standings.is_given_up(), "forfeits have ended this run, and more games would not help");
    ensure!(!standings.has_test_ended(), "the SPRT has ended; for more games, play a match with another --seed");
    let has_openings = most_rounds(plan).is_none_or(|most| standings.fewest_rounds() < most);
    ensure!(has_openings && !standings.only_repeats(), "the book has no more openings, and games would repeat");
    Ok(())
}
