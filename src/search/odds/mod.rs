//! The odds that a late move will raise alpha, from a very small network.
//!
//! History knows how a move has fared elsewhere in the tree; this knows what it does here. A node's hidden layer is
//! the sum of a row for each piece and for each part of its [`Situation`]. A move picks three more rows, and its
//! score is their product with that layer. `standpat-lab odds` trains the weights on the engine's own searches.

// Loops go by index: in a build without link-time optimisation, `zip` stays a call.
#![allow(clippy::needless_range_loop)]

mod features;
pub mod layout;
mod situation;
mod threats;

use std::sync::LazyLock;

pub use self::features::{Features, MoveRows};
use self::layout::{HISTORY_UNIT, ONE, Row, Weights};
pub use self::situation::Situation;
use crate::chess::{Move, PieceKind, Position};

static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| Weights::decode(include_bytes!("../../../networks/odds.bin")));

/// What is worked out once for a node, to judge any of its moves.
///
/// A move's *merit* is its log-odds in 256ths, but for its place in the order.
pub struct Forecast {
    weights: &'static Weights,
    features: Features,
    hidden: Row,
    quiet_history_weight: i32,
}

impl Forecast {
    /// A quiet move's history counts for `history_percent` of what the network has learned.
    #[inline(always)]
    pub fn new(position: &Position, situation: &Situation, history_percent: i32) -> Self {
        Self::using(&WEIGHTS, position, situation, history_percent)
    }

    #[inline(always)]
    pub fn using(weights: &'static Weights, position: &Position, situation: &Situation, history_percent: i32) -> Self {
        let features = Features::new(position, situation);
        let mut hidden = Row::ZERO;
        features.each_input(
            position,
            situation,
            #[inline(always)]
            |row| hidden.add(&weights.rows[row]),
        );
        hidden.rectify();
        let quiet_history_weight = weights.scalar(features.history_weight(true)) * history_percent / 100;
        Self { weights, features, hidden, quiet_history_weight }
    }

    #[inline(always)]
    pub fn quiet_merit(&self, position: &Position, mv: Move, history: i32) -> i32 {
        self.merit(self.features.of_quiet(position, mv), self.quiet_history_weight * history)
    }

    #[inline(always)]
    pub fn capture_merit(&self, position: &Position, mv: Move, victim: PieceKind, history: i32) -> i32 {
        let history_weight = self.weights.scalar(self.features.history_weight(false));
        self.merit(self.features.of_capture(position, mv, victim), history_weight * history)
    }

    /// The log-odds, in hundredths, of a move of this merit once so many have been met.
    #[inline(always)]
    pub fn log_odds(&self, merit: i32, move_count: i32, is_quiet: bool) -> i32 {
        (merit + self.weights.scalar(self.features.lateness(move_count, is_quiet))) * 100 / ONE
    }

    #[inline(always)]
    fn merit(&self, MoveRows { rows, bias }: MoveRows, weighted_history: i32) -> i32 {
        let mut sum = Row::ZERO;
        for index in 0..rows.len() {
            sum.add(&self.weights.rows[rows[index]]);
        }
        let by_position = sum.dot(&self.hidden) >> ONE.ilog2();
        let by_history = weighted_history >> HISTORY_UNIT.ilog2();
        by_position + by_history + self.weights.scalar(bias)
    }
}
