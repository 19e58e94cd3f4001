//! `compare`: how do variants differ from a baseline in speed, tree size and strength, and do they pay?

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::contrasts::{render_interactions, render_widening, seconds_played, worth_of};
use super::estimates::{Estimates, Figures, Interaction};
use super::setup::{Contrast, Design, Length, Setup};
use super::{Payoff, Worth};
use crate::lab::analysis::speed::{Speed, Totals};
use crate::lab::output::charts::{self, Dot};
use crate::lab::output::{Findings, Output, Table, percent};
use crate::lab::players::Player;
use crate::lab::players::limit::Limit;
use crate::lab::runs::{Pairing, Standings};
use crate::lab::stats::{Correction, Measure, Precision};

const USUAL_SECONDS: f64 = 120.0;
const USUAL_NODES: u64 = 1000;
/// In shorter searches an outside engine's time would go to reading positions.
const USUAL_OUTSIDE_NODES: u64 = 5000;
/// The verdict is on equal time, so within a budget the games at equal nodes end at this.
const SIDE_PRECISION: Precision = Precision { error: 45.0, relative: 0.2 };

/// The baseline is the first player. Each other has a pairing at equal nodes, and one at equal time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    depth: u32,
    /// By player. Only a log before format 3 has its trees here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    profiles: Vec<Profile>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Profile {
    to_depth: Totals,
}

/// `fixed` and `timed` are the limits that the user gave.
pub fn setup(players: Vec<Player>, fixed: Option<Limit>, timed: Option<Limit>, design: Design) -> Result<Setup> {
    let usual_nodes = if players.iter().any(Player::is_outside) { USUAL_OUTSIDE_NODES } else { USUAL_NODES };
    let fixed = fixed.unwrap_or(Limit::nodes(usual_nodes));
    let limits = [fixed, timed.unwrap_or(Limit::time_of_nodes(fixed.nodes.unwrap_or(usual_nodes)))];
    let contrast = |(first, player): (usize, &Player)| Contrast { label: player.name.clone(), first, second: 0 };
    let contrasts: Vec<Contrast> = players.iter().enumerate().skip(1).map(contrast).collect();
    let mut setup = Setup::of_contrasts(players, &contrasts, &limits, design, Length::Seconds(USUAL_SECONDS));
    setup.refuse_own_limits("compare")?;
    for pairing in &mut setup.pairings {
        let is_fixed = pairing.limit == fixed;
        pairing.label += &if is_fixed { format!(", {fixed}") } else { ", equal time".into() };
        pairing.precision = is_fixed.then_some(SIDE_PRECISION);
    }
    Setup { rows: contrasts.len(), ..setup }.weighed_at(&[fixed])
}

#[derive(Serialize)]
struct Variant {
    name: String,
    #[serde(flatten)]
    speed: Speed,
    /// The trees are measured once the games are over.
    nodes_to_depth: Option<u64>,
    seconds_to_depth: Option<f64>,
    quiescence_share: Option<f64>,
    /// The baseline has neither.
    equal_nodes: Option<Figures>,
    equal_time: Option<Figures>,
    worth_nodes: Option<f64>,
    worth_nodes_error: Option<f64>,
    /// On the games at equal time.
    verdict: Option<Payoff>,
    #[serde(skip)]
    worth: Worth,
}

#[derive(Serialize)]
pub struct SideBySide {
    baseline: String,
    depth: u32,
    variants: Vec<Variant>,
    interactions: Vec<Interaction>,
}

impl Comparison {
    pub fn new(depth: u32) -> Self {
        Self { depth, profiles: Vec::new() }
    }

    pub fn lacking_tree_depth(&self, standings: &Standings) -> Option<u32> {
        (self.profiles.is_empty() && standings.trees.is_none()).then_some(self.depth)
    }

