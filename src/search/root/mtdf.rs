//! MTD(f): closing in on the score with zero windows alone, which the table makes cheap to repeat.

use super::lines::Root;
use crate::chess::{Move, Position};
use crate::search::{Bound, Depth, Ply, Score, SearchConfig, Searcher, Window};

impl<C: SearchConfig> Searcher<C> {
    /// Leaves the best line in `root.candidate`.
    pub(super) fn mtdf(&mut self, root: &mut Root, guess: Option<Score>) {
        let Window { alpha: mut lower, beta: mut upper } = Window::FULL;
        let mut test = guess.unwrap_or(Score::DRAW);
        let mut stride = 1;
        while lower < upper {
            let score = self.search_root::<false>(root, Window::reaching(test), Depth::plies(self.root_depth));
            if self.was_stopped() {
                return;
            }
            // Strides double until the score is bracketed, and then the bracket is halved.
            if score >= test {
                lower = score;
                test = (lower + stride).min(lower.midpoint(upper));
            } else {
                upper = score;
                test = (upper + 1 - stride).max(lower.midpoint(upper));
            }
            test = test.min(upper).max(lower + 1);
            stride = (2 * stride).min(Score::INFINITE.centipawns());
        }
        if lower.is_decisive() {
            // The table may not hold a mate's every move, so a search that collects them follows.
            self.aspiration_search(root, None);
        } else if let Some(mut line) = root.candidate.take() {
            let first = line.moves[0];
            let rest = self.line_in_table(root.game.position().play(first), self.root_depth as usize - 1);
            line.moves = root.playable(first, &rest);
            line.bound = Bound::Exact;
            root.candidate = Some(line);
        }
    }

    /// Passes that fail high store our moves, and those that fail low the opponent's.
    fn line_in_table(&mut self, mut position: Position, most_moves: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        while moves.len() < most_moves
            && let Some(entry) = self.probe_table(&position, Ply::ROOT)
            && let Some(mv) = entry.mv
            && position.is_legal(mv)
        {
            moves.push(mv);
            position = position.play(mv);
        }
        moves
    }
}
