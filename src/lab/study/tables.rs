//! The tables of a study's page.

use super::answers::{Answers, Finding, Row};
use super::file::{Contrast, Question, StudyFile};
use crate::lab::output::Table;
use crate::lab::stats::{Estimate, Measure};

/// A row for each contrast, in each base and at each size.
pub fn contrasts(answers: &Answers, question: &Question) -> Table {
    let study = answers.study;
    let mut table = Table::new(headings(study));
    for base in &study.bases {
        for contrast in &question.contrasts {
            for &nodes in study.sizes(contrast, base) {
                table.row(contrast_row(answers, question, contrast, base, nodes));
            }
        }
        if question.difference {
            for row in study.nodes.iter().filter_map(|&nodes| difference_row(answers, question, base, nodes)) {
                table.row(row);
            }
        }
    }
    table
}

pub fn trends(answers: &Answers, question: &Question) -> Table {
    let mut table = Table::new(["Contrast", "In", "With size it", "Elo per doubling of size"]);
    for base in &answers.study.bases {
        for line in question.contrasts.iter().filter_map(|contrast| answers.trajectory(question, contrast, base)) {
            table.row([line.label.clone(), base.clone(), line.trend.to_string(), line.slope_text()]);
        }
    }
    table
}

/// What turns Elo into nodes.
pub fn doublings(answers: &Answers) -> Table {
    let mut table = Table::new(["In", "Nodes", "Elo for twice the nodes", "Games"]);
    for base in &answers.study.bases {
        for &nodes in &answers.study.nodes {
            if let Some(finding) = answers.find(answers.study.doubling(base, nodes)) {
                let figures = elo_and_games(finding, finding.estimate());
                table.row([base.clone(), nodes.to_string()].into_iter().chain(figures));
            }
        }
    }
    table
}

fn headings(study: &StudyFile) -> Vec<&'static str> {
    let mut headings = vec!["Contrast", "In"];
    headings.extend(study.has_sizes().then_some("Nodes"));
    headings.extend(["Elo, equal nodes", "Games", "Finding"]);
    if study.has_sizes() {
        headings.extend(["Worth in nodes", "Cost in time", "Elo after the cost", "Verdict"]);
    } else {
        headings.push("Speed");
    }
    if study.clock.is_some() {
        headings.extend(["Elo, on the clock", "Games"]);
    }
    headings
}

fn row_start(study: &StudyFile, label: &str, base: &str, nodes: u64) -> Vec<String> {
    let mut cells = vec![label.into(), base.into()];
    cells.extend(study.has_sizes().then(|| nodes.to_string()));
    cells
}

fn contrast_row(answers: &Answers, question: &Question, contrast: &Contrast, base: &str, nodes: u64) -> Vec<String> {
    let study = answers.study;
    let mut cells = row_start(study, &contrast.label, base, nodes);
    match answers.at_nodes(question, contrast, base, nodes) {
        Some(row) => {
            cells.extend(elo_and_games(&row.finding, row.estimate));
            cells.push(row.words().into());
            cells.extend(cost(study, row));
        }
        None => cells.extend(["", "", "not played"].map(String::from)),
    }
    // The games on the clock have no size, so they stand in the contrast's first row.
    if let Some(timed) = answers.find(study.on_the_clock(question, contrast, base))
        && nodes == study.nodes[0]
    {
        let figures = elo_and_games(timed, timed.estimate());
        cells.resize(headings(study).len() - figures.len(), String::new());
        cells.extend(figures);
    }
    cells
}

/// Only a study at several sizes knows what a node is worth, and so can weigh the cost.
fn cost(study: &StudyFile, row: &Row) -> Vec<String> {
    match study.has_sizes() {
        true => row.worth.cells().into_iter().chain([row.verdict.to_string()]).collect(),
        false => vec![row.finding.result.speed.map(|speed| speed.ratio_text()).unwrap_or_default()],
    }
}

/// The two contrasts share their openings. Taking them as independent errs, if at all, toward finding nothing.
fn difference_row(answers: &Answers, question: &Question, base: &str, nodes: u64) -> Option<Vec<String>> {
    let first = answers.at_nodes(question, &question.contrasts[0], base, nodes)?;
    let second = answers.at_nodes(question, &question.contrasts[1], base, nodes)?;
    let mut cells = row_start(answers.study, "the first less the second", base, nodes);
    cells.push(measure_text(first.finding.elo().zip(second.finding.elo()).map(|(first, second)| first - second)));
    Some(cells)
}

fn elo_and_games(finding: &Finding, estimate: Estimate) -> [String; 2] {
    [estimate.elo_text() + &finding.caution(), finding.result.games().to_string()]
}

fn measure_text(measure: Option<Measure>) -> String {
    measure.map_or("-".into(), Measure::text)
}
