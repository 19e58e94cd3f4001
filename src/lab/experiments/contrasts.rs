//! What `ablate`, `sweep`, `screen` and `scale` have in common: rows of changes, at one size or at several.

use serde::Serialize;

use super::estimates::{Estimates, Figures, Interaction};
use super::{Payoff, Trajectory, Worth};
use crate::lab::output::charts::{self, Curve};
use crate::lab::output::{Output, Table, p_text};
use crate::lab::runs::{Plan, Standings};
use crate::lab::stats::{Correction, Measure, SIGNIFICANT};

/// One change at one size.
#[derive(Clone, Serialize)]
pub struct Row {
    #[serde(skip)]
    pub pairing: usize,
    #[serde(skip)]
    pub label: String,
    /// Nodes a move, if that is the limit.
    pub nodes: Option<u64>,
    pub corrected_p: f64,
    pub finding: &'static str,
    #[serde(flatten)]
    pub figures: Figures,
    /// Only where the run has measured what doubling the nodes is worth.
    #[serde(flatten)]
    pub worth: Option<Worth>,
}

#[derive(Serialize)]
pub struct Contrasts {
    /// Each question lists these under a name of its own.
    #[serde(skip)]
    pub rows: Vec<Row>,
    pub trends: Vec<Trajectory>,
    pub interactions: Vec<Interaction>,
}

