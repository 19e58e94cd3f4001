//! Judging late moves by their odds of raising alpha, which then prune and reduce them.

use super::node::{Candidate, Node};
use crate::chess::Move;
use crate::search::odds::Situation;
use crate::search::ordering::MovePicker;
use crate::search::trace::{Event, Trial};
use crate::search::{Score, SearchConfig, Searcher};

impl<C: SearchConfig> Searcher<C> {
    /// The network goes by the evaluation, which says nothing in check.
    #[inline(always)]
    pub(super) fn ask_for_odds(&self, node: &Node, picker: &mut MovePicker) {
        let knobs = &self.knobs().ordering;
        let is_early = knobs.odds_nodes.is_none_or(|most| self.nodes() < most as u64);
        if !knobs.odds || !is_early || node.position.in_check() {
            return;
        }
        let Node { depth, evaluation, entry, expects_cutoff, improving, was_pv, .. } = *node;
        // With no bound yet, the first move will set one near the evaluation.
        let alpha = if node.window.alpha.is_loss() { evaluation } else { node.window.alpha };
        let excludes_move = node.excluded.is_some();
        let last_move = self.stack.before(node.ply, 1).mv;
        picker.judge_by_odds(Situation {
            depth,
            alpha,
            evaluation,
            entry,
            excludes_move,
            last_move,
            expects_cutoff,
            improving,
            was_pv,
        });
    }

    #[inline(always)]
    pub(in crate::search) fn judged_candidate(&self, node: &mut Node, mv: Move, picker: &MovePicker) -> Candidate {
        let candidate = self.candidate(node, mv);
        let log_odds = if self.knobs().ordering.odds { picker.log_odds(node.move_count) } else { None };
        Candidate { log_odds, ..candidate }
    }

    /// The more depth hangs on a node, the longer the odds that are worth a search.
    #[inline(always)]
    pub(super) fn has_long_odds(&self, node: &Node, candidate: Candidate) -> bool {
        let knobs = &self.knobs().pruning;
        let Some(log_odds) = candidate.log_odds.filter(|_| knobs.by_odds) else { return false };
        let longest =
            knobs.odds_base + knobs.odds_slope * node.depth.whole() + knobs.odds_on_pv * i32::from(node.was_pv);
        -log_odds > longest && !self.may_force_stalemate(node, candidate.mv)
    }

    /// In hundredths of a ply.
    #[inline(always)]
    pub(super) fn reduction_by_odds(&self, candidate: Candidate) -> Option<i32> {
        let knobs = &self.knobs().reductions;
        let log_odds = candidate.log_odds.filter(|_| knobs.by_odds)?;
        Some((-log_odds * knobs.odds_slope / 100 - knobs.odds_relief).max(0))
    }

    /// Tells the trainer how a judged move fared.
    #[inline(always)]
    pub(super) fn observe_trial(&mut self, node: &Node, candidate: Candidate, picker: &MovePicker, score: Score) {
        let Some(situation) = candidate.log_odds.and(picker.situation()) else { return };
        let Node { position, ply, move_count, .. } = *node;
        let mv = candidate.mv;
        let history = if candidate.is_quiet { candidate.history } else { candidate.capture_history };
        self.config.observe(|| {
            let raised_alpha = score > node.window.alpha;
            Event::Trial(Box::new(Trial {
                position: position.clone(),
                situation,
                ply,
                mv,
                move_count,
                history,
                raised_alpha,
            }))
        });
    }
}
