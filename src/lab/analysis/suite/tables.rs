//! A suite's results, for people and for scripts.

use serde_json::{Value, json};

use super::{Attempt, Solutions, Solver};
use crate::lab::output::{Output, Table};

impl Solutions {
    pub fn to_output(&self) -> Output {
        let mut output = Output { json: self.to_json(), ..Output::default() };
        output.show(self.totals());
        if self.problems.iter().any(|problem| problem.mate_in.is_some()) {
            let count = |solver: &Solver| format!("{} {}", solver.name, self.mates_found(solver));
            let counts: Vec<_> = self.solvers.iter().map(count).collect();
            output.say(format!("Mates found, those longer than the known one included: {}.", counts.join(", ")));
        }
        let notable = self.notable_problems();
        if !notable.rows.is_empty() {
            output.show(notable);
        }
        let twin = if self.is_on_twin { ", played by the twin" } else { "" };
        output.say(format!("At {}{twin}, each search from cleared state.", self.limit));
        output
    }

    fn totals(&self) -> Table {
        let mut table = Table::new(["Player", "Solved", "Of", "Median nodes to solution"]);
        for solver in &self.solvers {
            let median = solver.median_nodes().map_or("-".into(), |nodes| nodes.to_string());
            table.row([solver.name.clone(), solver.solved().to_string(), self.problems.len().to_string(), median]);
        }
        table
    }

    fn notable_problems(&self) -> Table {
        let is_alone = self.solvers.len() == 1;
        let mut headings = vec![if is_alone { "Not solved" } else { "Players differ on" }];
        headings.extend(self.solvers.iter().map(|solver| solver.name.as_str()));
        let mut table = Table::new(headings);
        for (index, problem) in self.problems.iter().enumerate() {
            let attempts = self.attempts_at(index);
            if differ(&attempts) || (is_alone && !attempts[0].solved) {
                let mut row = vec![problem.name.clone()];
                row.extend(attempts.into_iter().map(cell));
                table.row(row);
            }
        }
        table
    }

    fn to_json(&self) -> Value {
        let mut players = Vec::new();
        for solver in &self.solvers {
            players.push(json!({
                "name": solver.name,
                "solved": solver.solved(),
                "mates_found": self.mates_found(solver),
                "total": self.problems.len(),
                "median_nodes_to_solution": solver.median_nodes(),
            }));
        }
        let mut positions = Vec::new();
        for (index, problem) in self.problems.iter().enumerate() {
            let attempts = self.attempts_at(index);
            positions.push(json!({
                "id": problem.name,
                "fen": problem.position.to_string(),
                "dm": problem.mate_in,
                "differs": differ(&attempts),
                "results": attempts,
            }));
        }
        json!({"players": players, "positions": positions})
    }

    fn mates_found(&self, solver: &Solver) -> usize {
        let attempts = self.problems.iter().zip(&solver.attempts);
        attempts
            .filter(|(problem, attempt)| attempt.mate_in.is_some_and(|moves| problem.agrees_with_mate(moves)))
            .count()
    }

    fn attempts_at(&self, problem: usize) -> Vec<&Attempt> {
        self.solvers.iter().map(|solver| &solver.attempts[problem]).collect()
    }
}

impl Solver {
    fn solved(&self) -> usize {
        self.attempts.iter().filter(|attempt| attempt.solved).count()
    }

    fn median_nodes(&self) -> Option<u64> {
        let mut nodes: Vec<u64> = self.attempts.iter().filter_map(|attempt| attempt.nodes_to_solution).collect();
        nodes.sort_unstable();
        nodes.get(nodes.len() / 2).copied()
    }
}

fn differ(attempts: &[&Attempt]) -> bool {
    attempts.iter().any(|attempt| attempt.solved != attempts[0].solved)
}

fn cell(attempt: &Attempt) -> String {
    match attempt.nodes_to_solution {
        Some(nodes) => format!("yes: {} at {nodes} nodes", attempt.answer),
        None => format!("no: {}", attempt.answer),
    }
}
