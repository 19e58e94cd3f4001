//! The logarithmic rule: how much a late move is reduced, by all that is known of it and of its node.

use super::node::{Candidate, Node};
use crate::search::{SearchConfig, Searcher};

/// The size of correction that leaves a reduction as it is.
const NEUTRAL_CORRECTION: i32 = 18;
/// A greater one earns no more depth.
const LARGE_CORRECTION: i32 = 80;

/// Natural logarithms in hundredths, from the series of ln(n / (n - 1)); floating-point `ln` is not
/// constant, and may differ between platforms.
static LOGARITHMS: [i32; 64] = {
    let mut table = [0; 64];
    let mut sum = 0.0;
    let mut n = 2;
    while n < 64 {
        let x = 1.0 / (2 * n - 1) as f64;
        sum += 2.0 * (x + x * x * x / 3.0 + x * x * x * x * x / 5.0);
        table[n] = (100.0 * sum + 0.5) as i32;
        n += 1;
    }
    table
};

impl<C: SearchConfig> Searcher<C> {
    /// The core of the logarithmic rule, in hundredths of a ply.
    #[inline(always)]
    pub(super) fn base_reduction(&self, node: &Node, candidate: Candidate) -> i32 {
        let knobs = &self.knobs().reductions;
        let logarithm = |n: i32| LOGARITHMS[(n as usize).min(63)];
        let merit = if knobs.by_history { 100 * candidate.history / knobs.history_per_ply } else { 0 };
        knobs.base + knobs.slope * logarithm(node.depth.whole()) * logarithm(node.move_count) / 10_000 - merit
    }

    /// The whole rule, in hundredths of a ply.
    #[inline(always)]
    pub(super) fn logarithmic<const PV: bool>(&self, node: &Node, candidate: Candidate, is_forcing: bool) -> i32 {
        let knobs = &self.knobs().reductions;
        let follows_noisy_table_move = candidate.is_quiet && node.has_noisy_table_move();
        let is_neutral = knobs.neutral_evasions && node.position.in_check();
        let is_worsening = self.knobs().pruning.improving && !node.improving && !is_neutral;
        self.base_reduction(node, candidate)
            + knobs.not_improving * i32::from(is_worsening)
            + knobs.after_best_move * i32::from(node.best_move.is_some())
            + self.cut_node_extra(node)
            + knobs.table_move_extra * i32::from(knobs.by_table_move && follows_noisy_table_move)
            - self.pv_relief::<PV>(node)
            - self.correction_relief(node)
            - knobs.forcing_relief * i32::from(is_forcing)
    }

    /// A node that should have cut off by now, and has not, will hardly do so with a later move.
    #[inline(always)]
    fn cut_node_extra(&self, node: &Node) -> i32 {
        let knobs = &self.knobs().reductions;
        let is_spared = knobs.by_pv_entry && node.was_pv;
        knobs.cut_node_extra * i32::from(knobs.cut_nodes && node.expects_cutoff && !is_spared)
    }

    /// Where the evaluation has been far off, a shallow search deserves less trust.
    #[inline(always)]
    fn correction_relief(&self, node: &Node) -> i32 {
        if !self.knobs().evaluation.correction_history {
            return 0;
        }
        let size = node.correction.abs().min(LARGE_CORRECTION);
        self.knobs().reductions.correction_relief * (size - NEUTRAL_CORRECTION)
    }

    /// An error costs most on the principal variation, and in positions that may return to it.
    #[inline(always)]
    fn pv_relief<const PV: bool>(&self, node: &Node) -> i32 {
        let knobs = &self.knobs().reductions;
        if !node.was_pv {
            return 0;
        }
        let mut relief = knobs.once_on_pv;
        if PV {
            let width = (node.window.beta - node.window.alpha).min(self.root_width);
            relief += knobs.on_pv + knobs.window_relief * width / self.root_width;
        }
        if let Some(entry) = node.entry.filter(|entry| knobs.by_pv_entry && entry.bound.is_some()) {
            relief += knobs.good_entry_relief * i32::from(entry.score > node.window.alpha);
            relief += knobs.deep_entry_relief * i32::from(entry.depth >= node.depth);
        }
        relief
    }
}