    pub fn findings(&self, standings: &Standings, estimates: &Estimates) -> SideBySide {
        let plan = &standings.plan;
        let speeds = standings.speeds();
        let trees = standings.trees.clone();
        let trees = trees.unwrap_or_else(|| self.profiles.iter().map(|profile| profile.to_depth).collect());
        let mut variants = Vec::new();
        for (index, player) in plan.players.iter().enumerate() {
            let tree = trees.get(index);
            let pairing = |counts_time: bool| {
                let is_its = |pairing: &Pairing| pairing.is_row() && pairing.first == index;
                plan.pairings.iter().position(|pairing| is_its(pairing) && pairing.counts_time() == counts_time)
            };
            let at_nodes = pairing(false);
            let worth = at_nodes.and_then(|pairing| worth_of(standings, estimates, pairing)).unwrap_or_default();
            variants.push(Variant {
                name: player.name.clone(),
                speed: speeds.get(index).copied().unwrap_or(Speed::UNKNOWN),
                nodes_to_depth: tree.map(|tree| tree.nodes),
                seconds_to_depth: tree.map(|tree| tree.seconds),
                quiescence_share: tree.and_then(Totals::quiescence_share),
                equal_nodes: at_nodes.map(|pairing| estimates.figures(standings, pairing)),
                equal_time: pairing(true).map(|pairing| estimates.figures(standings, pairing)),
                worth_nodes: worth.worth_nodes,
                worth_nodes_error: worth.worth_nodes_error,
                verdict: None,
                worth,
            });
        }
        judge(&mut variants, seconds_played(standings));
        let baseline = plan.players[0].name.clone();
        SideBySide { baseline, depth: self.depth, variants, interactions: estimates.interactions.clone() }
    }
}

fn judge(variants: &mut [Variant], seconds: Option<f64>) {
    let at_time = variants.iter_mut().filter_map(|variant| variant.equal_time.as_mut());
    let correction = Correction::of(at_time.map(|figures| &mut figures.estimate));
    for (row, variant) in variants.iter_mut().filter(|variant| variant.equal_time.is_some()).enumerate() {
        variant.verdict = variant.equal_time.as_ref().map(|figures| match figures.estimate.measure() {
            _ if figures.void => Payoff::Void,
            _ if figures.identical => Payoff::SameGames,
            None if correction.is_found(row) && figures.estimate.leads() => Payoff::Pays,
            None if correction.is_found(row) => Payoff::Costs,
            elo => Payoff::of(elo, correction.is_found(row), seconds),
        });
    }
}

impl Findings for SideBySide {
    fn render(&self, output: &mut Output) {
        let mut verdicts = Table::new(["Variant", "Elo, equal time", "Games", "Verdict"]);
        let to_depth = format!("Nodes to depth {}", self.depth);
        let mut reasons =
            Table::new(["Variant", "Elo, equal nodes", "Worth in nodes", "Speed", &to_depth, "Time", "In quiescence"]);
        let mut forest = Vec::new();
        let mut dots = Vec::new();
        for variant in &self.variants {
            let name = variant.name.clone();
            let tree = [
                variant.nodes_to_depth.map_or("-".into(), |nodes| nodes.to_string()),
                variant.seconds_to_depth.map_or("-".into(), |seconds| format!("{:.0} ms", 1000.0 * seconds)),
                variant.quiescence_share.map_or("-".into(), percent),
            ];
            let (Some(at_nodes), Some(at_time)) = (&variant.equal_nodes, &variant.equal_time) else {
                reasons.row([name, "0".into(), "1".into(), "1".into()].into_iter().chain(tree));
                continue;
            };
            let verdict = variant.verdict.unwrap_or_default().to_string();
            verdicts.row([name.clone(), at_time.elo_text(), at_time.tally.games.to_string(), verdict]);
            let figures = [name.clone(), at_nodes.elo_text(), variant.worth.worth_text(), variant.speed.ratio_text()];
            reasons.row(figures.into_iter().chain(tree));
            forest.push((format!("{name}, equal time"), at_time.estimate));
            forest.push((format!("{name}, equal nodes"), at_nodes.estimate));
            let speed = variant.speed.speed_ratio.zip(variant.speed.speed_ratio_error);
            let speed = speed.map(|(value, error)| Measure { value, error });
            dots.extend(speed.zip(at_nodes.estimate.measure()).map(|(across, up)| Dot { name, across, up }));
        }
        output.say(format!("Against {}, which searches {} nodes a second", self.baseline, self.variants[0].speed.nps));
        output.show(verdicts);
        output.show(reasons);
        output.say(
            "A variant pays if it wins at equal time. Worth is the factor on nodes that equals its Elo at equal nodes.",
        );
        render_widening(self.variants.len() - 1, output);
        render_interactions(&self.interactions, output);
        output.plot("Elo, with 95% intervals", charts::forest(&forest));
        let across = format!("Speed, as a ratio to {}", self.baseline);
        output.plot("Elo at equal nodes, against speed", charts::scatter(&across, &dots));
    }
}
