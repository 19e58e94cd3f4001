//! Moves that cost more than a ply. One that turns out well is searched again in full.

use super::node::{Candidate, Node};
use crate::chess::{Move, Position};
use crate::knobs::LateMoves;
use crate::search::{Depth, Score, SearchConfig, Searcher};

/// The shortfall against alpha that costs a move a quarter of a ply.
const SHORTFALL_PER_QUARTER: i32 = 40;
const MOST_SELECTIVE_REDUCTION: Depth = Depth::plies(4);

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
    /// Late move reductions (LMR): once the first moves have failed low, the rest most likely will too.
    #[inline(always)]
    pub(in crate::search) fn reduction<const PV: bool>(
        &self,
        node: &Node,
        candidate: Candidate,
        child: &Position,
    ) -> Depth {
        let knobs = &self.knobs().reductions;
        if node.move_count <= knobs.after_moves || node.depth.whole() < knobs.depth {
            return Depth::ZERO;
        }
        let is_forcing = !candidate.is_quiet || child.in_check();
        match knobs.late_moves {
            LateMoves::OnePly if !PV && !is_forcing => Depth::ONE,
            LateMoves::Logarithmic if !is_forcing || knobs.forcing_moves => {
                self.logarithmic::<PV>(node, candidate, is_forcing)
            }
            LateMoves::Selective if !self.is_exempt(node, candidate.mv) => self.selective(node, candidate),
            _ => Depth::ZERO,
        }
    }

    /// About how many plies a quiet move will be searched to, which is what pruning it would lose.
    #[inline(always)]
    pub(in crate::search) fn expected_depth(&self, node: &Node, candidate: Candidate) -> i32 {
        let is_reduced = self.knobs().reductions.late_moves == LateMoves::Logarithmic;
        if !is_reduced {
            return node.depth.whole();
        }
        let hundredths = self.base_reduction(node, candidate);
        (node.depth.whole() - hundredths / 100).max(0)
    }

    /// The core of the logarithmic rule, in hundredths of a ply.
    #[inline(always)]
    fn base_reduction(&self, node: &Node, candidate: Candidate) -> i32 {
        let knobs = &self.knobs().reductions;
        let logarithm = |n: i32| LOGARITHMS[(n as usize).min(63)];
        let merit = if knobs.by_history { 100 * candidate.history / knobs.history_per_ply } else { 0 };
        knobs.base + knobs.slope * logarithm(node.depth.whole()) * logarithm(node.move_count) / 10_000 - merit
    }

    #[inline(always)]
    fn logarithmic<const PV: bool>(&self, node: &Node, candidate: Candidate, is_forcing: bool) -> Depth {
        let knobs = &self.knobs().reductions;
        let is_often_refuted = self.stack[node.ply.next()].cutoffs > knobs.few_refutations as u32;
        let follows_noisy_table_move = candidate.is_quiet && node.has_noisy_table_move();
        let is_worsening = self.knobs().pruning.improving && !node.improving;
        let hundredths = self.base_reduction(node, candidate)
            + knobs.not_improving * i32::from(is_worsening)
            + knobs.cut_node_extra * i32::from(knobs.cut_nodes && node.expects_cutoff)
            + knobs.refutation_extra * i32::from(knobs.by_refutations && is_often_refuted)
            + knobs.table_move_extra * i32::from(knobs.by_table_move && follows_noisy_table_move)
            - knobs.on_pv * i32::from(PV)
            - knobs.once_on_pv * i32::from(node.was_pv)
            - knobs.forcing_relief * i32::from(is_forcing);
        Depth::plies(hundredths.max(0) / 100)
    }

    /// Romstad's reduction: a ply, and more for coming late, for leaving the score short of alpha, and for a bad history.
    #[inline(always)]
    fn selective(&self, node: &Node, candidate: Candidate) -> Depth {
        let score_after = -self.stack[node.ply.next()].evaluated.score;
        let shortfall = node.window.alpha - score_after;
        let quarters = node.move_count / 4
            + (shortfall / SHORTFALL_PER_QUARTER).clamp(0, 6)
            + 2 * i32::from(candidate.history < 0);
        (Depth::ONE + Depth::quarters(quarters)).min(MOST_SELECTIVE_REDUCTION)
    }

    /// Romstad's five signs that a late move is promising all the same.
    #[inline(always)]
    fn is_exempt(&self, node: &Node, mv: Move) -> bool {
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
