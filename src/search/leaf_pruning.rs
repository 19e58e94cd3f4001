//! What quiescence leaves unsearched.

use super::leaf::Leaf;
use super::trace::Skip;
use super::{Config, Score, Searcher, see};
use crate::chess::Move;
use crate::knobs::{Promotions, See};

impl<C: Config> Searcher<C> {
    /// Checks need not ever end, so they are searched for a few plies only.
    #[inline(always)]
    pub(super) fn searches_checks(&self, leaf: &Leaf) -> bool {
        let knobs = self.knobs();
        let is_king_unsafe = || self.signals(leaf.ply).king_danger[!leaf.position.side()] >= knobs.signals.unsafe_king;
        knobs.quiescence.check_plies > 0
            && leaf.plies < knobs.quiescence.check_plies
            && (!knobs.quiescence.checks_by_king_safety || is_king_unsafe())
    }

    /// Why a move is not searched, if it is not.
    #[inline(always)]
    pub(super) fn skips(&self, leaf: &Leaf, mv: Move) -> Option<Skip> {
        let (knobs, position) = (&self.knobs().quiescence, leaf.position);
        let Some(stand_pat) = leaf.stand_pat else {
            return (knobs.evasion_pruning && !leaf.best.is_loss() && !position.is_noisy(mv))
                .then_some(Skip::QuietEvasion);
        };
        if mv.promotion().is_some() {
            return (knobs.promotions == Promotions::Queen && mv.is_underpromotion()).then_some(Skip::Underpromotion);
        }
        if knobs.check_plies > 0 && !position.is_noisy(mv) {
            return (knobs.safe_checks_only && !see::swap(position, mv, 0)).then_some(Skip::UnsafeCheck);
        }
        if knobs.move_limit.is_some_and(|limit| leaf.searched >= limit) && !self.recaptures(leaf, mv) {
            return Some(Skip::LateCapture);
        }
        if let Some(bound) = self.delta_bound(leaf, mv, stand_pat) {
            return Some(Skip::Delta(bound));
        }
        self.is_losing_capture(leaf, mv).then_some(Skip::LosingCapture)
    }

    #[inline(always)]
    fn recaptures(&self, leaf: &Leaf, mv: Move) -> bool {
        self.stack.before(leaf.ply, 1).mv.is_some_and(|last| last.to() == mv.to())
    }

    /// Delta pruning: the most that a capture could bring, if even that stays below alpha.
    /// CI looks for this function by name, to show that it leaves no code when it is off.
    #[inline(always)]
    fn delta_bound(&self, leaf: &Leaf, mv: Move, stand_pat: Score) -> Option<Score> {
        let knobs = &self.knobs().quiescence;
        if !knobs.delta_pruning {
            return None;
        }
        let bound = stand_pat + leaf.position.victim(mv)?.value() + knobs.delta_margin;
        (bound < leaf.window.alpha).then_some(bound)
    }

    /// Standing pat is better than a capture that loses material, unless there is more to it than the exchange.
    #[inline(always)]
    fn is_losing_capture(&self, leaf: &Leaf, mv: Move) -> bool {
        let knobs = self.knobs();
        let flavour = match knobs.quiescence.see {
            See::Adaptive if self.signals(leaf.ply).complexity >= knobs.signals.wild => See::None,
            See::Adaptive if self.signals(leaf.ply).complexity >= knobs.signals.complicated => See::PinAware,
            See::Adaptive => See::AttackTable,
            fixed => fixed,
        };
        match flavour {
            See::AttackTable => !see::attack_table(leaf.position, mv, 0),
            See::Swap => !see::swap(leaf.position, mv, 0),
            See::PinAware => !see::pin_aware(leaf.position, mv, 0),
            See::None | See::Adaptive => false,
        }
    }

    /// In a simple position, a piece that hangs is as good as taken.
    #[inline(always)]
    pub(super) fn hanging_cutoff(&self, leaf: &Leaf, stand_pat: Score) -> Option<Score> {
        if !self.knobs().quiescence.hanging_cutoff {
            return None;
        }
        let (knobs, signals, beta) = (self.knobs(), self.signals(leaf.ply), leaf.window.beta);
        let score = stand_pat + signals.hanging_loss[!leaf.position.side()] - knobs.quiescence.hanging_surplus;
        let is_simple = signals.complexity < knobs.signals.complicated;
        (is_simple && beta - stand_pat <= knobs.quiescence.hanging_shortfall && score >= beta).then_some(score)
    }
}
