//! Where each of a study's experiments stands.

use std::path::PathBuf;

use serde::Serialize;

use super::results::StudyResults;
use super::tasks::{State, Task};
use crate::lab::analysis::speed::Speed;
use crate::lab::output::{Findings, Output, Table};
use crate::lab::stats::{Estimate, Pentanomial};

pub fn status(tasks: &[Task], results: &StudyResults) -> Output {
    let mut experiments = Vec::new();
    for task in tasks {
        let state = task.state(results);
        let result = results.get(&task.goal.experiment).unwrap_or(&task.blank);
        experiments.push(Standing {
            label: task.goal.label.clone(),
            state: state.word(),
            reason: if let State::Stale(reason) = state { Some(reason) } else { None },
            games: result.games(),
            nodes: result.experiment.limit.nodes,
            pentanomial: result.pentanomial,
            speed: result.speed,
            estimate: result.estimate().shown_at(result.look(Some(task.goal.precision))),
        });
    }
    let complete = experiments.iter().all(Standing::is_done);
    Status { complete, experiments, results_path: results.path.clone() }.to_output()
}

#[derive(Serialize)]
struct Standing {
    label: String,
    state: &'static str,
    reason: Option<String>,
    games: u64,
    nodes: Option<u64>,
    pentanomial: Pentanomial,
    speed: Option<Speed>,
    #[serde(flatten)]
    estimate: Estimate,
}

impl Standing {
    fn is_done(&self) -> bool {
        self.state == State::Done.word()
    }
}

#[derive(Serialize)]
struct Status {
    complete: bool,
    experiments: Vec<Standing>,
    #[serde(skip)]
    results_path: PathBuf,
}

impl Findings for Status {
    fn render(&self, output: &mut Output) {
        let mut table = Table::new(["Experiment", "Elo", "Games", "State"]);
        for Standing { label, state, reason, games, estimate, .. } in &self.experiments {
            let state = reason.as_ref().map_or(state.to_string(), |reason| format!("stale: {reason}"));
            table.row([label.clone(), estimate.elo_text(), games.to_string(), state]);
        }
        output.show(table);
        let done = self.experiments.iter().filter(|standing| standing.is_done()).count();
        let total = self.experiments.len();
        output.say(format!(
            "{done} of {total} experiments are done. Their counts go in {}.",
            self.results_path.display()
        ));
    }
}
