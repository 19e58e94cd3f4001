//! An audit, for people.

use serde_json::json;

use super::Audit;
use super::trial::{Example, Findings};
use crate::inspect::explain::score_text;
use crate::lab::output::{Output, Table, percent};
use crate::search::Score;

const LEGEND: &str = "\
Acts in         the calls in which the rule skipped, cut or added a move
Nodes           how many more or fewer the calls take with the rule than without it
Changes answer  the calls that then tell the main search something else: the score moves across or within the window
When it acts    the same, among the calls in which it acts
A rule that prunes errs when it changes an answer. Quiet checks add moves, so there it is the search without them that errs.";

impl Audit {
    pub fn to_output(&self) -> Output {
        let calls = self.rules[0].calls + self.rules[0].calls_too_large;
        let heading = format!(
            "{}: {calls} calls of quiescence, sampled from real searches, each repeated with a rule and without it",
            self.variant
        );
        let mut output = Output::sentence(heading, json!(self));
        let mut table =
            Table::new(["Rule", "Tested as", "In use", "Acts in", "Nodes", "Changes answer", "When it acts"]);
        for findings in &self.rules {
            table.row(row(findings));
        }
        output.show(table);
        output.say(LEGEND);
        for findings in self.rules.iter().filter(|findings| findings.calls_too_large > 0) {
            output.say(format!("{}: {} calls were too large to repeat.", findings.rule, findings.calls_too_large));
        }
        for findings in self.rules.iter().filter(|findings| !findings.examples.is_empty()) {
            output.say(format!("\n{}: the largest changes, in centipawns for the side to move", findings.rule));
            for Example { score_with, score_without, explain, .. } in &findings.examples {
                let [with, without] = [score_with, score_without].map(|&score| score_text(Score::DRAW + score));
                output.say(format!("  {with} with it, {without} without:\n    {explain}"));
            }
        }
        output
    }
}

fn row(findings: &Findings) -> [String; 7] {
    let share = |part: u64, whole: u64| percent(part as f64 / whole as f64);
    let more_nodes = findings.nodes_with as f64 / findings.nodes_without as f64 - 1.0;
    [
        findings.rule.into(),
        findings.setting.clone(),
        if findings.on { "yes" } else { "no" }.into(),
        share(findings.calls_with_fires, findings.calls),
        format!("{}{}", if more_nodes > 0.0 { "+" } else { "" }, percent(more_nodes)),
        format!("{} ({})", findings.wrong, share(findings.wrong, findings.calls)),
        share(findings.wrong, findings.calls_with_fires),
    ]
}
