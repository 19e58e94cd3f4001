//! What a finished node teaches the histories and the table.

use super::node::Node;
use crate::chess::Move;
use crate::search::ordering::PieceTo;
use crate::search::table::Entry;
use crate::search::{Bound, Depth, Score, SearchConfig, Searcher, Window};

impl<C: SearchConfig> Searcher<C> {
    /// `window` is the one that the node began with.
    #[inline(always)]
    pub(in crate::search) fn update_histories_and_table<const PV: bool>(&mut self, node: &mut Node, window: Window) {
        let bound = window.bound_of(node.best);
        if bound == Bound::Lower
            && let Some(mv) = node.best_move
        {
            self.reward_cutoff(node, mv);
        }
        if bound == Bound::Upper {
            self.reward_unrefuted_move::<PV>(node);
            node.was_pv |=
                self.knobs().table.inherits_pv && node.move_count > 2 && self.stack.before(node.ply, 1).was_pv;
        }
        self.update_corrections(node, bound);
        self.store_node(node, node.best, bound, node.depth);
    }

    fn reward_cutoff(&mut self, node: &Node, mv: Move) {
        let knobs = self.config.knobs();
        self.history.reward_cutoff(&knobs.ordering, node.position, &node.context, mv, &node.tried, node.depth.whole());
        if node.position.is_noisy(mv) {
            return;
        }
        if knobs.ordering.killers {
            self.stack[node.ply].add_killer(mv);
        }
        if knobs.reductions.spare_history {
            self.history.count_cutoff(PieceTo::of(node.position, mv));
        }
    }

    /// Only quiet outcomes count, since the evaluation is not meant to see tactics.
    #[inline(always)]
    fn update_corrections(&mut self, node: &Node, bound: Bound) {
        if !self.knobs().evaluation.correction_history || self.known_ending(node.position).is_some() {
            return;
        }
        let is_quiet = !node.position.in_check() && node.best_move.is_none_or(|mv| !node.position.is_noisy(mv));
        if is_quiet && node.excluded.is_none() && bound.settles(node.best, node.evaluation) {
            let keys = self.correction_keys(node.position, node.ply);
            self.corrections.learn(&self.config.knobs().evaluation, keys, node.depth, node.best - node.evaluation);
        }
    }

    /// A pruned node has no result, but the next iteration will ask for its evaluation again.
    #[inline(always)]
    pub(super) fn store_evaluation(&self, node: &Node) {
        if self.knobs().table.pruned_nodes && self.knobs().table.enabled && node.entry.is_none() {
            self.table.store_evaluation(&self.knobs().table, node.position, node.raw_evaluation);
        }
    }

    #[inline(always)]
    pub(super) fn store_node(&self, node: &Node, score: Score, bound: Bound, depth: Depth) {
        // With a move left out, the result is not this position's.
        if !self.knobs().table.enabled || node.excluded.is_some() {
            return;
        }
        let entry = Entry {
            mv: node.best_move,
            score,
            bound: Some(bound),
            evaluation: node.raw_evaluation,
            depth,
            was_pv: node.was_pv,
        };
        self.table.store(&self.knobs().table, node.position, node.ply, node.fifty_move_draws, entry);
    }
}