impl Contrasts {
    /// `words` are the findings for a first player that is better, and for one that is worse.
    pub fn new(standings: &Standings, estimates: &Estimates, words: [&'static str; 2]) -> Self {
        let plan = &standings.plan;
        let pairings = row_pairings(plan);
        let mut figures: Vec<Figures> = pairings.iter().map(|&index| estimates.figures(standings, index)).collect();
        let correction = Correction::of(figures.iter_mut().map(|figures| &mut figures.estimate));
        let mut rows = Vec::new();
        for ((index, figures), corrected_p) in pairings.into_iter().zip(figures).zip(correction.p_values) {
            let pairing = &plan.pairings[index];
            let finding = figures.finding(corrected_p, words);
            let worth = worth_of(standings, estimates, index);
            rows.push(Row {
                pairing: index,
                label: pairing.label.clone(),
                nodes: pairing.limit.nodes,
                corrected_p,
                finding,
                figures,
                worth,
            });
        }
        judge(&mut rows, seconds_played(standings));
        Self { trends: trends(&rows, estimates), rows, interactions: estimates.interactions.clone() }
    }

    /// Best first, by the largest size; a change's sizes stay together.
    pub fn ranked(mut self) -> Self {
        let rows = self.rows.clone();
        let merit = |row: &Row| {
            let sizes = rows.iter().filter(|other| other.label == row.label);
            sizes.max_by_key(|other| other.nodes).map_or(0.0, |largest| largest.figures.merit())
        };
        self.rows.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        self
    }

    pub fn has_sizes(&self) -> bool {
        self.rows.iter().any(|row| row.worth.is_some())
    }

    /// `lead` gives the cells under `headings`, which come first.
    pub fn table(&self, headings: &[&str], lead: impl Fn(&Row) -> Vec<String>) -> Table {
        let has_speeds = self.rows.iter().any(|row| row.figures.speed.speed_ratio.is_some());
        let rest: &[&str] = match self.has_sizes() {
            true => {
                &["Nodes", "Elo", "Games", "Finding", "Worth in nodes", "Cost in time", "Elo after the cost", "Verdict"]
            }
            false if has_speeds => &["Elo", "Games", "Corrected p", "Finding", "Speed"],
            false => &["Elo", "Games", "Corrected p", "Finding"],
        };
        let mut table = Table::new([headings, rest].concat());
        for row in &self.rows {
            let (elo, games) = (row.figures.elo_text(), row.figures.tally.games.to_string());
            let cells = match &row.worth {
                Some(worth) => {
                    let nodes = row.nodes.unwrap_or_default().to_string();
                    [vec![nodes, elo, games, row.finding.into()], worth.cells().into()].concat()
                }
                None => vec![elo, games, p_text(row.corrected_p), row.finding.into(), row.figures.speed.ratio_text()],
            };
            table.row([lead(row), cells].concat());
        }
        table
    }

    /// What follows the table: trends, interactions and plots.
    pub fn render_rest(&self, output: &mut Output) {
        let mut trends = Table::new(["Change", "With size it", "Elo per doubling of size"]);
        for trend in &self.trends {
            trends.row([trend.label.clone(), trend.trend.into(), trend.slope_text()]);
        }
        output.show(trends);
        render_interactions(&self.interactions, output);
        if self.has_sizes() {
            output.say("Worth is the factor on nodes that equals the Elo, and cost the factor on the time of a node.");
        }
        render_widening(self.rows.len(), output);
        self.plot(output);
    }

    pub fn plot(&self, output: &mut Output) {
        let label = |row: &Row| match row.nodes.filter(|_| self.has_sizes()) {
            Some(nodes) => format!("{} at {nodes}", row.label),
            None => row.label.clone(),
        };
        let forest: Vec<_> = self.rows.iter().map(|row| (label(row), row.figures.estimate)).collect();
        output.plot("Elo, with 95% intervals", charts::forest(&forest));
        if self.has_sizes() {
            let curve = |sizes: &[Row]| Curve {
                name: sizes[0].label.clone(),
                points: sizes.iter().map(|row| row.figures.estimate.measure()).collect(),
            };
            let mut changes = self.rows.chunk_by(|a, b| a.label == b.label).peekable();
            let sizes = changes.peek().into_iter().copied().flatten();
            let ticks: Vec<String> = sizes.map(|row| row.nodes.unwrap_or_default().to_string()).collect();
            let curves: Vec<Curve> = changes.map(curve).collect();
            output.plot("Elo against the size of the search", charts::curves("Nodes a move", &ticks, &curves));
        }
    }
}

/// The pairings that are rows of the table.
pub fn row_pairings(plan: &Plan) -> Vec<usize> {
    (0..plan.pairings.len()).filter(|&index| plan.pairings[index].is_row()).collect()
}

pub fn render_widening(rows: usize, output: &mut Output) {
    if rows > 1 {
        output.say(format!("The intervals are widened for {rows} rows, so that luck in one of them makes no finding."));
    }
}

pub fn render_interactions(interactions: &[Interaction], output: &mut Output) {
    for Interaction { changes: [one, other], limit, elo, elo_error, corrected_p } in interactions {
        output.say(format!(
            "{one} and {other} interact: together they give {} Elo beyond the sum of each alone, at {limit} (corrected p {}).",
            Measure { value: *elo, error: *elo_error }.text(),
            p_text(*corrected_p)
        ));
    }
}

/// As estimated before the run, so that it is the same on every reading.
pub fn seconds_played(standings: &Standings) -> Option<f64> {
    let outcomes = standings.results.outcomes.iter();
    let seconds: f64 = outcomes.map(|outcome| standings.plan.pairings[outcome.credits[0].pairing].seconds).sum();
    (seconds > 0.0).then_some(seconds)
}

/// `None` unless the run has a doubling at this pairing's size. The verdict is left to the caller.
pub fn worth_of(standings: &Standings, estimates: &Estimates, index: usize) -> Option<Worth> {
    let plan = &standings.plan;
    let pairing = &plan.pairings[index];
    let size = pairing.limit.nodes?;
    let doubling = plan.pairings.iter().position(|other| other.doubles == Some(size))?;
    let found = &estimates.pairings[index];
    let elo = if found.is_identical { Some(Measure::exact(0.0)) } else { found.estimate.measure() };
    let speed = Some(estimates.figures(standings, index).speed);
    let doubled = estimates.pairings[doubling].estimate;
    let mut worth = Worth::new(elo, doubled.measure(), speed);
    // Too few games for an interval may still give a figure.
    worth.elo_per_doubling = doubled.elo;
    let ratio = found.estimate.elo.zip(doubled.elo.filter(|&gain| gain > 0.0));
    worth.worth_nodes = worth.worth_nodes.or(ratio.map(|(elo, gain)| (elo / gain).exp2()));
    Some(worth)
}

fn judge(rows: &mut [Row], seconds: Option<f64>) {
    let unplayed = Worth::default();
    // With few pairs an interval looks surer than it is.
    let is_firm = |row: &Row| !row.figures.tally.pentanomial.is_too_few();
    let p_value = |row: &Row| row.worth.as_ref().filter(|_| is_firm(row)).unwrap_or(&unplayed).p_value();
    let correction = Correction::new(&rows.iter().map(p_value).collect::<Vec<_>>());
    for (place, row) in rows.iter_mut().enumerate() {
        let is_firm = is_firm(row);
        let Some(worth) = &mut row.worth else { continue };
        worth.judge(&correction, place, seconds);
        // A rout has no interval, so it cannot be weighed, but it can be told.
        let is_rout = row.figures.estimate.measure().is_none() && row.corrected_p < SIGNIFICANT;
        worth.verdict = match row.figures.estimate.leads() {
            _ if row.figures.void => Payoff::Void,
            _ if !is_firm => Payoff::TooFewGames,
            true if is_rout => Payoff::WinsNearlyAll,
            false if is_rout => Payoff::LosesNearlyAll,
            _ => worth.verdict,
        };
    }
}

fn trends(rows: &[Row], estimates: &Estimates) -> Vec<Trajectory> {
    let changes: Vec<&[Row]> = rows.chunk_by(|a, b| a.label == b.label).collect();
    let trend = |sizes: &&[Row]| {
        let firm = sizes.iter().filter(|row| !row.figures.tally.pentanomial.is_too_few());
        let point = |row: &Row| row.nodes.zip(estimates.pairings[row.pairing].estimate.measure());
        Trajectory::new(&sizes[0].label, &firm.filter_map(point).collect::<Vec<_>>(), changes.len())
    };
    changes.iter().filter_map(trend).collect()
}
