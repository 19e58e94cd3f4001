//! Telling in which pairings forfeits, and not the play, have decided the result.

use super::estimates::Estimates;
use crate::lab::runs::{Forfeits, Standings};
use crate::lab::stats::SIGNIFICANT;

/// In place of a finding.
/// A finding stands only if at least this share of its evidence is left without the forfeited pairs.
pub const LEAST_EVIDENCE_LEFT: f64 = 0.5;

/// By pairing, the player whose forfeits have made it void.
pub fn culprits(standings: &Standings, estimates: &Estimates) -> Vec<Option<usize>> {
    let Standings { plan, results, .. } = standings;
    let is_final = standings.is_complete() && plan.shard.of == 1;
    let has_forfeits = results.outcomes.iter().any(|outcome| outcome.has_forfeit);
    let clean = (is_final && has_forfeits)
        .then(|| Estimates::of(plan, results.outcomes.iter().filter(|outcome| !outcome.has_forfeit)));
    let culprit = |index: usize| {
        let (pairing, tally) = (&plan.pairings[index], &results.tallies[index]);
        let [first, second] =
            [&tally.forfeits.first, &tally.forfeits.second].map(|causes| causes.values().sum::<u64>());
        let at_the_end = clean.as_ref().filter(|clean| {
            first + second > 0
                && (2 * first.max(second) > tally.games || finding_rests_on_them(standings, index, estimates, clean))
        });
        results
            .broken_player(pairing)
            .or(at_the_end.map(|_| if first >= second { pairing.first } else { pairing.second }))
    };
    (0..plan.pairings.len()).map(culprit).collect()
}

/// Such as `mine forfeited 10 of its 20 games (10 crash)`.
pub fn account(standings: &Standings, culprit: usize) -> String {
    let player = &standings.plan.players[culprit];
    let record = &standings.results.records[culprit].conduct;
    let advice = if player.knobs.is_none() { "; the run's folder forfeits/ has what the engine said" } else { "" };
    format!(
        "{} forfeited {} of its {} games ({}){advice}",
        player.name,
        record.total(),
        record.games,
        Forfeits::text(&record.forfeits),
    )
}

fn finding_rests_on_them(standings: &Standings, pairing: usize, all: &Estimates, clean: &Estimates) -> bool {
    let [all, clean] = [all, clean].map(|estimates| estimates.pairings[pairing]);
    if let Some(sprt) = standings.plan.sprt.filter(|_| standings.is_decided()) {
        return sprt.llr(clean.evidence.pentanomial) / sprt.llr(all.evidence.pentanomial) < LEAST_EVIDENCE_LEFT;
    }
    let is_found = all.estimate.p_value.is_some_and(|p_value| p_value < SIGNIFICANT);
    let [lead, clean_lead] = [all, clean].map(|found| found.estimate.score.unwrap_or(0.5) - 0.5);
    is_found && clean_lead / lead < LEAST_EVIDENCE_LEFT
}
