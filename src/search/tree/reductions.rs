//! Moves that cost more than a ply. One that turns out well is searched again in full.

use super::node::{Candidate, Node};
use crate::chess::Position;
use crate::knobs::LateMoves;
use crate::search::{Depth, Score, SearchConfig, Searcher};

impl<C: SearchConfig> Searcher<C> {
    /// Late move reductions (LMR): once the first moves have failed low, the rest most likely will too.
    #[inline(always)]
    pub(in crate::search) fn reduction<const PV: bool>(
        &self,
        node: &Node,
        candidate: Candidate,
        child: &Position,
    ) -> Depth {
        let knobs = &self.knobs().reductions;
        if !self.is_late(node) {
            return Depth::ZERO;
        }
        let is_forcing = !candidate.is_quiet || child.in_check();
        match knobs.late_moves {
            LateMoves::OnePly if !PV && !is_forcing => Depth::ONE,
            LateMoves::Logarithmic if !is_forcing || knobs.forcing_moves => {
                let least_plies = -i32::from(knobs.negative && self.may_extend(node));
                Depth::plies((self.logarithmic::<PV>(node, candidate, is_forcing) / 100).max(least_plies))
            }
            LateMoves::Selective if !self.is_exempt(node, candidate.mv) => self.selective(node, candidate),
            _ => Depth::ZERO,
        }
    }

    #[inline(always)]
    pub(super) fn is_logarithmic(&self) -> bool {
        self.knobs().reductions.late_moves == LateMoves::Logarithmic
    }

    #[inline(always)]
    pub(super) fn is_late(&self, node: &Node) -> bool {
        let knobs = &self.knobs().reductions;
        node.move_count > knobs.after_moves && node.depth.whole() >= knobs.depth
    }

    /// Once a good move is known, a better one is unlikely.
    #[inline(always)]
    pub(in crate::search) fn reduction_after_alpha(&self, node: &Node) -> Depth {
        let knobs = &self.knobs().reductions;
        let applies = knobs.after_alpha
            && (3..=knobs.after_alpha_depth).contains(&node.depth.whole())
            && !node.has_cut_off()
            && !node.best.is_decisive();
        if applies { Depth::ONE } else { Depth::ZERO }
    }

    /// About how many plies a quiet move will be searched to, which is what pruning it would lose.
    #[inline(always)]
    pub(in crate::search) fn expected_depth(&self, node: &Node, candidate: Candidate) -> i32 {
        if !self.is_logarithmic() {
            return node.depth.whole();
        }
        let relief = self.knobs().pruning.former_pv_relief * i32::from(node.was_pv);
        let hundredths = self.base_reduction(node, candidate) - relief;
        (node.depth.whole() - hundredths / 100).max(0)
    }

    /// What to add to the depth of the second search, given the reduced one's score.
    #[inline(always)]
    pub(in crate::search) fn research_adjustment(&self, node: &Node, score: Score) -> Depth {
        let knobs = &self.knobs().reductions;
        if !knobs.adaptive_research {
            return Depth::ZERO;
        }
        let lead = score - node.best;
        let goes_deeper = lead > knobs.deeper_lead + 2 * node.depth.whole() && self.may_extend(node);
        let goes_shallower = lead < knobs.shallower_lead;
        Depth::plies(i32::from(goes_deeper) - i32::from(goes_shallower))
    }

    /// What to add to the depth after a reduced move, now that the evaluation shows what the move did.
    #[inline(always)]
    pub(in crate::search) fn hindsight(&self, node: &Node) -> Depth {
        let knobs = &self.knobs().reductions;
        if !knobs.hindsight || node.excluded.is_some() || node.position.in_check() {
            return Depth::ZERO;
        }
        let last = self.stack.before(node.ply, 1);
        match last.evaluation.map(|before| -node.evaluation - before) {
            Some(gain) if gain > 0 && last.reduction >= Depth::plies(knobs.hindsight_plies) => Depth::ONE,
            Some(gain) if gain < -knobs.hindsight_loss && last.reduction > Depth::ZERO => Depth::plies(-1),
            _ => Depth::ZERO,
        }
    }

    /// A node that should have a good move and has none stored is badly ordered, and was not important so far.
    #[inline(always)]
    pub(in crate::search) fn internal_iterative_reduction<const PV: bool>(&self, node: &Node) -> Depth {
        let applies = self.knobs().reductions.internal_iterative
            && self.knobs().table.enabled
            && (PV || node.expects_cutoff)
            && node.depth.whole() >= self.knobs().reductions.internal_iterative_depth
            && node.table_move().is_none()
            && node.excluded.is_none();
        if applies { Depth::ONE } else { Depth::ZERO }
    }
}
