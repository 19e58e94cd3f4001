//! What a study's games have shown so far, to be looked up by contrast, base and size.

use std::collections::BTreeSet;

use super::file::{Contrast, Goal, Question, StudyFile};
use super::results::{StudyResult, StudyResults};
use super::tasks::{State, Task};
use crate::lab::experiments::weighing::{Payoff, Trajectory, Worth};
use crate::lab::stats::{Correction, Estimate, Look, Measure};

pub struct Answers<'a> {
    pub study: &'a StudyFile,
    pub findings: Vec<Finding<'a>>,
    rows: Vec<Row<'a>>,
}

/// A result that has games.
#[derive(Clone)]
pub struct Finding<'a> {
    pub result: &'a StudyResult,
    pub look: Look,
    state: State,
}

/// A contrast in one base at one size, with intervals that are widened for the rows of its question's table.
pub struct Row<'a> {
    pub finding: Finding<'a>,
    question: &'a str,
    base: &'a str,
    pub estimate: Estimate,
    is_found: bool,
    pub worth: Worth,
    pub verdict: Payoff,
}

impl<'a> Answers<'a> {
    pub fn new(study: &'a StudyFile, tasks: &[Task], results: &'a StudyResults) -> Self {
        let finding = |task: &Task| {
            let result = results.get(&task.goal.experiment).filter(|result| result.games() > 0)?;
            Some(Finding { result, look: result.look(Some(task.goal.precision)), state: task.state(results) })
        };
        let findings = tasks.iter().filter_map(finding).collect();
        let mut answers = Self { study, findings, rows: Vec::new() };
        answers.rows = study.questions.iter().flat_map(|question| answers.table(question)).collect();
        answers
    }

    fn table(&self, question: &'a Question) -> Vec<Row<'a>> {
        let mut rows = Vec::new();
        for base in &self.study.bases {
            for contrast in &question.contrasts {
                let sizes = self.study.sizes(contrast, base).iter();
                rows.extend(sizes.filter_map(|&nodes| self.plain_row(question, contrast, base, nodes)));
            }
        }
        let at_equal_nodes = Correction::of(rows.iter_mut().map(|row| &mut row.estimate));
        let after_cost = Correction::new(&rows.iter().map(|row| row.worth.p_value()).collect::<Vec<_>>());
        for (place, row) in rows.iter_mut().enumerate() {
            row.is_found = at_equal_nodes.is_found(place);
            row.verdict = row.worth.judge(&after_cost, place, None);
        }
        rows
    }

    fn plain_row(&self, question: &'a Question, contrast: &Contrast, base: &'a str, nodes: u64) -> Option<Row<'a>> {
        let finding = self.find(Some(self.study.at_nodes(question, contrast, base, nodes)))?;
        let doubling = self.find(self.study.doubling(base, nodes)).and_then(Finding::elo);
        let worth = Worth::new(finding.elo(), doubling, finding.result.speed);
        Some(Row {
            finding: finding.clone(),
            question: &question.name,
            base,
            estimate: finding.estimate(),
            is_found: false,
            worth,
            verdict: Payoff::default(),
        })
    }

    pub fn find(&self, goal: Option<Goal>) -> Option<&Finding<'a>> {
        let experiment = goal?.experiment;
        self.findings.iter().find(|finding| finding.result.experiment == experiment)
    }

    pub fn at_nodes(&self, question: &Question, contrast: &Contrast, base: &str, nodes: u64) -> Option<&Row<'a>> {
        let experiment = self.study.at_nodes(question, contrast, base, nodes).experiment;
        self.rows.iter().find(|row| row.question == question.name && row.finding.result.experiment == experiment)
    }

    /// A sentence for each. One whose other change has been played afresh no longer holds.
    pub fn interactions(&self) -> Vec<String> {
        let mut sentences = BTreeSet::new();
        for row in &self.rows {
            for interaction in &row.finding.result.interactions {
                let holders = || self.findings.iter().filter(|other| other.result.interactions.contains(interaction));
                if holders().count() > 1 {
                    let caution = holders().map(Finding::caution).max().unwrap_or_default();
                    sentences.insert(format!("In {}{caution}, {}", row.base, interaction.sentence()));
                }
            }
        }
        sentences.into_iter().collect()
    }

    /// `None` until two sizes have been played.
    pub fn trajectory(&self, question: &Question, contrast: &Contrast, base: &str) -> Option<Trajectory> {
        let point = |&nodes: &u64| Some((nodes, self.at_nodes(question, contrast, base, nodes)?.finding.elo()?));
        let points: Vec<_> = self.study.sizes(contrast, base).iter().filter_map(point).collect();
        Trajectory::new(&contrast.label, &points, self.study.trends())
    }
}

impl Row<'_> {
    pub fn words(&self) -> &'static str {
        match self.estimate.leads() {
            _ if !self.is_found => "no measurable difference",
            true => "stronger",
            false => "weaker",
        }
    }
}

impl Finding<'_> {
    pub fn estimate(&self) -> Estimate {
        self.result.estimate().shown_at(self.look)
    }

    pub fn elo(&self) -> Option<Measure> {
        self.estimate().measure()
    }

    pub fn is_done(&self) -> bool {
        self.state == State::Done
    }

    /// What to put after a figure that is not final.
    pub fn caution(&self) -> String {
        if self.is_done() { String::new() } else { format!(" ({})", self.state.word()) }
    }
}
