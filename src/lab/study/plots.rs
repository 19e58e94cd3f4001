//! The plots of a study's page.

use super::answers::{Answers, Finding};
use super::file::{Contrast, Question};
use crate::lab::output::charts::{self, Curve};
use crate::lab::output::svg::Canvas;
use crate::lab::stats::Estimate;

pub fn main_contrasts(answers: &Answers) -> Canvas {
    let rows = answers.study.main_contrasts().flat_map(|(question, contrast)| rows(answers, question, contrast));
    charts::forest(&rows.collect::<Vec<_>>())
}

pub fn question(answers: &Answers, question: &Question) -> Canvas {
    let rows = question.contrasts.iter().flat_map(|contrast| rows(answers, question, contrast));
    charts::forest(&rows.collect::<Vec<_>>())
}

/// The main contrasts in one base, against the size. A point has no room for a caution, so only final figures are drawn.
pub fn by_size(answers: &Answers, base: &str) -> Canvas {
    let sizes = answers.study.sizes_in(base);
    let curve = |(question, contrast): (&Question, &Contrast)| {
        let point = |&nodes: &u64| {
            answers.at_nodes(question, contrast, base, nodes).filter(|row| row.finding.is_done())?.estimate.measure()
        };
        Curve { name: contrast.label.clone(), points: sizes.iter().map(point).collect() }
    };
    let curves: Vec<Curve> = answers.study.main_contrasts().map(curve).collect();
    let ticks: Vec<String> = sizes.iter().map(u64::to_string).collect();
    charts::curves(&format!("Elo in {base}, by nodes a move"), &ticks, &curves)
}

fn rows(answers: &Answers, question: &Question, contrast: &Contrast) -> Vec<(String, Estimate)> {
    let study = answers.study;
    let mut rows = Vec::new();
    for base in &study.bases {
        let label = |finding: &Finding, how: &str| format!("{}: {base}{how}{}", contrast.label, finding.caution());
        for &nodes in study.sizes(contrast, base) {
            let size = if study.has_sizes() { format!(", {nodes} nodes") } else { String::new() };
            let row = answers.at_nodes(question, contrast, base, nodes);
            rows.extend(row.map(|row| (label(&row.finding, &size), row.estimate)));
        }
        let timed = answers.find(study.on_the_clock(question, contrast, base));
        rows.extend(timed.map(|timed| (label(timed, ", timed"), timed.estimate())));
    }
    rows
}
