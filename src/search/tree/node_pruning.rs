//! Leaving a node before its moves are searched.

use super::node::Node;
use crate::search::ordering::MovePicker;
use crate::search::{Bound, Depth, Score, SearchConfig, Searcher, Window, see};

impl<C: SearchConfig> Searcher<C> {
    /// These all guess from the evaluation, which says nothing in check or about mates, and is not good
    /// enough for the principal variation.
    #[inline(always)]
    pub(in crate::search) fn prune_node<const PV: bool>(&mut self, node: &mut Node) -> Option<Score> {
        if PV || node.position.in_check() || node.excluded.is_some() || node.window.beta.is_decisive() {
            return None;
        }
        self.reverse_futility(node)
            .or_else(|| self.static_null_move(node))
            .or_else(|| self.razoring(node))
            .or_else(|| self.null_move(node))
            .or_else(|| self.probcut(node))
    }

    /// So far above beta, the few plies that are left will not bring the score back down.
    #[inline(always)]
    pub(in crate::search) fn reverse_futility(&self, node: &Node) -> Option<Score> {
        let knobs = &self.knobs().pruning;
        if !knobs.reverse_futility || node.depth.whole() > knobs.reverse_futility_depth {
            return None;
        }
        if knobs.spare_former_pv && node.was_pv {
            return None;
        }
        if knobs.curved_futility {
            return self.curved_futility(node);
        }
        let plies = node.depth.whole() - i32::from(node.improving);
        let score = node.estimate - knobs.reverse_futility_margin * plies;
        (score >= node.window.beta).then_some(score)
    }

    /// A bold margin near the leaves, and a wary one far from them or where the evaluation has been far off.
    #[inline(always)]
    fn curved_futility(&self, node: &Node) -> Option<Score> {
        let knobs = &self.knobs().pruning;
        let depth = node.depth.whole();
        let has_quiet_move = node.table_move().is_some() && !node.has_noisy_table_move();
        let margin = knobs.curve_square * depth * depth / 16
            + knobs.reverse_futility_margin * depth
            + knobs.curve_correction * node.correction.abs() / 100
            + knobs.curve_quiet_move * i32::from(has_quiet_move)
            - knobs.curve_improving * i32::from(node.improving);
        let beta = node.window.beta;
        (node.estimate >= beta + margin.max(0)).then(|| node.estimate.toward(beta, knobs.curve_damping))
    }

    /// With no threat in sight, passing would keep the evaluation, so the null move need not be played.
    #[inline(always)]
    pub(in crate::search) fn static_null_move(&self, node: &Node) -> Option<Score> {
        let knobs = &self.knobs().pruning;
        if !knobs.static_null_move {
            return None;
        }
        let further_plies = (node.depth.whole() - knobs.static_null_move_depth).max(0);
        let score = node.estimate - knobs.static_null_move_margin * further_plies;
        (score >= node.window.beta && self.is_calm(node) && !self.stack.recently_extended(node.ply)).then_some(score)
    }

    /// Nothing of the mover's hangs, and its king is safe.
    #[inline(always)]
    pub(in crate::search) fn is_calm(&self, node: &Node) -> bool {
        let signals = self.signals(node.ply);
        let us = node.position.side();
        signals.hanging[us].is_empty()
            && !signals.mate_threat
            && signals.king_danger[us] < self.knobs().signals.unsafe_king
    }

    /// So far below alpha only a tactic helps, and quiescence finds most of those.
    #[inline(always)]
    fn razoring(&mut self, node: &Node) -> Option<Score> {
        let knobs = &self.knobs().pruning;
        let depth = node.depth.whole();
        if !knobs.razoring
            || depth > knobs.razoring_depth
            || node.estimate + knobs.razoring_margin * depth > node.window.alpha
        {
            return None;
        }
        let score = self.quiesce::<false>(node.position, node.window, node.ply);
        (score <= node.window.alpha).then_some(score)
    }

    /// A capture that is well above beta in a shallow search would very likely reach beta in a deep one.
    #[inline(always)]
    pub(in crate::search) fn probcut(&mut self, node: &mut Node) -> Option<Score> {
        if !self.knobs().pruning.probcut || node.depth.whole() <= self.knobs().pruning.probcut_reduction {
            return None;
        }
        let Node { position, ply, .. } = *node;
        let depth = node.depth - Depth::plies(self.knobs().pruning.probcut_reduction);
        let window = Window::reaching(node.window.beta + self.knobs().pruning.probcut_margin);
        if node.entry.is_some_and(|entry| entry.depth > depth && entry.score < window.beta) {
            return None;
        }
        let mut picker = MovePicker::forcing(node.table_move(), None);
        while let Some(mv) = self.next_move(&mut picker, position) {
            if !see::swap(position, mv, window.beta - node.evaluation) {
                continue;
            }
            let child = &position.play(mv);
            self.push_move(position, mv, ply);
            let mut score = -self.quiesce::<false>(child, -window, ply.next());
            if score >= window.beta {
                score = -self.search::<false>(child, -window, depth, ply.next(), !node.expects_cutoff);
            }
            self.pop_move();
            if self.was_stopped() {
                return Some(Score::DRAW);
            }
            if score >= window.beta {
                node.best_move = Some(mv);
                self.store_node(node, score, Bound::Lower, depth + Depth::ONE);
                return Some(score);
            }
        }
        None
    }
}
