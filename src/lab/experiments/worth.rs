//! Is it worth its cost? Elo in the unit of nodes, set against time; and how that changes with the size of the search.

use serde::Serialize;

use crate::lab::analysis::speed::Speed;
use crate::lab::stats::{Measure, SIGNIFICANT, Trend};

/// A difference below this many Elo is not worth waiting for.
const NEGLIGIBLE_ELO: f64 = 5.0;
/// A true difference shows four times in five once the half-width is this share of it.
const TELLING_WIDTH: f64 = 0.7;
/// A lead holds if, across the sizes, it can have changed by no more than this share of itself.
const HOLDING_SHARE: f64 = 0.5;
/// An extrapolation reaches this many times the largest size.
const REACH: u64 = 4;

/// Factors, with their 95% half-widths. What the games leave undefined is `None`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Worth {
    /// What doubling the nodes gains at this size.
    pub elo_per_doubling: Option<f64>,
    pub elo_per_doubling_error: Option<f64>,
    /// The factor on nodes that equals the difference in Elo.
    pub worth_nodes: Option<f64>,
    pub worth_nodes_error: Option<f64>,
    /// The factor on the time of a node.
    pub cost_time: Option<f64>,
    pub cost_time_error: Option<f64>,
    /// The Elo that is left once that time is paid for.
    pub net_elo: Option<f64>,
    pub net_elo_error: Option<f64>,
    pub verdict: String,
}

impl Worth {
    /// `speed` is the first player's against the second's. The verdict comes from `judge`.
    pub fn new(elo: Option<Measure>, doubling: Option<Measure>, speed: Option<Speed>) -> Self {
        let gain = doubling.filter(|doubling| doubling.value > 0.0);
        let worth = elo.zip(gain);
        let halvings = speed.and_then(|speed| speed.doublings()).map(|doublings| -doublings);
        let cost = halvings.map(Measure::as_factor);
        let net = worth.zip(halvings).map(|((elo, gain), halvings)| elo - gain.times(halvings));
        Self {
            elo_per_doubling: doubling.map(|doubling| doubling.value),
            elo_per_doubling_error: doubling.map(|doubling| doubling.error),
            worth_nodes: worth.map(|(elo, gain)| (elo.value / gain.value).exp2()),
            worth_nodes_error: worth
                .and_then(|(elo, gain)| elo.over(gain))
                .map(|doublings| doublings.as_factor().error),
            cost_time: cost.map(|cost| cost.value),
            cost_time_error: cost.map(|cost| cost.error),
            net_elo: net.map(|net| net.value),
            net_elo_error: net.map(|net| net.error),
            verdict: String::new(),
        }
    }

    pub fn net(&self) -> Option<Measure> {
        Some(Measure { value: self.net_elo?, error: self.net_elo_error? })
    }

    pub fn worth_text(&self) -> String {
        factor_text(self.worth_nodes, self.worth_nodes_error)
    }

    pub fn cost_text(&self) -> String {
        factor_text(self.cost_time, self.cost_time_error)
    }

    /// Such as `worth 1.12 times the nodes, costs 1.03 times the time: it pays`.
    pub fn sentence(&self) -> String {
        let worth = self.worth_nodes.map(|factor| format!("worth {factor:.2} times the nodes"));
        let cost = self.cost_time.map(|factor| format!("costs {factor:.2} times the time"));
        let subject = if ["pays", "costs"].contains(&self.verdict.as_str()) { "it " } else { "" };
        let parts: Vec<String> = worth.into_iter().chain(cost).collect();
        format!("{}{}{subject}{}", parts.join(", "), if parts.is_empty() { "" } else { ": " }, self.verdict)
    }

    /// The verdict in words, on Elo at equal time. `seconds` is what the run has taken, if that is known.
    pub fn judge(net: Option<Measure>, corrected_p: f64, seconds: f64) -> String {
        let Some(net) = net else { return "too few games, or too one-sided, to weigh".into() };
        let wanted_error = TELLING_WIDTH * net.value.abs().max(NEGLIGIBLE_ELO);
        let more_seconds = seconds * ((net.error / wanted_error).powi(2) - 1.0).max(0.5);
        if corrected_p < SIGNIFICANT {
            if net.value > 0.0 { "pays" } else { "costs" }.into()
        } else if net.value.abs() + net.error <= NEGLIGIBLE_ELO {
            format!("makes no difference beyond {NEGLIGIBLE_ELO} Elo")
        } else if seconds > 0.0 {
            let minutes = (more_seconds / 60.0).ceil();
            let time = match minutes {
                ..2.0 => "1 more minute".into(),
                ..120.0 => format!("{minutes} more minutes"),
                _ => format!("{:.0} more hours", minutes / 60.0),
            };
            format!("too close to call: about {time} would tell")
        } else {
            "too close to call".into()
        }
    }
}

