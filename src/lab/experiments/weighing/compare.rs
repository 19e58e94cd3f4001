//! `compare`: do these players pay against a baseline, and is that through better moves or through speed?

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::rows::{Row, Rows, worth_of};
use super::{Change, Payoff, Weighing, Worth};
use crate::lab::analysis::speed::{Speed, Totals};
use crate::lab::experiments::estimates::{Estimates, Figures};
use crate::lab::experiments::setup::Setup;
use crate::lab::output::charts::{self, Dot};
use crate::lab::output::{Findings, Output, Table, percent};
use crate::lab::players::Player;
use crate::lab::players::limit::{Limit, USUAL_NODES};
use crate::lab::runs::{Pairing, Standings};
use crate::lab::stats::{Measure, Precision};

/// The verdict is on equal time, so the games at equal nodes end at this, unless a flag says otherwise.
const SIDE_PRECISION: Precision = Precision { error: 45.0, relative: 0.2 };

/// The baseline is the first player. Each other has pairings at equal time, which are the rows, and at equal nodes.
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

/// Each of the weighing's sizes is played both ways. A `clock` takes the place of their time.
pub fn setup(mut weighing: Weighing, players: Vec<Player>, clock: Option<Limit>) -> Result<Setup> {
    let sizes = weighing.sizes.iter();
    let at_nodes: Vec<Limit> = sizes.map(|&size| size.time_of_nodes.map_or(size, Limit::nodes)).collect();
    let time_of = |size: &Limit| Limit::time_of_nodes(size.nodes.unwrap_or(USUAL_NODES));
    let at_time: Vec<Limit> = clock.map_or_else(|| at_nodes.iter().map(time_of).collect(), |clock| vec![clock]);
    let rows = players.len() * at_time.len();
    weighing.sizes = [at_nodes, at_time].concat();
    weighing.changes.extend(players.into_iter().map(Change::to));
    weighing.measures_doubling = true;

    let mut setup = weighing.setup()?;
    for pairing in setup.pairings.iter_mut().filter(|pairing| pairing.is_row()) {
        if pairing.counts_time() {
            pairing.label += ", equal time";
        } else {
            pairing.label += &format!(", {}", pairing.limit);
            pairing.precision = Some(SIDE_PRECISION);
        }
    }
    Ok(Setup { rows, ..setup })
}

/// At the largest size.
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
    /// At equal time, for each size.
    levels: Vec<Row>,
    #[serde(skip)]
    worth: Worth,
}

#[derive(Serialize)]
pub struct SideBySide {
    baseline: String,
    depth: u32,
    variants: Vec<Variant>,
    #[serde(flatten)]
    rows: Rows,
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
        let name_if_timed = |pairing: &Pairing| pairing.counts_time().then(|| plan.names(pairing)[0].to_string());
        let rows = Rows::labelled(standings, estimates, name_if_timed);
        let speeds = standings.speeds();
        let trees = standings.trees.clone();
        let trees = trees.unwrap_or_else(|| self.profiles.iter().map(|profile| profile.to_depth).collect());
        let mut variants = Vec::new();
        for (index, player) in plan.players.iter().enumerate() {
            let tree = trees.get(index);
            let is_its = |row: &&Row| plan.pairings[row.pairing].first == index;
            let levels: Vec<Row> = rows.all.iter().filter(is_its).cloned().collect();
            let is_at_nodes = |pairing: &Pairing| pairing.is_row() && pairing.first == index && !pairing.counts_time();
            let at_nodes = plan.pairings.iter().rposition(is_at_nodes);
            let worth = at_nodes.and_then(|pairing| worth_of(standings, estimates, pairing)).unwrap_or_default();
            variants.push(Variant {
                name: player.name.clone(),
                speed: speeds.get(index).copied().unwrap_or(Speed::UNKNOWN),
                nodes_to_depth: tree.map(|tree| tree.nodes),
                seconds_to_depth: tree.map(|tree| tree.seconds),
                quiescence_share: tree.and_then(Totals::quiescence_share),
                equal_nodes: at_nodes.map(|pairing| estimates.figures(standings, pairing)),
                equal_time: levels.last().map(|row| row.figures.clone()),
                worth_nodes: worth.worth_nodes,
                worth_nodes_error: worth.worth_nodes_error,
                verdict: levels.last().map(|row| row.verdict),
                levels,
                worth,
            });
        }
        SideBySide { baseline: rows.base.clone(), depth: self.depth, variants, rows }
    }
}

impl Findings for SideBySide {
    fn render(&self, output: &mut Output) {
        output.say(format!(
            "At equal time against {}, which searches {} nodes a second",
            self.baseline, self.variants[0].speed.nps
        ));
        output.show(self.rows.table());
        self.rows.render_notes(output);
        self.render_reasons(output);
    }
}

impl SideBySide {
    fn render_reasons(&self, output: &mut Output) {
        let to_depth = format!("Nodes to depth {}", self.depth);
        let mut reasons =
            Table::new(["Change", "Elo, equal nodes", "Worth in nodes", &to_depth, "Time", "In quiescence"]);
        let mut dots = Vec::new();
        for variant in &self.variants {
            let name = variant.name.clone();
            let tree = [
                variant.nodes_to_depth.map_or("-".into(), |nodes| nodes.to_string()),
                variant.seconds_to_depth.map_or("-".into(), |seconds| format!("{:.0} ms", 1000.0 * seconds)),
                variant.quiescence_share.map_or("-".into(), percent),
            ];
            let Some(at_nodes) = &variant.equal_nodes else {
                reasons.row([name, "0".into(), "1".into()].into_iter().chain(tree));
                continue;
            };
            reasons.row([name.clone(), at_nodes.elo_text(), variant.worth.worth_text()].into_iter().chain(tree));
            let speed = variant.speed.speed_ratio.zip(variant.speed.speed_ratio_error);
            let speed = speed.map(|(value, error)| Measure { value, error });
            dots.extend(speed.zip(at_nodes.estimate.measure()).map(|(across, up)| Dot { name, across, up }));
        }
        output.show(reasons);
        let size = if self.rows.has_sizes() { " at the largest size" } else { "" };
        output.say(format!("Worth is the factor on nodes that equals the Elo at equal nodes{size}."));
        let across = format!("Speed, as a ratio to {}", self.baseline);
        output.plot("Elo at equal nodes, against speed", charts::scatter(&across, &dots));
    }
}
