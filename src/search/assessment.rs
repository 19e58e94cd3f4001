//! Evaluating nodes, with the signals and corrections that the knobs ask for.

use super::correction::Keys;
use super::node::Node;
use super::stack::Assessment;
use super::table::Entry;
use super::{Config, Ply, Score, Searcher};
use crate::chess::Position;
use crate::eval::{Evaluator, Signals, corner_drive};
use crate::knobs::{Knobs, LateMoves, NullReduction, See};

/// The share of a threatened loss that `hanging_term` scores, as a divisor.
const HANGING_DIVISOR: i32 = 4;
/// The fifty-move count, in plies, at which an evaluation would fade to nothing.
const FADE_PLIES: i32 = 200;

impl Knobs {
    /// Whether the main search assesses a move's result before it searches the move.
    #[inline(always)]
    pub(super) fn assesses_moves(&self) -> bool {
        let extensions = &self.extensions;
        self.reductions.late_moves == LateMoves::Selective
            || extensions.mate_threat
            || extensions.king_pressure
            || extensions.passed_pawns
    }

    #[inline(always)]
    fn main_search_reads_signals(&self) -> bool {
        let null_move_does = self.null_move.enabled && self.null_move.reduction == NullReduction::Dynamic;
        self.assesses_moves() || self.pruning.static_null_move || null_move_does || self.evaluation.hanging_term
    }

    #[inline(always)]
    fn quiescence_reads_signals(&self) -> bool {
        let knobs = &self.quiescence;
        knobs.checks_by_king_safety
            || knobs.hanging_cutoff
            || knobs.see == See::Adaptive
            || self.evaluation.hanging_term
    }
}

impl<C: Config> Searcher<C> {
    /// The evaluator's own score.
    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position) -> Score {
        Score::estimate(self.evaluator.evaluate(position))
    }

    /// Fills in the node's evaluations.
    #[inline(always)]
    pub(super) fn assess(&mut self, node: &mut Node) {
        let (position, ply) = (node.position, node.ply);
        let assessed = self.knobs().main_search_reads_signals().then(|| self.assessed(position, ply));
        if position.in_check() {
            self.stack[ply].evaluation = None;
            return;
        }
        let raw = assessed.unwrap_or_else(|| self.recalled(position, node.entry));
        node.raw_evaluation = Some(raw);
        node.evaluation = self.corrected(position, ply, raw);
        node.estimate = self.refined(node.evaluation, node.entry);
        node.improving = self.is_improving(node);
        self.stack[ply].evaluation = Some(node.evaluation);
    }

    /// The evaluator's own score at a quiescence node.
    #[inline(always)]
    pub(super) fn assess_leaf(&mut self, position: &Position, ply: Ply, entry: Option<Entry>) -> Score {
        let is_assessed = self.knobs().assesses_moves() && self.stack[ply].assessment.key == position.key();
        if self.knobs().quiescence_reads_signals() || is_assessed {
            self.assessed(position, ply)
        } else {
            self.recalled(position, entry)
        }
    }

    /// The score of the position at `ply`, whose signals `signals` then gives.
    #[inline(always)]
    pub(super) fn assessed(&mut self, position: &Position, ply: Ply) -> Score {
        if self.stack[ply].assessment.key != position.key() {
            let (score, signals) = self.evaluator.assess(position);
            let score = Score::estimate(score + self.hanging_term(position, &signals));
            self.stack[ply].assessment = Assessment { key: position.key(), score, signals };
        }
        self.stack[ply].assessment.score
    }

    #[inline(always)]
    pub(super) fn signals(&self, ply: Ply) -> &Signals {
        &self.stack[ply].assessment.signals
    }

    #[inline(always)]
    pub(super) fn corrected(&self, position: &Position, ply: Ply, raw: Score) -> Score {
        let knobs = &self.knobs().evaluation;
        let known = if knobs.corner_drive { corner_drive::score(position) } else { None };
        let mut centipawns = known.unwrap_or(raw.centipawns());
        if knobs.fifty_move_fading {
            centipawns = centipawns * (FADE_PLIES - position.halfmove_clock().min(100)) / FADE_PLIES;
        }
        if knobs.correction_history {
            centipawns += self.corrections.correction(self.correction_keys(position, ply));
        }
        Score::estimate(centipawns)
    }

    #[inline(always)]
    pub(super) fn correction_keys(&self, position: &Position, ply: Ply) -> Keys {
        Keys::new(position, self.stack.last_moves(ply), self.knobs().evaluation.correction_by_moves)
    }

    /// Work that evaluating will need, done while the table's entry is on its way from memory.
    #[inline(always)]
    pub(super) fn anticipate(&mut self, position: &Position, ply: Ply) {
        if self.knobs().evaluation.correction_history {
            self.corrections.prefetch(self.correction_keys(position, ply));
        }
        self.evaluator.prepare(position);
    }

    #[inline(always)]
    fn recalled(&mut self, position: &Position, entry: Option<Entry>) -> Score {
        entry.and_then(|entry| entry.evaluation).unwrap_or_else(|| self.evaluate(position))
    }

    /// Counts again what quiescence is about to resolve. It is here to be measured, not to be used.
    #[inline(always)]
    fn hanging_term(&self, position: &Position, signals: &Signals) -> i32 {
        if !self.knobs().evaluation.hanging_term {
            return 0;
        }
        (signals.hanging_loss[!position.side()] - signals.hanging_loss[position.side()]) / HANGING_DIVISOR
    }

    #[inline(always)]
    fn is_improving(&self, node: &Node) -> bool {
        if !self.knobs().pruning.improving {
            return false;
        }
        let earlier = self.stack.before(node.ply, 2).evaluation.or(self.stack.before(node.ply, 4).evaluation);
        earlier.is_none_or(|earlier| node.evaluation > earlier)
    }
}