fn factor_text(factor: Option<f64>, error: Option<f64>) -> String {
    match (factor, error) {
        (Some(factor), Some(error)) => format!("{factor:.2} ± {error:.2}"),
        (Some(factor), None) => format!("{factor:.2} ± ?"),
        (None, _) => "-".into(),
    }
}

/// How a difference in Elo changes with the nodes a move: a straight line against their logarithm.
#[derive(Clone, Debug, Serialize)]
pub struct Trajectory {
    pub label: String,
    /// `grows`, `holds`, `fades`, `changes sign` or `cannot tell`.
    pub trend: &'static str,
    /// The change in Elo with each doubling of the size.
    pub slope: f64,
    pub slope_error: f64,
    pub extrapolation: Extrapolation,
}

/// Where the line would be at a size that was not played.
#[derive(Clone, Debug, Serialize)]
pub struct Extrapolation {
    pub nodes: u64,
    pub elo: f64,
    pub elo_error: f64,
}

impl Trajectory {
    /// From nodes and Elo. `significance` is the p-value below which a slope counts. `None` without two sizes.
    pub fn new(label: &str, sizes: &[(u64, Measure)], significance: f64) -> Option<Self> {
        let place = |nodes: u64| (nodes as f64).log2();
        let line = Trend::through(&sizes.iter().map(|&(nodes, elo)| (place(nodes), elo)).collect::<Vec<_>>())?;
        let least = sizes.iter().map(|&(nodes, _)| nodes).min()?;
        let most = sizes.iter().map(|&(nodes, _)| nodes).max()?;
        let [start, end] = [least, most].map(|nodes| line.at(place(nodes)));
        let change = line.slope.scaled(place(most) - place(least));
        let is_clear = |elo: Measure| elo.p_value() < significance;
        let trend = if !is_clear(change) {
            let holds = change.value.abs() + change.error <= HOLDING_SHARE * line.mean().value.abs();
            if holds { "holds" } else { "cannot tell" }
        } else if start.value * end.value < 0.0 && is_clear(start) && is_clear(end) {
            "changes sign"
        } else if end.value.abs() > start.value.abs() {
            "grows"
        } else {
            "fades"
        };
        let nodes = most.saturating_mul(REACH);
        let beyond = line.at(place(nodes));
        let extrapolation = Extrapolation { nodes, elo: beyond.value, elo_error: beyond.error };
        Some(Self { label: label.into(), trend, slope: line.slope.value, slope_error: line.slope.error, extrapolation })
    }

    pub fn slope_text(&self) -> String {
        Measure { value: self.slope, error: self.slope_error }.text()
    }

    pub fn extrapolation_text(&self) -> String {
        let Extrapolation { nodes, elo, elo_error } = self.extrapolation;
        format!("{} at {nodes} nodes", Measure { value: elo, error: elo_error }.text())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measure(value: f64, error: f64) -> Measure {
        Measure { value, error }
    }

    #[test]
    fn a_gain_pays_only_if_it_is_worth_more_nodes_than_it_costs_time() {
        let sentence = |nps| {
            let speed = Speed::given(nps, 1030);
            let worth = Worth::new(Some(measure(32.7, 5.0)), Some(measure(200.0, 10.0)), Some(speed));
            let net = worth.net().unwrap();
            Worth { verdict: Worth::judge(Some(net), net.p_value(), 60.0), ..worth }.sentence()
        };
        assert_eq!(sentence(1000), "worth 1.12 times the nodes, costs 1.03 times the time: it pays");
        assert_eq!(sentence(824), "worth 1.12 times the nodes, costs 1.25 times the time: it costs");
        assert!(sentence(920).ends_with("too close to call: about 2 more minutes would tell"), "{}", sentence(920));
    }

    #[test]
    fn a_trend_is_named_only_where_the_figures_show_it() {
        for (elos, error, expected) in [
            ([-40.0, -80.0], 10.0, "grows"),
            ([80.0, 40.0], 10.0, "fades"),
            ([80.0, 75.0], 10.0, "holds"),
            ([80.0, 40.0], 50.0, "cannot tell"),
            ([40.0, -40.0], 10.0, "changes sign"),
        ] {
            let sizes = [(1000, measure(elos[0], error)), (4000, measure(elos[1], error))];
            let found = Trajectory::new("", &sizes, SIGNIFICANT).unwrap();
            assert_eq!(found.trend, expected);
            assert!((found.extrapolation.elo - (2.0 * elos[1] - elos[0])).abs() < 1e-9);
        }
    }
}
