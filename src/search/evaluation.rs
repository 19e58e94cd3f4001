//! Evaluating nodes, with the signals and corrections that the knobs ask for.

use super::correction::CorrectionKeys;
use super::stack::Evaluated;
use super::table::Entry;
use super::{Ply, Score, SearchConfig, Searcher};
use crate::chess::Position;
use crate::eval::endings::{corner_drive, draws};
use crate::eval::{Evaluator, Signals};
use crate::knobs::{Knobs, LateMoves, NullReduction, See};

/// The share of a threatened loss that `hanging_term` scores, as a divisor.
const HANGING_DIVISOR: i32 = 4;

impl Knobs {
    /// Whether the main search evaluates a move's result before it searches the move.
    #[inline(always)]
    pub(super) fn evaluates_moves(&self) -> bool {
        let extensions = &self.extensions;
        self.reductions.late_moves == LateMoves::Selective
            || extensions.mate_threat
            || extensions.king_pressure
            || extensions.passed_pawns
    }

    #[inline(always)]
    pub(super) fn main_search_reads_signals(&self) -> bool {
        let null_move_does = self.null_move.enabled && self.null_move.reduction == NullReduction::Dynamic;
        self.evaluates_moves() || self.pruning.static_null_move || null_move_does || self.evaluation.hanging_term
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

impl<C: SearchConfig> Searcher<C> {
    /// The evaluator's own score.
    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position) -> Score {
        Score::estimate(self.evaluator.evaluate(position))
    }

    /// The evaluator's own score at a quiescence node.
    #[inline(always)]
    pub(super) fn quiescence_evaluation(&mut self, position: &Position, ply: Ply, entry: Option<Entry>) -> Score {
        let is_evaluated = self.knobs().evaluates_moves() && self.stack[ply].evaluated.key == position.key();
        if self.knobs().quiescence_reads_signals() || is_evaluated {
            self.evaluate_with_signals(position, ply)
        } else {
            self.stored_or_fresh_evaluation(position, entry)
        }
    }

    /// The score of the position at `ply`, whose signals `signals` then gives.
    #[inline(always)]
    pub(super) fn evaluate_with_signals(&mut self, position: &Position, ply: Ply) -> Score {
        if self.stack[ply].evaluated.key != position.key() {
            let (score, signals) = self.evaluator.evaluate_with_signals(position);
            let score = Score::estimate(score.saturating_add(self.hanging_term(position, &signals)));
            self.stack[ply].evaluated = Evaluated { key: position.key(), score, signals };
        }
        self.stack[ply].evaluated.score
    }

    #[inline(always)]
    pub(super) fn signals(&self, ply: Ply) -> &Signals {
        &self.stack[ply].evaluated.signals
    }

    #[inline(always)]
    pub(super) fn correction(&self, position: &Position, ply: Ply) -> i32 {
        let knobs = &self.knobs().evaluation;
        if knobs.correction_history {
            self.corrections.correction(knobs, self.correction_keys(position, ply))
        } else {
            0
        }
    }

    #[inline(always)]
    pub(super) fn corrected(&self, position: &Position, raw: Score, correction: i32) -> Score {
        if let Some(centipawns) = self.known_ending(position) {
            return Score::estimate(centipawns);
        }
        let knobs = &self.knobs().evaluation;
        let mut centipawns = raw.centipawns();
        if knobs.fifty_move_fading {
            centipawns = centipawns * (1000 - knobs.fading_rate * position.halfmove_clock().min(100)) / 1000;
        }
        centipawns += correction;
        Score::estimate(if knobs.known_draws { draws::discounted(position, centipawns) } else { centipawns })
    }

    /// The score of an ending that is steered by rule. Corrections or fading would drown its small steps.
    #[inline(always)]
    pub(super) fn known_ending(&self, position: &Position) -> Option<i32> {
        if self.knobs().evaluation.corner_drive { corner_drive::score(position) } else { None }
    }

    #[inline(always)]
    pub(super) fn correction_keys(&self, position: &Position, ply: Ply) -> CorrectionKeys {
        CorrectionKeys::new(position, self.stack.last_moves(ply), self.knobs().evaluation.correction_by_moves)
    }

    /// Work that evaluating will need, done while the table's entry is on its way from memory.
    #[inline(always)]
    pub(super) fn prepare_evaluation(&mut self, position: &Position, ply: Ply) {
        if self.knobs().evaluation.correction_history {
            self.corrections.prefetch(self.correction_keys(position, ply));
        }
        self.evaluator.prepare(position);
    }

    #[inline(always)]
    pub(super) fn stored_or_fresh_evaluation(&mut self, position: &Position, entry: Option<Entry>) -> Score {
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

    /// A search, however shallow, knows better than the evaluation.
    #[inline(always)]
    pub(super) fn refined_by_table(&self, evaluation: Score, entry: Option<Entry>) -> Score {
        if !self.knobs().table.refines_evaluation {
            return evaluation;
        }
        match entry {
            Some(Entry { score, bound: Some(bound), .. })
                if !score.is_decisive() && bound.settles(score, evaluation) =>
            {
                score
            }
            _ => evaluation,
        }
    }
}
