//! What a study's games have shown so far, to be looked up by contrast, base and size.

use super::file::{Contrast, Goal, Question, StudyFile};
use super::tasks::State;
use crate::lab::experiments::study::{Matchup, StudyResult, StudyResults};
use crate::lab::experiments::{Trajectory, Worth};
use crate::lab::stats::{Measure, SIGNIFICANT, holm};

pub struct Answers<'a> {
    pub study: &'a StudyFile,
    pub findings: Vec<Finding<'a>>,
}

/// A result that has games.
pub struct Finding<'a> {
    pub result: &'a StudyResult,
    state: &'a State,
    corrected_p: f64,
}

impl<'a> Answers<'a> {
    pub fn new(study: &'a StudyFile, results: &'a StudyResults, states: &'a [(&Matchup, State)]) -> Self {
        let played = states.iter().filter_map(|(experiment, state)| Some((results.get(experiment)?, state)));
        let played: Vec<_> = played.filter(|(result, _)| result.games() > 0).collect();
        let p_values: Vec<f64> = played.iter().map(|(result, _)| result.estimate().p_value.unwrap_or(1.0)).collect();
        let findings = played.into_iter().zip(holm(&p_values));
        let findings = findings.map(|((result, state), corrected_p)| Finding { result, state, corrected_p }).collect();
        Self { study, findings }
    }

    pub fn find(&self, goal: Option<Goal>) -> Option<&Finding<'a>> {
        let experiment = goal?.experiment;
        self.findings.iter().find(|finding| finding.result.experiment == experiment)
    }

    pub fn at_nodes(&self, question: &Question, contrast: &Contrast, base: &str, nodes: u64) -> Option<&Finding<'a>> {
        self.find(Some(self.study.at_nodes(question, contrast, base, nodes)))
    }

    pub fn worth(&self, finding: &Finding, base: &str, nodes: u64) -> Worth {
        let doubling = self.find(self.study.doubling(base, nodes)).and_then(Finding::elo);
        let worth = Worth::new(finding.elo(), doubling, finding.result.speed);
        let corrected_p = worth.net().map_or(1.0, |net| net.p_value() * self.findings.len() as f64);
        Worth { verdict: Worth::judge(worth.net(), corrected_p, 0.0), ..worth }
    }

    /// `None` until two sizes have been played.
    pub fn trajectory(&self, question: &Question, contrast: &Contrast, base: &str) -> Option<Trajectory> {
        let point = |&nodes: &u64| Some((nodes, self.at_nodes(question, contrast, base, nodes)?.elo()?));
        let points: Vec<_> = self.study.sizes(contrast, base).iter().filter_map(point).collect();
        Trajectory::new(&contrast.label, &points, SIGNIFICANT / self.study.trends().max(1) as f64)
    }
}

impl Finding<'_> {
    pub fn elo(&self) -> Option<Measure> {
        self.result.estimate().measure()
    }

    pub fn words(&self) -> &'static str {
        match self.result.estimate().leads() {
            _ if self.corrected_p >= SIGNIFICANT => "no measurable difference",
            true => "stronger",
            false => "weaker",
        }
    }

    pub fn is_done(&self) -> bool {
        *self.state == State::Done
    }

    /// What to put after a figure that is not final.
    pub fn caution(&self) -> String {
        if self.is_done() { String::new() } else { format!(" ({})", self.state.word()) }
    }
}
