//! Telling when forfeits, and not the play, have decided a run.

use super::estimates::Estimates;
use crate::lab::runner::{Forfeits, Standings};
use crate::lab::stats::SIGNIFICANT;

/// A finding stands only if at least this share of its evidence is left without the forfeited pairs.
const LEAST_EVIDENCE_LEFT: f64 = 0.5;

/// The error that takes the place of a verdict, if forfeits decide it.
pub fn error(standings: &Standings, estimates: &Estimates) -> Option<String> {
    let records = &standings.results.records;
    let count = |player: &usize| records[*player].forfeits.values().sum::<u64>();
    let worst = (0..records.len()).max_by_key(count).filter(|player| count(player) > 0)?;
    let culprit = match standings.broken_player() {
        Some(player) => player,
        None if !standings.is_complete() || standings.plan.shard.of > 1 => return None,
        None => (2 * count(&worst) > records[worst].games || finding_rests_on_them(standings, estimates))
            .then_some(worst)?,
    };
    let player = &standings.plan.players[culprit];
    let advice = if player.knobs.is_none() { "; its folder forfeits/ has what the engine said" } else { "" };
    Some(format!(
        "forfeits decide this run, so it has no verdict: {} forfeited {} of its {} games ({}){advice}",
        player.name,
        count(&culprit),
        records[culprit].games,
        Forfeits::text(&records[culprit].forfeits),
    ))
}

fn finding_rests_on_them(standings: &Standings, estimates: &Estimates) -> bool {
    let clean =
        Estimates::of(&standings.plan, standings.results.outcomes.iter().filter(|outcome| !outcome.has_forfeit));
    if let Some((sprt, llr)) = standings.plan.sprt.zip(standings.llr())
        && standings.is_decided()
    {
        return sprt.llr(clean.pairings[0].evidence.pentanomial) / llr < LEAST_EVIDENCE_LEFT;
    }
    estimates.pairings.iter().zip(&clean.pairings).any(|(all, clean)| {
        let is_found = all.estimate.p_value.is_some_and(|p_value| p_value < SIGNIFICANT);
        let [lead, clean_lead] = [all, clean].map(|found| found.estimate.score.unwrap_or(0.5) - 0.5);
        is_found && clean_lead / lead < LEAST_EVIDENCE_LEFT
    })
}
