//! Delta pruning. CI looks for `delta_bound` by name, to show that it leaves no code when it is off.

use super::{Config, Score, Searcher};
use crate::chess::{Move, Position};

impl<C: Config> Searcher<C> {
    /// The most that a capture could bring, if even that stays below alpha. A promotion can bring more.
    #[inline(always)]
    pub(super) fn delta_bound(&self, position: &Position, mv: Move, stand_pat: Score, alpha: Score) -> Option<Score> {
        if !self.knobs().quiescence.delta_pruning || mv.promotion().is_some() {
            return None;
        }
        Some(stand_pat + position.victim(mv)?.value() + self.knobs().quiescence.delta_margin)
            .filter(|&bound| bound < alpha)
    }
}
