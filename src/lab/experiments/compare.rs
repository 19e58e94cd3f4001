//! `compare`: how do variants differ from a baseline in speed, tree size and strength, and do they pay?

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Worth;
use super::contrasts::{render_interactions, seconds_played, worth_of};
use super::estimates::{Estimates, Figures, Interaction};
use super::setup::{Contrast, Design, Length, Setup};
use crate::lab::analysis::speed::{self, Speed, Totals};
use crate::lab::output::charts::{self, Dot};
use crate::lab::output::{Findings, Output, Table, percent};
use crate::lab::player::Player;
use crate::lab::player::limit::{Limit, TimeControl};
use crate::lab::runner::{Plan, Standings};
use crate::lab::stats::{Measure, Precision, SIGNIFICANT, holm};
use crate::lab::system::pool::Pool;

const USUAL_SECONDS: f64 = 80.0;
const USUAL_NODES: u64 = 1000;
/// An outside engine may keep all of a short move time in reserve, or overrun it.
const USUAL_OUTSIDE_TIME: Limit = Limit::clock(TimeControl { base_ms: 500, increment_ms: 5, moves: None });
/// The verdict is on equal time, so within a budget the games at equal nodes end at this.
const SIDE_PRECISION: Precision = Precision { error: 30.0, relative: 0.2 };

/// The baseline is the first player. Each other has a pairing at equal nodes, then one at equal time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    depth: u32,
    profiles: Vec<Profile>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Profile {
    speed: Speed,
    to_depth: Totals,
}

/// `fixed` and `timed` are the limits that the user gave.
pub fn setup(players: Vec<Player>, fixed: Option<Limit>, timed: Option<Limit>, design: Design) -> Result<Setup> {
    let are_own = !players.iter().any(Player::is_outside);
    let fixed = fixed.unwrap_or(Limit::nodes(USUAL_NODES));
    let same_size = Limit { time_of_nodes: Some(fixed.nodes.unwrap_or(USUAL_NODES)), ..Limit::NONE };
    let limits = [fixed, timed.unwrap_or(if are_own { same_size } else { USUAL_OUTSIDE_TIME })];
    let contrast = |(first, player): (usize, &Player)| Contrast { label: player.name.clone(), first, second: 0 };
    let contrasts: Vec<Contrast> = players.iter().enumerate().skip(1).map(contrast).collect();
    let mut setup = Setup::of_contrasts(players, &contrasts, &limits, design, Length::Seconds(USUAL_SECONDS));
    setup.refuse_own_limits("compare")?;
    for pairing in &mut setup.pairings {
        pairing.label += &format!(", {}", pairing.limit);
        pairing.precision = (pairing.limit == fixed).then_some(SIDE_PRECISION);
    }
    Setup { prefers_virtual_clock: are_own && timed.is_none(), ..setup }.weighed_at(&[fixed])
}

#[derive(Serialize)]
struct Variant {
    name: String,
    #[serde(flatten)]
    speed: Speed,
    nodes_to_depth: u64,
    seconds_to_depth: f64,
    quiescence_share: Option<f64>,
    /// The baseline has neither.
    equal_nodes: Option<Figures>,
    equal_time: Option<Figures>,
    worth_nodes: Option<f64>,
    worth_nodes_error: Option<f64>,
    /// On the games at equal time.
    verdict: Option<String>,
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
    /// `plan` has the speeds.
    pub fn measure(players: &[Player], plan: &Plan, depth: u32, pool: &Pool) -> Result<Self> {
        let trees = speed::passes(players, Limit::depth(depth), 1, plan.patience(), pool)?.concat();
        let profiles = plan.speeds.iter().zip(trees).map(|(&speed, to_depth)| Profile { speed, to_depth });
        Ok(Self { depth, profiles: profiles.collect() })
    }

    pub fn fits(&self, plan: &Plan) -> bool {
        self.profiles.len() == plan.players.len() && plan.pairings.len() + 2 >= 2 * plan.players.len()
    }

    pub fn findings(&self, standings: &Standings, estimates: &Estimates) -> SideBySide {
        let plan = &standings.plan;
        let mut variants = Vec::new();
        for (index, (player, profile)) in plan.players.iter().zip(&self.profiles).enumerate() {
            let at_nodes = index.checked_sub(1).map(|row| 2 * row);
            let worth = at_nodes.and_then(|pairing| worth_of(standings, estimates, pairing)).unwrap_or_default();
            variants.push(Variant {
                name: player.name.clone(),
                speed: profile.speed,
                nodes_to_depth: profile.to_depth.nodes,
                seconds_to_depth: profile.to_depth.seconds,
                quiescence_share: profile.to_depth.quiescence_share(),
                equal_nodes: at_nodes.map(|pairing| estimates.figures(standings, pairing)),
                equal_time: at_nodes.map(|pairing| estimates.figures(standings, pairing + 1)),
                worth_nodes: worth.worth_nodes,
                worth_nodes_error: worth.worth_nodes_error,
                verdict: None,
                worth,
            });
        }
        judge(&mut variants[1..], seconds_played(standings));
        let baseline = plan.players[0].name.clone();
        SideBySide { baseline, depth: self.depth, variants, interactions: estimates.interactions.clone() }
    }
}

fn judge(variants: &mut [Variant], seconds: f64) {
    let p_value = |variant: &Variant| variant.equal_time.as_ref()?.estimate.p_value;
    let p_values = holm(&variants.iter().map(|variant| p_value(variant).unwrap_or(1.0)).collect::<Vec<_>>());
    for (variant, corrected_p) in variants.iter_mut().zip(p_values) {
        variant.verdict = variant.equal_time.as_ref().map(|figures| match figures.estimate.measure() {
            _ if figures.identical => "plays the same games".into(),
            None if corrected_p < SIGNIFICANT => figures.finding(corrected_p, ["pays", "costs"]).into(),
            elo => Worth::judge(elo, corrected_p, seconds),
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
                variant.nodes_to_depth.to_string(),
                format!("{:.0} ms", 1000.0 * variant.seconds_to_depth),
                variant.quiescence_share.map_or("-".into(), percent),
            ];
            let (Some(at_nodes), Some(at_time)) = (&variant.equal_nodes, &variant.equal_time) else {
                reasons.row([name, "0".into(), "1".into(), "1".into()].into_iter().chain(tree));
                continue;
            };
            let verdict = variant.verdict.clone().unwrap_or_default();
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
        render_interactions(&self.interactions, output);
        output.plot("Elo, with 95% intervals", charts::forest(&forest));
        let across = format!("Speed, as a ratio to {}", self.baseline);
        output.plot("Elo at equal nodes, against speed", charts::scatter(&across, &dots));
    }
}
