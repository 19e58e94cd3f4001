//! Skipping moves that are unlikely to matter.

use super::node::{Candidate, Node};
use crate::chess::PieceKind;
use crate::search::ordering::{HISTORY_LIMIT, MovePicker};
use crate::search::{SearchConfig, Searcher, see};

impl<C: SearchConfig> Searcher<C> {
    /// Nothing is skipped until some move has avoided mate, so a mate is never claimed falsely. Nor is
    /// anything once a mate is known: against that, every move looks futile, and no shorter one would be found.
    #[inline(always)]
    pub(in crate::search) fn prunes_move(
        &self,
        node: &mut Node,
        candidate: Candidate,
        picker: &mut MovePicker,
    ) -> bool {
        if node.best.is_loss() || (-node.window.alpha).is_loss() {
            return false;
        }
        let knobs = &self.knobs().pruning;
        let is_late = self.is_past_late_move_count(node);
        if is_late && knobs.spare_checks {
            picker.skip_quiets_but_checks(node.position);
        } else if is_late {
            picker.skip_quiets();
        }
        if !candidate.is_quiet {
            let is_known_to_be_safe = self.knobs().ordering.losing_captures_last && picker.is_before_quiets();
            return !is_known_to_be_safe
                && (self.is_futile_capture(node, candidate) || self.loses_forcing_move(node, candidate));
        }
        if !(knobs.futility || knobs.history || knobs.see_quiets || knobs.see_captures) {
            return false;
        }
        if node.position.gives_check(candidate.mv) {
            return self.loses_forcing_move(node, candidate);
        }
        let depth = self.expected_depth(node, candidate);
        self.has_bad_history(node, candidate)
            || self.is_futile(node, candidate, depth)
            || self.loses_quiet_move(node, candidate, depth)
    }

    /// Late move pruning (LMP): with good ordering, a quiet move this late almost never cuts off.
    #[inline(always)]
    fn is_past_late_move_count(&self, node: &Node) -> bool {
        let knobs = &self.knobs().pruning;
        if !knobs.late_moves || node.position.non_pawn_pieces(node.position.side()).is_empty() {
            return false;
        }
        let count = knobs.late_moves_base + knobs.late_moves_slope * node.depth.whole().pow(2) / 16;
        node.move_count >= if knobs.improving && !node.improving { count / 2 } else { count }
    }

    /// A quiet move seldom gains much, and less the sooner the search ends. Its bound counts in the result.
    #[inline(always)]
    fn is_futile(&self, node: &mut Node, candidate: Candidate, depth: i32) -> bool {
        let knobs = &self.knobs().pruning;
        if !knobs.futility || depth > knobs.futility_depth || node.position.in_check() {
            return false;
        }
        let merit = knobs.futility_history * candidate.history / HISTORY_LIMIT;
        let bound = node.evaluation + knobs.futility_base + knobs.futility_margin * depth + merit;
        let is_futile = bound <= node.window.alpha;
        if is_futile {
            node.best = node.best.max(bound);
        }
        is_futile
    }

    /// A losing capture keeps little of its victim, so it hardly helps a side that is far behind.
    #[inline(always)]
    fn is_futile_capture(&self, node: &Node, Candidate { mv, .. }: Candidate) -> bool {
        let knobs = &self.knobs().pruning;
        let depth = node.depth.whole();
        let kept = node.position.victim(mv).map_or(0, PieceKind::value) / 10;
        // Otherwise captures that win would come here too.
        knobs.capture_futility
            && self.knobs().ordering.losing_captures_last
            && depth <= knobs.capture_futility_depth
            && !node.position.in_check()
            && node.evaluation + knobs.capture_futility_margin * depth + kept <= node.window.alpha
            && node.table_move() != Some(mv)
            && !node.position.gives_check(mv)
            && !self.may_force_stalemate(node, mv)
    }

    /// A move that has failed again and again will not succeed this near the leaves.
    #[inline(always)]
    fn has_bad_history(&self, node: &Node, candidate: Candidate) -> bool {
        let knobs = &self.knobs().pruning;
        let depth = node.depth.whole();
        knobs.history && depth <= knobs.history_depth && candidate.history < -knobs.history_margin * depth
    }

    /// A sacrifice needs depth to pay off.
    #[inline(always)]
    pub(in crate::search) fn loses_forcing_move(&self, node: &Node, candidate: Candidate) -> bool {
        let knobs = &self.knobs().pruning;
        let depth = node.depth.whole();
        knobs.see_captures
            && depth <= knobs.see_depth
            && !see::swap(node.position, candidate.mv, -knobs.see_captures_margin * depth)
            && !self.may_force_stalemate(node, candidate.mv)
    }

    /// So does putting a piece where it is taken, with no check to gain time by.
    #[inline(always)]
    fn loses_quiet_move(&self, node: &Node, candidate: Candidate, depth: i32) -> bool {
        let knobs = &self.knobs().pruning;
        knobs.see_quiets
            && !node.context.is_unopposed(candidate.mv)
            && depth <= knobs.see_depth
            && !see::swap(node.position, candidate.mv, -knobs.see_quiets_margin * depth * depth)
    }
}
