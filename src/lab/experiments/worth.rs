//! Is it worth its cost? Elo in the unit of nodes, set against time; and how that changes with the size of the search.

use serde::Serialize;

use super::Payoff;
use crate::lab::analysis::speed::Speed;
use crate::lab::stats::{Correction, Measure, Trend, widening};

/// A lead holds if, across the sizes, it can have changed by no more than this share of itself.
const HOLDING_SHARE: f64 = 0.5;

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
    pub verdict: Payoff,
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
            cost_time: speed.and_then(|speed| speed.speed_ratio).map(f64::recip),
            cost_time_error: cost.map(|cost| cost.error),
            net_elo: net.map(|net| net.value),
            net_elo_error: net.map(|net| net.error),
            verdict: Payoff::default(),
        }
    }

    pub fn net(&self) -> Option<Measure> {
        Some(Measure { value: self.net_elo?, error: self.net_elo_error? })
    }

    /// How likely a change that makes no difference at equal time is to seem this far from it.
    pub fn p_value(&self) -> f64 {
        self.net().map_or(1.0, Measure::p_value)
    }

    /// Widens the intervals as its row of the table needs, and gives the verdict. `seconds` is what the run has taken.
    pub fn judge(&mut self, correction: &Correction, row: usize, seconds: Option<f64>) {
        self.net_elo_error = self.net().map(|net| correction.interval(row, net).error);
        for error in [&mut self.worth_nodes_error, &mut self.cost_time_error].into_iter().flatten() {
            *error *= correction.widening;
        }
        self.verdict = Payoff::of(self.net(), correction.is_found(row), seconds);
    }

    /// The worth, the cost, the Elo after the cost, and the verdict.
    pub fn cells(&self) -> [String; 4] {
        [self.worth_text(), self.cost_text(), self.net_text(), self.verdict.to_string()]
    }

    pub fn net_text(&self) -> String {
        self.net().map_or("-".into(), Measure::text)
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
        let subject = if matches!(self.verdict, Payoff::Pays | Payoff::Costs) { "it " } else { "" };
        let parts: Vec<String> = worth.into_iter().chain(cost).collect();
        format!("{}{}{subject}{}", parts.join(", "), if parts.is_empty() { "" } else { ": " }, self.verdict)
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
}

impl Trajectory {
    /// From nodes and Elo. Its interval is widened for being one of so many `trends`. `None` without two sizes.
    pub fn new(label: &str, sizes: &[(u64, Measure)], trends: usize) -> Option<Self> {
        let place = |nodes: u64| (nodes as f64).log2();
        let line = Trend::through(&sizes.iter().map(|&(nodes, elo)| (place(nodes), elo)).collect::<Vec<_>>())?;
        let least = sizes.iter().map(|&(nodes, _)| nodes).min()?;
        let most = sizes.iter().map(|&(nodes, _)| nodes).max()?;
        let [start, end] = [least, most].map(|nodes| line.at(place(nodes)));
        let change = line.slope.scaled(place(most) - place(least));
        let widening = widening(trends);
        let is_clear = |elo: Measure| elo.value.abs() > widening * elo.error;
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
        Some(Self { label: label.into(), trend, slope: line.slope.value, slope_error: widening * line.slope.error })
    }

    pub fn slope_text(&self) -> String {
        Measure { value: self.slope, error: self.slope_error }.text()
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
            let mut worth = Worth::new(Some(measure(32.7, 5.0)), Some(measure(200.0, 10.0)), Some(speed));
            worth.judge(&Correction::new(&[worth.p_value()]), 0, Some(60.0));
            worth.sentence()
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
            let found = Trajectory::new("", &sizes, 1).unwrap();
            assert_eq!(found.trend, expected);
            assert!((found.slope - (elos[1] - elos[0]) / 2.0).abs() < 1e-9);
        }
    }
}
