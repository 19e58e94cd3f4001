//! One run of a study: the games that its experiments still lack, added to the results beside its file.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::results::{StudyResult, StudyResults};
use crate::lab::analysis::speed::Speed;
use crate::lab::experiments::estimates::{Estimates, Interaction};
use crate::lab::experiments::weighing::render_interactions;
use crate::lab::output::{Findings, Gist, Output, Table, charts};
use crate::lab::players::{Pins, processor};
use crate::lab::runs::{Plan, Standings};
use crate::lab::stats::{Correction, Estimate};
use crate::lab::system::files::{self, Lock};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StudyRun {
    pub file: PathBuf,
    /// The nodes a move that the study was played at.
    pub sizes: Vec<u64>,
    /// The sources that its `rev=` players had.
    #[serde(default)]
    pub pins: Pins,
    /// By pairing, its result before this run.
    pub starts: Vec<StudyResult>,
    /// Whether the speeds that its games show are kept.
    #[serde(default)]
    pub keeps_speeds: bool,
    /// The pairings that lack only their speed, for which they play their first games again.
    #[serde(default)]
    pub replayed: Vec<usize>,
}

impl StudyRun {
    pub fn claim(&self) -> Result<Lock> {
        files::lock(&StudyResults::path_beside(&self.file))
    }

    /// A stored result is never replaced by one that has fewer games, or older players.
    pub fn save(&self, standings: &Standings) -> Result<()> {
        let mut stored = StudyResults::beside(&self.file)?;
        let estimates = Estimates::of(&standings.plan, &standings.results.outcomes);
        for result in self.results(standings, &estimates) {
            let progress = |result: &StudyResult| (result.games(), -speed_doubt(result.speed));
            // The games of its companions change the fit, even once it has none more of its own.
            let is_outdated =
                |known: &StudyResult| known.staleness(&result).is_none() && progress(known) <= progress(&result);
            if stored.get(&result.experiment).is_none_or(is_outdated) {
                stored.put(result);
            }
        }
        stored.save()
    }

    fn results(&self, standings: &Standings, estimates: &Estimates) -> Vec<StudyResult> {
        let mut results = self.starts.clone();
        for outcome in &standings.results.outcomes {
            for credit in outcome.credits.iter().filter(|credit| !self.replayed.contains(&credit.pairing)) {
                results[credit.pairing].rounds = outcome.round.saturating_add(1);
            }
        }
        for (pairing, result) in results.iter_mut().enumerate() {
            let (found, tally) = (&estimates.pairings[pairing], &standings.results.tallies[pairing]);
            let nps = standings.results.records[standings.plan.pairings[pairing].second].effort.per_second();
            let speed = found.speed.filter(|_| self.keeps_speeds && result.experiment.has_speed());
            let speed = speed.map(|lead| Speed::of_lead(nps * lead.value.exp2(), lead));
            if speed_doubt(speed) < speed_doubt(result.speed) {
                result.speed = speed;
                result.processors.insert(processor());
            }
            if self.replayed.contains(&pairing) {
                continue;
            }
            result.speed_error = found.evidence.speed_error;
            result.pentanomial = found.evidence.pentanomial;
            result.fitted = found.evidence.fitted;
            result.forfeits = result.forfeits.saturating_add(tally.forfeits.total());
            result.forfeit_causes.add(&tally.forfeits);
            result.replays = result.replays.saturating_add(tally.replays);
            if tally.games > 0 && result.experiment.needs_quiet_machine() {
                result.processors.insert(processor());
            }
        }
        for found in shown_interactions(&standings.plan, &results, estimates) {
            for pairing in found.pairings.into_iter().filter(|pairing| !self.replayed.contains(pairing)) {
                results[pairing].interactions.retain(|earlier| earlier.changes != found.changes);
                results[pairing].interactions.push(found.clone());
            }
        }
        results
    }

    pub fn interactions(&self, standings: &Standings, estimates: &Estimates) -> Vec<Interaction> {
        shown_interactions(&standings.plan, &self.results(standings, estimates), estimates)
    }

    pub fn findings(&self, standings: &Standings, estimates: &Estimates) -> Progress {
        let mut experiments = Vec::new();
        for (pairing, result) in standings.plan.pairings.iter().zip(self.results(standings, estimates)) {
            experiments.push(Standing {
                label: pairing.label.clone(),
                games: result.games(),
                estimate: result.estimate().shown_at(result.look(pairing.precision)),
            });
        }
        Progress { experiments, interactions: self.interactions(standings, estimates), is_over: standings.is_over() }
    }
}

/// An interaction is as unfinished as the less finished of its two experiments.
fn shown_interactions(plan: &Plan, results: &[StudyResult], estimates: &Estimates) -> Vec<Interaction> {
    let shown = |found: &Interaction| {
        let [one, other] = found.pairings.map(|pairing| results[pairing].look(plan.pairings[pairing].precision));
        found.shown_at(if one.is_early { one } else { other })
    };
    estimates.interactions.iter().filter_map(shown).collect()
}

/// Of two speeds, the one with less is kept.
fn speed_doubt(speed: Option<Speed>) -> f64 {
    speed.map_or(f64::INFINITY, |speed| speed.speed_ratio_error.unwrap_or(f64::MAX))
}

/// With the games of earlier runs.
#[derive(Serialize)]
struct Standing {
    label: String,
    games: u64,
    #[serde(flatten)]
    estimate: Estimate,
}

#[derive(Serialize)]
pub struct Progress {
    experiments: Vec<Standing>,
    interactions: Vec<Interaction>,
    #[serde(skip)]
    is_over: bool,
}

impl Progress {
    fn gist(&self) -> Gist {
        let mut estimates: Vec<Estimate> = self.experiments.iter().map(|standing| standing.estimate).collect();
        let correction = Correction::of(estimates.iter_mut());
        let found = (0..estimates.len()).filter(|&row| correction.is_found(row)).count();
        let result = match &self.experiments[..] {
            [only] => Some(format!("{} Elo", only.estimate.elo_text())),
            _ => None,
        };
        let verdict = self.is_over.then(|| format!("{found} of {} experiments show a difference", estimates.len()));
        Gist { result, verdict }
    }
}

impl Findings for Progress {
    fn render(&self, output: &mut Output) {
        let mut table = Table::new(["Experiment", "Elo", "Games"]);
        let mut forest = Vec::new();
        for Standing { label, games, estimate } in &self.experiments {
            table.row([label.clone(), estimate.elo_text(), games.to_string()]);
            forest.push((label.clone(), *estimate));
        }
        output.show(table);
        output.gist = self.gist();
        render_interactions(&self.interactions, output);
        output.plot("Elo, with 95% intervals", charts::forest(&forest));
    }
}
