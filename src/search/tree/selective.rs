//! Tord Romstad's reductions, which go by what a move does to the evaluation and its parts.

use super::node::{Candidate, Node};
use crate::chess::Move;
use crate::search::{Depth, SearchConfig, Searcher};

/// The shortfall against alpha that costs a move a quarter of a ply.
const SHORTFALL_PER_QUARTER: i32 = 40;
const MOST_SELECTIVE_REDUCTION: Depth = Depth::plies(4);

impl<C: SearchConfig> Searcher<C> {
    /// Romstad's reduction: a ply, and more for coming late, for leaving the score short of alpha, and for a bad history.
    #[inline(always)]
    pub(super) fn selective(&self, node: &Node, candidate: Candidate) -> Depth {
        let score_after = -self.stack[node.ply.next()].evaluated.score;
        let shortfall = node.window.alpha - score_after;
        let quarters = node.move_count / 4
            + (shortfall / SHORTFALL_PER_QUARTER).clamp(0, 6)
            + 2 * i32::from(candidate.history < 0);
        (Depth::ONE + Depth::quarters(quarters)).min(MOST_SELECTIVE_REDUCTION)
    }

    /// Romstad's five signs that a late move is promising all the same.
    #[inline(always)]
    pub(super) fn is_exempt(&self, node: &Node, mv: Move) -> bool {
        let knobs = &self.knobs().reductions;
        let frame = &self.stack[node.ply];
        (knobs.spare_extended && frame.extended)
            || (knobs.spare_after_extension && self.stack.recently_extended(node.ply))
            || (knobs.spare_threats && self.threatens_or_escapes(node, mv))
            || (knobs.spare_jumps && self.largest_rise(node) >= knobs.jump)
            || (knobs.spare_history
                && self.history.cutoffs(frame.piece_to) * knobs.nodes_per_cutoff as u64 > self.nodes())
    }

    #[inline(always)]
    fn threatens_or_escapes(&self, node: &Node, mv: Move) -> bool {
        let before = self.signals(node.ply);
        let after = self.signals(node.ply.next());
        let us = node.position.side();
        after.mate_threat
            || (after.hanging[!us] & !before.hanging[!us]).any()
            || (before.hanging[us].contains(mv.from()) && !after.hanging[us].contains(mv.to()))
    }

    #[inline(always)]
    fn largest_rise(&self, node: &Node) -> i32 {
        let score_rise = -self.stack[node.ply.next()].evaluated.score - self.stack[node.ply].evaluated.score;
        score_rise.max(self.pressure_rise(node)).max(self.passer_rise(node))
    }
}
