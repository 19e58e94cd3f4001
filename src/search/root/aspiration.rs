//! The usual root driver: one search with a window that holds the score.

use super::lines::Root;
use crate::search::{Bound, Depth, Score, SearchConfig, Searcher, Window};

impl<C: SearchConfig> Searcher<C> {
    /// Leaves the best line in `root.candidate`. A narrow window prunes more, and scores change slowly.
    pub(super) fn aspiration_search(&mut self, root: &mut Root, guess: Option<Score>) {
        let knobs = self.knobs().search;
        let aspires = knobs.aspiration && self.root_depth >= knobs.aspiration_depth;
        let guess = guess.filter(|guess| aspires && !guess.is_decisive());
        let mut width = knobs.aspiration_window;
        let mut window = guess.map_or(Window::FULL, |guess| Window { alpha: guess - width, beta: guess + width });
        let mut fail_highs = 0;
        loop {
            let reduction = if knobs.fail_high_reduction { fail_highs.min(knobs.fail_high_plies) } else { 0 };
            let depth = Depth::plies((self.root_depth - reduction).max(1));
            let score = self.search_root::<true>(root, window, depth);
            let bound = window.bound_of(score);
            if self.was_stopped() || bound == Bound::Exact {
                return;
            }
            self.announce_bound(root, score, bound);
            width = (width * knobs.aspiration_growth / 100).max(width + 1);
            if bound == Bound::Upper {
                if knobs.beta_follows && !score.is_decisive() && !window.beta.is_decisive() {
                    window.beta = window.alpha.midpoint(window.beta) + 1;
                }
                window.alpha = (score - width).max(Window::FULL.alpha);
                fail_highs = 0;
            } else {
                window.beta = (score + width).min(Window::FULL.beta);
                fail_highs = if score.is_decisive() { 0 } else { fail_highs + 1 };
            }
        }
    }
}
