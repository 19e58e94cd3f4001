//! What a node teaches the histories about the move that led to it.

use super::node::Node;
use crate::search::ordering::{LastMove, cutoff_bonus};
use crate::search::{SearchConfig, Searcher};

impl<C: SearchConfig> Searcher<C> {
    /// Few moves ever cut off, but each one that is searched shows what it does to the evaluation.
    #[inline(always)]
    pub(in crate::search) fn credit_evaluation_change(&mut self, node: &Node) {
        let knobs = &self.config.knobs().ordering;
        if !knobs.evaluation_history || node.position.in_check() || node.excluded.is_some() {
            return;
        }
        let was_searched = node.entry.is_some_and(|entry| entry.bound.is_some());
        if was_searched && node.depth.whole() >= knobs.evaluation_depth {
            return;
        }
        if let Some(before) = self.stack.before(node.ply, 1).evaluation
            && let Some(last) = self.last_quiet_move(node)
        {
            let bonus = knobs.evaluation_rate * (-node.evaluation - before);
            self.history.update_squares(&last, bonus.clamp(-knobs.evaluation_loss, knobs.evaluation_gain));
        }
    }

    /// No reply was good enough where one was expected, so the last move was better than its place in the order.
    #[inline(always)]
    pub(super) fn reward_unrefuted_move<const PV: bool>(&mut self, node: &Node) {
        let knobs = &self.config.knobs().ordering;
        if !knobs.fail_low_history || !knobs.history || !(PV || node.expects_cutoff) || node.excluded.is_some() {
            return;
        }
        let bonus = cutoff_bonus(knobs, node.depth.whole());
        if let Some(last) = self.last_quiet_move(node) {
            self.history.update_squares(&last, bonus * self.surprise(node) / 100);
            self.history.update_reply(&last, bonus * knobs.fail_low_continuation / 100);
        } else if let Some((last, victim)) = self.last_move(node).zip(self.stack.before(node.ply, 1).victim) {
            self.history.update_capture(&last, victim, bonus * knobs.fail_low_capture / 100);
        }
    }

    /// How much a fail-low says for the last move, in hundredths of a cutoff.
    #[inline(always)]
    fn surprise(&self, node: &Node) -> i32 {
        let knobs = &self.knobs().ordering;
        let parent = self.stack.before(node.ply, 1);
        let has_dropped = !node.position.in_check() && node.best <= node.evaluation - knobs.fail_low_drop_margin;
        let has_gained = parent.evaluation.is_some_and(|before| -node.best >= before + knobs.fail_low_gain_margin);
        knobs.fail_low_base
            + (knobs.fail_low_per_move * parent.move_count).min(knobs.fail_low_lateness)
            + knobs.fail_low_table_move * i32::from(parent.is_table_move)
            + knobs.fail_low_drop * i32::from(has_dropped)
            + knobs.fail_low_gain * i32::from(has_gained)
    }

    #[inline(always)]
    fn last_move(&self, node: &Node) -> Option<LastMove> {
        let parent = self.stack.before(node.ply, 1);
        let side = !node.position.side();
        Some(LastMove { mv: parent.mv?, side, piece_to: parent.piece_to, context: parent.context })
    }

    #[inline(always)]
    fn last_quiet_move(&self, node: &Node) -> Option<LastMove> {
        let is_capture = self.stack.before(node.ply, 1).victim.is_some();
        self.last_move(node).filter(|last| !is_capture && last.mv.promotion().is_none())
    }
}
