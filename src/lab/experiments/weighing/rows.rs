//! The findings of a weighing: a row for each change at each size, with its verdict.

use serde::Serialize;

use super::{Payoff, SoFar, Trajectory, Worth};
use crate::lab::experiments::estimates::{Estimates, Figures, Finding, Interaction};
use crate::lab::runs::{Pairing, Standings};
use crate::lab::stats::{Correction, Measure};

/// One change at one size.
#[derive(Clone, Serialize)]
pub struct Row {
    #[serde(skip)]
    pub pairing: usize,
    #[serde(skip)]
    pub label: String,
    /// The base is the first player, and has what the change takes away.
    #[serde(skip)]
    pub is_removal: bool,
    /// The base's nodes a move, if those or their time are the limit.
    pub nodes: Option<u64>,
    pub corrected_p: f64,
    pub finding: Finding,
    pub verdict: Payoff,
    #[serde(flatten)]
    pub figures: Figures,
    /// Only where the run has measured what doubling the nodes is worth.
    #[serde(flatten)]
    pub worth: Option<Worth>,
}

#[derive(Serialize)]
pub struct Rows {
    #[serde(skip)]
    pub base: String,
    /// A change's sizes are together, smallest first. Each command lists these under a name of its own.
    #[serde(skip)]
    pub all: Vec<Row>,
    pub trends: Vec<Trajectory>,
    pub interactions: Vec<Interaction>,
}

impl Rows {
    pub fn of(standings: &Standings, estimates: &Estimates) -> Self {
        Self::labelled(standings, estimates, |pairing| Some(pairing.label.clone()))
    }

    /// Of the pairings that `label` has a name for.
    pub fn labelled(standings: &Standings, estimates: &Estimates, label: impl Fn(&Pairing) -> Option<String>) -> Self {
        let plan = &standings.plan;
        let so_far = so_far(standings);
        let chosen: Vec<_> = plan.rows().filter_map(|index| Some((index, label(&plan.pairings[index])?))).collect();
        let mut figures: Vec<Figures> = chosen.iter().map(|&(index, _)| estimates.figures(standings, index)).collect();
        let correction = Correction::of(figures.iter_mut().map(|figures| &mut figures.estimate));
        let mut all = Vec::new();
        for (((index, label), figures), corrected_p) in chosen.into_iter().zip(figures).zip(correction.p_values) {
            let pairing = &plan.pairings[index];
            let finding = figures.finding(corrected_p);
            all.push(Row {
                pairing: index,
                label,
                is_removal: pairing.first == 0,
                nodes: pairing.limit.size(),
                corrected_p,
                finding,
                verdict: Payoff::of_games(&figures, finding, pairing.counts_time(), so_far),
                figures,
                worth: worth_of(standings, estimates, index),
            });
        }
        judge_after_cost(&mut all, so_far);
        let base = plan.players[0].name.clone();
        Self { base, trends: trends(&all, estimates), all, interactions: estimates.interactions.clone() }
    }

    /// Best first, by the largest size; a change's sizes stay together.
    pub fn ranked(mut self) -> Self {
        let merit = |sizes: &[Row]| sizes[sizes.len() - 1].figures.merit();
        let mut changes: Vec<&[Row]> = by_change(&self.all).collect();
        changes.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        self.all = changes.concat();
        self
    }

    pub fn has_sizes(&self) -> bool {
        self.all.iter().any(|row| row.nodes != self.all[0].nodes)
    }
}

/// Each change's sizes.
pub fn by_change(rows: &[Row]) -> impl Iterator<Item = &[Row]> {
    rows.chunk_by(|a, b| a.label == b.label)
}

/// Where no deadline has timed it, the time is as estimated before the run, so that it is the same on every reading.
pub fn so_far(standings: &Standings) -> Option<SoFar> {
    let outcomes = standings.results.outcomes.iter();
    let seconds: f64 = outcomes.map(|outcome| standings.plan.pairings[outcome.credits[0].pairing].seconds).sum();
    let next_widening = standings.look().next().widening() / standings.look().widening();
    (seconds > 0.0).then_some(SoFar { seconds: seconds.max(standings.seconds_spent), next_widening })
}

/// `None` unless the run has a doubling at this pairing's size.
pub fn worth_of(standings: &Standings, estimates: &Estimates, index: usize) -> Option<Worth> {
    let plan = &standings.plan;
    let pairing = &plan.pairings[index];
    let size = pairing.limit.nodes.filter(|_| !pairing.counts_time())?;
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

/// Where games at equal nodes come with a doubling, the verdict is on the Elo that is left once their time is paid for.
fn judge_after_cost(rows: &mut [Row], so_far: Option<SoFar>) {
    // With few pairs an interval looks surer than it is.
    let is_firm = |row: &Row| !row.figures.tally.pentanomial.is_too_few();
    let p_value = |row: &Row| row.worth.as_ref().filter(|_| is_firm(row)).map_or(1.0, Worth::p_value);
    let correction = Correction::new(&rows.iter().map(p_value).collect::<Vec<_>>());
    for (place, row) in rows.iter_mut().enumerate() {
        let is_firm = is_firm(row);
        let Some(worth) = &mut row.worth else { continue };
        let after_cost = worth.judge(&correction, place, so_far);
        // A rout has no interval, so it cannot be weighed, but it can be told.
        let is_rout = row.figures.estimate.measure().is_none();
        row.verdict = match row.finding {
            Finding::Void => Payoff::Void,
            _ if !is_firm => Payoff::TooFewGames,
            Finding::Stronger if is_rout => Payoff::WinsNearlyAll,
            Finding::Weaker if is_rout => Payoff::LosesNearlyAll,
            _ => after_cost,
        };
    }
}

fn trends(rows: &[Row], estimates: &Estimates) -> Vec<Trajectory> {
    let changes = by_change(rows).count();
    let trend = |sizes: &[Row]| {
        let firm = sizes.iter().filter(|row| !row.figures.tally.pentanomial.is_too_few());
        let point = |row: &Row| row.nodes.zip(estimates.pairings[row.pairing].estimate.measure());
        Trajectory::new(&sizes[0].label, &firm.filter_map(point).collect::<Vec<_>>(), changes)
    };
    by_change(rows).filter_map(trend).collect()
}
