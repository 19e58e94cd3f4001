//! The questions that games answer. Each says which games it needs, and what they show.
//!
//! All but `tune` are played by the schedule in `rounds`, to which `screen` adds a match. They read their figures from `estimates`.

pub mod duel;
pub mod estimates;
mod fixed_design;
pub mod forfeits;
mod rounds;
pub mod setup;
#[cfg(test)]
mod simulation;
pub mod spsa;
mod summary;
pub mod tournament;
pub mod tune;
pub mod weighing;

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use self::estimates::Estimates;
pub use self::fixed_design::share_builds;
use self::rounds::Rounds;
use self::spsa::Spsa;
pub use self::summary::summarize;
use self::weighing::screen::Screen;
use self::weighing::{ablate, compare, scale, screen, sweep};
use crate::lab::output::{Findings, Output};
use crate::lab::players::Identity;
use crate::lab::runs::{Plan, Schedule, Standings};
use crate::lab::study::StudyRun;
use crate::lab::system::console::warn_once_each;
use crate::lab::system::files::Lock;

/// What the games are meant to answer, with what its findings need beside them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Question {
    Match,
    Ablate(ablate::Ablation),
    Sweep(sweep::Sweep),
    Screen,
    Scale,
    Compare(compare::Comparison),
    Tournament,
    Tune(tune::Tuning),
    Study(StudyRun),
}

impl Question {
    /// Whether the plan has what the findings rely on, since a log may have been edited.
    pub fn fits(&self, plan: &Plan) -> bool {
        match self {
            Self::Match => plan.pairings.len() == 1,
            Self::Sweep(sweep) => sweep.is_whole(),
            Self::Tune(tuning) => tuning.fits(plan),
            Self::Study(study) => study.starts.len() == plan.pairings.len(),
            Self::Tournament => plan.pairings.iter().all(|pairing| pairing.first != pairing.second),
            Self::Ablate(_) | Self::Compare(_) | Self::Screen | Self::Scale => true,
        }
    }

    /// The command that asks it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Match => "match",
            Self::Ablate(_) => "ablate",
            Self::Sweep(_) => "sweep",
            Self::Screen => "screen",
            Self::Scale => "scale",
            Self::Compare(_) => "compare",
            Self::Tournament => "tournament",
            Self::Tune(_) => "tune",
            Self::Study(_) => "study",
        }
    }

    /// The sole right to write what the question keeps beside its run, if others may want it too.
    pub fn claim(&self) -> Result<Option<Lock>> {
        match self {
            Self::Study(study) => study.claim().map(Some),
            _ => Ok(None),
        }
    }

    /// Brings up to date what the question keeps beside its run: a tuned file, or a study's results.
    pub fn save(&self, standings: &Standings, folder: &Path) -> Result<()> {
        match self {
            Self::Tune(tuning) => tuning.save(standings, folder),
            Self::Study(study) => study.save(standings),
            _ => Ok(()),
        }
    }

    /// The depth at which the players' trees are still to be measured. That waits for the games, so that they start at once.
    pub fn lacking_tree_depth(&self, standings: &Standings) -> Option<u32> {
        match self {
            Self::Compare(comparison) if standings.is_complete() => comparison.lacking_tree_depth(standings),
            _ => None,
        }
    }

    fn findings(&self, standings: &Standings, estimates: &Estimates) -> Output {
        match self {
            Self::Match => duel::findings(standings, estimates).to_output(),
            Self::Ablate(ablation) => ablation.findings(standings, estimates).to_output(),
            Self::Sweep(sweep) => sweep.findings(standings, estimates).to_output(),
            Self::Screen => screen::findings(standings, estimates).to_output(),
            Self::Scale => scale::findings(standings, estimates).to_output(),
            Self::Compare(comparison) => comparison.findings(standings, estimates).to_output(),
            Self::Tournament => tournament::findings(standings, estimates).to_output(),
            Self::Tune(tuning) => tuning.findings(standings).to_output(),
            Self::Study(study) => study.findings(standings, estimates).to_output(),
        }
    }
}

/// The standings of a run that has no games yet.
pub fn begin(plan: Plan) -> Standings {
    warn_once_each(plan.players.iter().flat_map(Identity::retired_knobs));
    Standings::new(plan, schedule)
}

fn schedule(plan: &Plan) -> Box<dyn Schedule> {
    match &plan.question {
        Question::Tune(tuning) => Box::new(Spsa::new(plan.clone(), tuning.parameters.clone())),
        Question::Screen => Box::new(Screen::new(plan.clone())),
        _ => Box::new(Rounds::new(plan.clone())),
    }
}
