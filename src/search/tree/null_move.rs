//! Null-move pruning: if passing still reaches beta, some move surely does.

use super::node::Node;
use crate::knobs::NullReduction;
use crate::search::{Depth, Ply, Score, SearchConfig, Searcher, Window};

impl<C: SearchConfig> Searcher<C> {
    #[inline(always)]
    pub(in crate::search) fn null_move(&mut self, node: &Node) -> Option<Score> {
        if !self.knobs().null_move.enabled || !self.may_pass(node) {
            return None;
        }
        let beta = node.window.beta;
        let depth = node.depth - Depth::ONE - Depth::plies(self.null_reduction(node));
        let child = &node.position.pass();
        self.table.shared.prefetch(child.key());
        self.push_ply(node.position, None, node.ply);
        let hidden = self.repetitions.hide_earlier();
        let score = -self.search::<false>(child, -Window::reaching(beta), depth, node.ply.next(), !node.expects_cutoff);
        self.repetitions.restore(hidden);
        self.repetitions.pop();

        if score < beta {
            return self.threat_return(node, score);
        }
        // A mate that starts with a pass proves nothing.
        self.verifies(node, depth).then_some(if score.is_decisive() { beta } else { score })
    }

    /// With pawns alone, or in a known ending, much hangs on having to move. Two passes in a row only waste depth.
    #[inline(always)]
    fn may_pass(&self, node: &Node) -> bool {
        let knobs = &self.knobs().null_move;
        let least_lead = knobs.lead - knobs.lead_per_ply * node.depth.whole();
        node.depth.whole() >= knobs.depth
            && (!knobs.cut_nodes_only || node.expects_cutoff)
            && (!knobs.by_evaluation || node.estimate >= node.window.beta)
            && (!knobs.by_lead || node.evaluation >= node.window.beta + least_lead)
            && self.stack.before(node.ply, 1).mv.is_some()
            && node.position.non_pawn_pieces(node.position.side()).any()
            && node.ply >= self.first_null_ply
            && self.known_ending(node.position).is_none()
    }

    /// R, in plies.
    #[inline(always)]
    pub(in crate::search) fn null_reduction(&self, node: &Node) -> i32 {
        let depth = node.depth.whole();
        let lead = node.estimate - node.window.beta;
        let knobs = &self.knobs().null_move;
        match knobs.reduction {
            NullReduction::Stepped => 2 + i32::from(depth >= 6),
            NullReduction::Scaled => {
                let for_depth = (knobs.scaled_base + knobs.scaled_slope * depth) / 12;
                let for_lead = (lead / knobs.scaled_lead).clamp(0, 3);
                for_depth + for_lead
            }
            NullReduction::Dynamic => self.dynamic_reduction(node, lead),
        }
    }

    /// Danger needs depth to show, while a large and quiet lead needs little proof.
    #[inline(always)]
    fn dynamic_reduction(&self, node: &Node, lead: i32) -> i32 {
        let knobs = &self.knobs().signals;
        let signals = self.signals(node.ply);
        let us = node.position.side();
        let dangers = i32::from(signals.king_danger[us] >= knobs.unsafe_king)
            + i32::from(signals.passed_pawns[!us] >= knobs.strong_passers);
        if dangers > 0 || !self.is_calm(node) || self.stack.recently_extended(node.ply) {
            return 3 - dangers;
        }
        let leads = &self.knobs().null_move;
        3 + i32::from(lead >= leads.huge_lead) + i32::from(lead >= leads.extreme_lead)
    }

    /// If passing loses much just after a reduced move, that move carried a threat. Failing low here
    /// makes the parent search it again at full depth.
    #[inline(always)]
    fn threat_return(&self, node: &Node, passing_score: Score) -> Option<Score> {
        let knobs = &self.knobs().null_move;
        if !knobs.threat_return || self.stack.before(node.ply, 1).reduction == Depth::ZERO {
            return None;
        }
        (passing_score + knobs.threat_margin < node.window.beta).then_some(node.window.alpha)
    }

    /// In zugzwang a real move does worse than the pass, which a search without passes shows.
    #[inline(always)]
    fn verifies(&mut self, node: &Node, depth: Depth) -> bool {
        if !self.knobs().null_move.verification
            || node.depth.whole() < self.knobs().null_move.verification_depth
            || self.first_null_ply > Ply::ROOT
        {
            return true;
        }
        let plies_without_passes = 1 + (3 * depth.whole().max(0) / 4) as u8;
        self.first_null_ply = Ply(node.ply.0.saturating_add(plies_without_passes));
        let score = self.search::<false>(node.position, Window::reaching(node.window.beta), depth, node.ply, false);
        self.first_null_ply = Ply::ROOT;
        score >= node.window.beta
    }
}
