//! A change to the length of a run that has begun. It is a line of the log, and holds from there on.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::Plan;
use crate::lab::stats::Precision;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Amendment {
    pub rounds: Option<u64>,
    pub deadline: Option<f64>,
    /// By pairing.
    pub precisions: Vec<Option<Precision>>,
    /// Whether the user asked for more, and so may have seen the result so far.
    pub is_extension: bool,
}

impl Amendment {
    /// One that changes nothing yet.
    pub fn of(plan: &Plan) -> Self {
        let precisions = plan.pairings.iter().map(|pairing| pairing.precision).collect();
        Self { rounds: plan.rounds, deadline: plan.deadline, precisions, is_extension: false }
    }

    pub(super) fn apply(&self, plan: &mut Plan) -> Result<()> {
        ensure!(self.precisions.len() == plan.pairings.len(), "the new length does not fit the plan");
        plan.rounds = self.rounds;
        plan.deadline = self.deadline;
        plan.budget = None;
        for (pairing, &precision) in plan.pairings.iter_mut().zip(&self.precisions) {
            pairing.precision = precision;
        }
        Ok(())
    }
}

/// Where a run stood when it was last extended, or else at its start.
#[derive(Clone, Copy, Default)]
pub struct Leg {
    pub pairs_before: u64,
    pub seconds_before: f64,
}
