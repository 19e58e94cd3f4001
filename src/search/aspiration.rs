//! The usual root driver: one search with a window that holds the score.

use super::root_lines::Root;
use super::{Bound, Config, Depth, Score, Searcher, Window};

const MOST_FAIL_HIGH_REDUCTION: i32 = 3;

impl<C: Config> Searcher<C> {
    /// Leaves the best line in `root.candidate`. A narrow window prunes more, and scores change slowly.
    pub(super) fn aspirate(&mut self, root: &mut Root, guess: Option<Score>) {
        let knobs = self.knobs().search;
        let guess =
            guess.filter(|guess| knobs.aspiration && self.iteration >= knobs.aspiration_depth && !guess.is_decisive());
        let mut width = knobs.aspiration_window;
        let mut window = guess.map_or(Window::FULL, |guess| Window { alpha: guess - width, beta: guess + width });
        let mut fail_highs = 0;
        loop {
            let reduction = if knobs.fail_high_reduction { fail_highs.min(MOST_FAIL_HIGH_REDUCTION) } else { 0 };
            let score = self.search_root::<true>(root, window, Depth::plies((self.iteration - reduction).max(1)));
            let bound = window.bound_of(score);
            if self.stopped || bound == Bound::Exact {
                return;
            }
            self.announce_bound(root, score, bound);
            width *= 2;
            if bound == Bound::Upper {
                (window.alpha, fail_highs) = ((score - width).max(Window::FULL.alpha), 0);
            } else {
                window.beta = (score + width).min(Window::FULL.beta);
                fail_highs = if score.is_decisive() { 0 } else { fail_highs + 1 };
            }
        }
    }
}
