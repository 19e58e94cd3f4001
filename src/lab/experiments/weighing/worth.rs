//! Is it worth its cost? Elo in the unit of nodes, set against time.

use serde::Serialize;

use super::{Payoff, SoFar};
use crate::lab::analysis::speed::Speed;
use crate::lab::stats::{Correction, Measure};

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
        }
    }

    pub fn net(&self) -> Option<Measure> {
        Some(Measure { value: self.net_elo?, error: self.net_elo_error? })
    }

    /// How likely a change that makes no difference at equal time is to seem this far from it.
    pub fn p_value(&self) -> f64 {
        self.net().map_or(1.0, Measure::p_value)
    }

    /// Widens the intervals as its row of the table needs, and gives the verdict.
    pub fn judge(&mut self, correction: &Correction, row: usize, so_far: Option<SoFar>) -> Payoff {
        self.net_elo_error = self.net().map(|net| correction.interval(row, net).error);
        for error in [&mut self.worth_nodes_error, &mut self.cost_time_error].into_iter().flatten() {
            *error *= correction.widening;
        }
        Payoff::of(self.net(), correction.is_found(row), so_far)
    }

    /// The worth, the cost, and the Elo after the cost.
    pub fn cells(&self) -> [String; 3] {
        let cost = factor_text(self.cost_time, self.cost_time_error);
        [self.worth_text(), cost, self.net().map_or("-".into(), Measure::text)]
    }

    pub fn worth_text(&self) -> String {
        factor_text(self.worth_nodes, self.worth_nodes_error)
    }
}

fn factor_text(factor: Option<f64>, error: Option<f64>) -> String {
    match (factor, error) {
        (Some(factor), Some(error)) => format!("{factor:.2} ± {error:.2}"),
        (Some(factor), None) => format!("{factor:.2} ± ?"),
        (None, _) => "-".into(),
    }
}

#[test]
fn a_gain_pays_only_if_it_is_worth_more_nodes_than_it_costs_time() {
    let [elo, doubling] = [(32.7, 5.0), (200.0, 10.0)].map(|(value, error)| Some(Measure { value, error }));
    for (nps, cost, verdict) in [
        (1000, "1.03", "pays"),
        (824, "1.25", "costs"),
        (920, "1.12", "too close to call: about 2 more minutes would tell"),
    ] {
        let mut worth = Worth::new(elo, doubling, Some(Speed::given(nps, 1030)));
        let payoff =
            worth.judge(&Correction::new(&[worth.p_value()]), 0, Some(SoFar { seconds: 60.0, next_widening: 1.0 }));
        let [worth, cost_in_time, _] = worth.cells();
        assert!(worth.starts_with("1.12") && cost_in_time.starts_with(cost), "{worth} {cost_in_time}");
        assert_eq!(payoff.to_string(), verdict);
    }
}
