//! What a finished node teaches the histories and the table.

use super::node::{Candidate, Node};
use crate::chess::Move;
use crate::search::ordering::{PieceTo, cutoff_bonus};
use crate::search::table::Entry;
use crate::search::{Bound, Depth, Score, SearchConfig, Searcher, Window};

impl<C: SearchConfig> Searcher<C> {
    /// `window` is the one that the node began with.
    #[inline(always)]
    pub(in crate::search) fn update_histories_and_table(&mut self, node: &Node, window: Window) {
        let bound = window.bound_of(node.best);
        if bound == Bound::Lower
            && let Some(mv) = node.best_move
        {
            self.reward_cutoff(node, mv);
            self.stack[node.ply].cutoffs += u32::from(self.knobs().reductions.by_refutations);
        }
        if bound == Bound::Exact
            && self.knobs().ordering.learn_from_exact
            && let Some(mv) = node.best_move
        {
            self.reward_cutoff(node, mv);
        }
        if bound == Bound::Upper {
            self.learn_from_fail_low(node);
        }
        self.update_corrections(node, bound);
        self.store_node(node, node.best, bound, node.depth);
    }

    fn reward_cutoff(&mut self, node: &Node, mv: Move) {
        let knobs = self.config.knobs();
        let is_surprise = knobs.ordering.surprise && !node.position.in_check() && node.evaluation < node.window.beta;
        let depth = node.depth.whole() + i32::from(is_surprise);
        self.history.reward_cutoff(&knobs.ordering, node.position, &node.context, mv, &node.tried, depth);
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

    /// No reply was good enough, which speaks for the move that led here.
    #[inline(always)]
    fn learn_from_fail_low(&mut self, node: &Node) {
        let knobs = &self.config.knobs().ordering;
        if !knobs.learn_from_fail_low || node.excluded.is_some() {
            return;
        }
        let last = self.stack.before(node.ply, 1);
        let Some(mv) = last.quiet_move() else { return };
        let bonus = cutoff_bonus(knobs, node.depth.whole()) * knobs.fail_low_bonus / 100;
        self.history.update_squares(knobs, !node.position.side(), &last.context, mv, bonus);
        self.history.update_continuations(knobs, &last.context, last.piece_to, bonus);
    }

    /// What a quiet move did to the evaluation is a first opinion of it, and costs nothing.
    #[inline(always)]
    pub(in crate::search) fn learn_from_evaluation(&mut self, node: &Node) {
        let knobs = &self.config.knobs().ordering;
        if !knobs.learn_from_evaluation || node.excluded.is_some() || node.position.in_check() {
            return;
        }
        let last = self.stack.before(node.ply, 1);
        let Some((mv, before)) = last.quiet_move().zip(last.evaluation) else { return };
        let gain = (-node.evaluation - before + 20).clamp(-100, 100);
        self.history.update_squares(knobs, !node.position.side(), &last.context, mv, knobs.evaluation_bonus * gain);
    }

    #[inline(always)]
    pub(in crate::search) fn learn_from_table(&mut self, node: &Node, score: Score) {
        if !self.knobs().ordering.learn_from_table || score < node.window.beta {
            return;
        }
        let Some(mv) = node.table_move().filter(|&mv| node.position.is_legal(mv) && !node.position.is_noisy(mv)) else {
            return;
        };
        let context = self.history_context(node.position, node.ply);
        let knobs = &self.config.knobs().ordering;
        self.history.update(knobs, node.position, &context, mv, cutoff_bonus(knobs, node.depth.whole()) / 2);
    }

    #[inline(always)]
    pub(in crate::search) fn learn_from_research(&mut self, node: &Node, candidate: Candidate, score: Score) {
        let knobs = &self.config.knobs().ordering;
        if !knobs.learn_from_research || !candidate.is_quiet {
            return;
        }
        let bonus = cutoff_bonus(knobs, node.depth.whole());
        let bonus = if score > node.window.alpha { bonus } else { -bonus };
        self.history.update_continuations(knobs, &node.context, self.stack[node.ply].piece_to, bonus);
    }

    /// Only quiet outcomes count, since the evaluation is not meant to see tactics.
    #[inline(always)]
    fn update_corrections(&mut self, node: &Node, bound: Bound) {
        if !self.knobs().evaluation.correction_history {
            return;
        }
        let is_quiet = !node.position.in_check() && node.best_move.is_none_or(|mv| !node.position.is_noisy(mv));
        if is_quiet && node.excluded.is_none() && bound.settles(node.best, node.evaluation) {
            let keys = self.correction_keys(node.position, node.ply);
            self.corrections.learn(&self.config.knobs().evaluation, keys, node.depth, node.best - node.evaluation);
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
        self.table.store(node.position, node.ply, node.fifty_move_draws, entry);
    }
}
