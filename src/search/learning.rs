//! What a finished node teaches the histories and the table.

use super::history::{Context, Slot};
use super::node::Node;
use super::{Bound, Config, Ply, Searcher, Window};
use crate::chess::{Bitboard, Move, Position};

/// From this depth on, a cutoff earns no more history.
const FULL_BONUS_DEPTH: i32 = 10;

impl<C: Config> Searcher<C> {
    #[inline(always)]
    pub(super) fn context(&self, position: &Position, ply: Ply) -> Context {
        let threats = if self.knobs().ordering.threat_history { position.threats() } else { Bitboard::FULL };
        Context { earlier: self.stack.last_moves(ply), threats }
    }

    /// `window` is the one that the node began with.
    #[inline(always)]
    pub(super) fn conclude(&mut self, node: &Node, window: Window) {
        let bound = window.bound_of(node.best);
        if let (Bound::Lower, Some(mv)) = (bound, node.best_move) {
            self.reward_cutoff(node, mv);
            self.stack[node.ply].cutoffs += u32::from(self.knobs().reductions.by_refutations);
        }
        self.correct_evaluation(node, bound);
        self.store_node(node, node.best, bound, node.depth);
    }

    fn reward_cutoff(&mut self, node: &Node, mv: Move) {
        let (knobs, position) = (&self.config.knobs().ordering, node.position);
        let is_quiet = !position.is_noisy(mv);
        let bonus = knobs.history_bonus * (2 * node.depth.whole().min(FULL_BONUS_DEPTH) - 1) / 2;
        self.history.learn(knobs, position, &node.context, mv, bonus);
        // A capture's success says nothing against the quiet moves.
        for &failed in node.tried.iter().filter(|&&failed| is_quiet || position.is_noisy(failed)) {
            self.history.learn(knobs, position, &node.context, failed, -bonus);
        }
        if !is_quiet {
            return;
        }
        let killers = &mut self.stack[node.ply].killers;
        if knobs.killers && killers[0] != Some(mv) {
            *killers = [Some(mv), killers[0]];
        }
        if knobs.countermoves {
            self.history.set_countermove(&node.context, mv);
        }
        if self.knobs().reductions.spare_history {
            self.history.count_cutoff(Slot::of(position, mv));
        }
    }

    /// Only quiet outcomes count, since the evaluation is not meant to see tactics.
    #[inline(always)]
    fn correct_evaluation(&mut self, node: &Node, bound: Bound) {
        if !self.knobs().evaluation.correction_history {
            return;
        }
        let is_quiet = !node.position.in_check() && node.best_move.is_none_or(|mv| !node.position.is_noisy(mv));
        if is_quiet && node.excluded.is_none() && bound.settles(node.best, node.evaluation) {
            self.corrections.learn(
                self.correction_keys(node.position, node.ply),
                node.depth,
                node.best - node.evaluation,
            );
        }
    }
}
