//! What quiescence leaves unsearched.

use super::node::QuiescenceNode;
use crate::chess::Move;
use crate::knobs::{Promotions, See};
use crate::search::trace::Skip;
use crate::search::{Score, SearchConfig, Searcher, see};

impl<C: SearchConfig> Searcher<C> {
    /// Checks need not ever end, so they are searched for a few plies only.
    #[inline(always)]
    pub(super) fn searches_checks(&self, node: &QuiescenceNode) -> bool {
        let knobs = self.knobs();
        let is_king_unsafe = || self.signals(node.ply).king_danger[!node.position.side()] >= knobs.signals.unsafe_king;
        knobs.quiescence.check_plies > 0
            && node.plies < knobs.quiescence.check_plies
            && (!knobs.quiescence.checks_by_king_safety || is_king_unsafe())
    }

    /// Why a move is not searched, if it is not.
    #[inline(always)]
    pub(super) fn reason_to_skip(&self, node: &QuiescenceNode, mv: Move) -> Option<Skip> {
        let knobs = &self.knobs().quiescence;
        let position = node.position;
        let Some(stand_pat) = node.stand_pat else {
            return self.is_needless_evasion(node, mv).then_some(Skip::QuietEvasion);
        };
        if mv.promotion().is_some() {
            return (knobs.promotions == Promotions::Queen && mv.is_underpromotion()).then_some(Skip::Underpromotion);
        }
        if knobs.check_plies > 0 && !position.is_noisy(mv) {
            return (knobs.safe_checks_only && !see::swap(position, mv, 0)).then_some(Skip::UnsafeCheck);
        }
        if knobs.move_limit.is_some_and(|limit| node.moves_searched >= limit) && !self.recaptures(node, mv) {
            return Some(Skip::LateCapture);
        }
        if let Some(bound) = self.delta_bound(node, mv, stand_pat) {
            return Some(Skip::Delta(bound));
        }
        self.is_losing_capture(node, mv).then_some(Skip::LosingCapture)
    }

    #[inline(always)]
    fn is_needless_evasion(&self, node: &QuiescenceNode, mv: Move) -> bool {
        let knobs = &self.knobs().quiescence;
        let has_avoided_mate = !node.best.is_loss();
        knobs.evasion_pruning
            && has_avoided_mate
            && node.moves_searched >= knobs.least_evasions
            && !node.position.is_noisy(mv)
    }

    #[inline(always)]
    fn recaptures(&self, node: &QuiescenceNode, mv: Move) -> bool {
        self.stack.before(node.ply, 1).mv.is_some_and(|last| last.to() == mv.to())
    }

    /// Delta pruning: the most that a capture could bring, if even that stays below alpha.
    /// CI looks for this function by name, to show that it leaves no code when it is off.
    #[inline(always)]
    fn delta_bound(&self, node: &QuiescenceNode, mv: Move, stand_pat: Score) -> Option<Score> {
        let knobs = &self.knobs().quiescence;
        if !knobs.delta_pruning {
            return None;
        }
        let bound = stand_pat + node.position.victim(mv)?.value() + knobs.delta_margin;
        (bound < node.window.alpha).then_some(bound)
    }

    /// Standing pat is better than a capture that loses material, unless there is more to it than the exchange.
    #[inline(always)]
    fn is_losing_capture(&self, node: &QuiescenceNode, mv: Move) -> bool {
        let knobs = self.knobs();
        let flavour = match knobs.quiescence.see {
            See::Adaptive if self.signals(node.ply).complexity >= knobs.signals.wild => See::None,
            See::Adaptive if self.signals(node.ply).complexity >= knobs.signals.complicated => See::PinAware,
            See::Adaptive => See::AttackTable,
            fixed => fixed,
        };
        let threshold = -knobs.quiescence.see_slack;
        match flavour {
            See::AttackTable => !see::attack_table(node.position, mv, threshold),
            See::Swap => !see::swap(node.position, mv, threshold),
            See::PinAware => !see::pin_aware(node.position, mv, threshold),
            See::None | See::Adaptive => false,
        }
    }

    /// In a simple position, a piece that hangs is as good as taken.
    #[inline(always)]
    pub(super) fn hanging_cutoff(&self, node: &QuiescenceNode, stand_pat: Score) -> Option<Score> {
        if !self.knobs().quiescence.hanging_cutoff {
            return None;
        }
        let knobs = self.knobs();
        let signals = self.signals(node.ply);
        let beta = node.window.beta;
        let score = stand_pat + signals.hanging_loss[!node.position.side()] - knobs.quiescence.hanging_surplus;
        let is_simple = signals.complexity < knobs.signals.complicated;
        let is_near_beta = beta - stand_pat <= knobs.quiescence.hanging_shortfall;
        (is_simple && is_near_beta && score >= beta).then_some(score)
    }
}
