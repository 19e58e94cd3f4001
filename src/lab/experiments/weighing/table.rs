//! The one table of a weighing, and the notes and plots that go with it.

use std::collections::BTreeMap;

use super::Unplayed;
use super::rows::{Row, Rows, by_change};
use crate::lab::experiments::estimates::Interaction;
use crate::lab::output::charts::{self, Curve};
use crate::lab::output::{Gist, Output, Table};
use crate::lab::stats::interval;

impl Rows {
    pub fn table(&self) -> Table {
        self.table_with(&["Change"], |row| vec![row.label.clone()])
    }

    /// `lead` gives the cells under `headings`, which come first.
    pub fn table_with(&self, headings: &[&str], lead: impl Fn(&Row) -> Vec<String>) -> Table {
        let has_sizes = self.has_sizes();
        let has_speeds = self.all.iter().any(|row| row.figures.speed.speed_ratio.is_some());
        let mut headings = headings.to_vec();
        headings.extend(has_sizes.then_some("Nodes"));
        headings.extend(["Elo", "Games"]);
        if self.has_doublings() {
            headings.extend(["Worth in nodes", "Cost in time", "Elo after the cost"]);
        } else if has_speeds {
            headings.push("Speed");
        }
        headings.push("Verdict");

        let mut table = Table::new(headings);
        for row in &self.all {
            let mut cells = lead(row);
            cells.extend(has_sizes.then(|| size_text(row)));
            cells.extend([row.figures.elo_text(), row.figures.tally.games.to_string()]);
            match &row.worth {
                Some(worth) => cells.extend(worth.cells()),
                None => cells.extend(has_speeds.then(|| row.figures.speed.ratio_text())),
            }
            cells.push(row.verdict.to_string());
            table.row(cells);
        }
        table
    }

    /// What follows the table: trends, interactions, how to read it, and plots.
    pub fn render_notes(&self, output: &mut Output) {
        let mut trends = Table::new(["Change", "With size it", "Elo per doubling of size"]);
        for trend in &self.trends {
            trends.row([trend.label.clone(), trend.trend.to_string(), trend.slope_text()]);
        }
        output.show(trends);
        render_interactions(&self.interactions, output);
        if self.has_doublings() {
            output.say("Worth is the factor on nodes that equals the Elo, and cost the factor on the time of a node.");
        }
        if let gains @ [_, ..] = &self.gains_of_doubling()[..] {
            output.say(format!("Twice the nodes gain {}.", gains.join(", and ")));
        }
        if let rows @ 2.. = self.all.len() {
            output.say(format!(
                "The intervals are widened for {rows} rows, so that luck in one of them makes no finding."
            ));
        }
        self.plot(output);
        output.gist = self.gist();
        output.more_seconds = self.all.iter().filter_map(|row| row.verdict.more_seconds()).reduce(f64::min);
    }

    /// The best change, and how many have each verdict, at the largest size.
    fn gist(&self) -> Gist {
        let rows: Vec<&Row> = by_change(&self.all).filter_map(<[Row]>::last).collect();
        let Some(best) = rows.iter().max_by(|a, b| a.figures.merit().total_cmp(&b.figures.merit())) else {
            return Gist::default();
        };
        let elo = best.figures.elo_text();
        if rows.len() == 1 {
            return Gist { result: Some(format!("{elo} Elo")), verdict: Some(best.verdict.in_short()) };
        }
        let mut counts = BTreeMap::<String, usize>::new();
        for row in &rows {
            *counts.entry(row.verdict.in_short()).or_default() += 1;
        }
        let counts: Vec<String> = counts.iter().map(|(verdict, count)| format!("{verdict} ({count})")).collect();
        Gist { result: Some(format!("the best is {}, at {elo} Elo", best.label)), verdict: Some(counts.join("; ")) }
    }

    fn has_doublings(&self) -> bool {
        self.all.iter().any(|row| row.worth.is_some())
    }

    /// Every change has the same sizes.
    fn sizes(&self) -> &[Row] {
        by_change(&self.all).next().unwrap_or_default()
    }

    /// At the sizes that have enough games for an interval.
    fn gains_of_doubling(&self) -> Vec<String> {
        let gain = |row: &Row| {
            let worth = row.worth.as_ref().filter(|worth| worth.elo_per_doubling_error.is_some())?;
            Some(format!(
                "{} Elo at {}",
                interval(worth.elo_per_doubling, worth.elo_per_doubling_error),
                size_text(row)
            ))
        };
        self.sizes().iter().filter_map(gain).collect()
    }

    fn plot(&self, output: &mut Output) {
        let has_sizes = self.has_sizes();
        let label =
            |row: &Row| if has_sizes { format!("{} at {}", row.label, size_text(row)) } else { row.label.clone() };
        let forest: Vec<_> = self.all.iter().map(|row| (label(row), row.figures.estimate)).collect();
        output.plot("Elo, with 95% intervals", charts::forest(&forest));
        if has_sizes {
            let curve = |sizes: &[Row]| Curve {
                name: sizes[0].label.clone(),
                points: sizes.iter().map(|row| row.figures.estimate.measure()).collect(),
            };
            let ticks: Vec<String> = self.sizes().iter().map(size_text).collect();
            let curves: Vec<Curve> = by_change(&self.all).map(curve).collect();
            output.plot("Elo against the size of the search", charts::curves("Nodes a move", &ticks, &curves));
        }
    }
}

fn size_text(row: &Row) -> String {
    row.nodes.unwrap_or_default().to_string()
}

pub fn unplayed_table(unplayed: &[Unplayed]) -> Table {
    let mut table = Table::new(["Not played", "Why"]);
    for change in unplayed {
        table.row([change.label.clone(), change.reason.clone()]);
    }
    table
}

/// The answer of a command none of whose changes can matter.
pub fn nothing_to_play(kind: &str, unplayed: &[Unplayed]) -> Output {
    let json = serde_json::json!({"kind": kind, "complete": true, "pairings": [], "unplayed": unplayed});
    let mut output = Output::sentence("No change here can matter, so no game was played.", json);
    output.show(unplayed_table(unplayed));
    output
}

pub fn render_interactions(interactions: &[Interaction], output: &mut Output) {
    for interaction in interactions {
        output.say(interaction.sentence());
    }
}
