//! MTD(f): closing in on the score with zero windows alone, which the table makes cheap to repeat.

use super::root_lines::Root;
use super::{Bound, Config, Depth, Ply, Score, Searcher, Window};
use crate::chess::{Move, Position};

impl<C: Config> Searcher<C> {
    /// Leaves the best line in `root.candidate`.
    pub(super) fn mtdf(&mut self, root: &mut Root, guess: Option<Score>) {
        let Window { alpha: mut lower, beta: mut upper } = Window::FULL;
        let (mut test, mut stride) = (guess.unwrap_or(Score::DRAW), 1);
        while lower < upper {
            let score = self.search_root::<false>(root, Window::reaching(test), Depth::plies(self.iteration));
            if self.stopped {
                return;
            }
            // Strides double until the score is bracketed, and then the bracket is halved.
            (lower, upper) = if score >= test { (score, upper) } else { (lower, score) };
            let middle = lower.midpoint(upper);
            test = if score >= test { (lower + stride).min(middle) } else { (upper + 1 - stride).max(middle) };
            test = test.min(upper).max(lower + 1);
            stride = (2 * stride).min(Score::INFINITE.centipawns());
        }
        if lower.is_decisive() {
            // The table may not hold a mate's every move, so a search that collects them follows.
            self.aspirate(root, None);
        } else if let Some(mut line) = root.candidate.take() {
            line.moves = root.playable(self.line_in_table(root.game.position(), line.moves[0]));
            line.bound = Bound::Exact;
            root.candidate = Some(line);
        }
    }

    /// Passes that fail high store our moves, and those that fail low the opponent's.
    fn line_in_table(&mut self, root: &Position, first: Move) -> Vec<Move> {
        let (mut moves, mut position) = (vec![first], root.play(first));
        while moves.len() < self.iteration as usize
            && let Some(mv) =
                self.probe(&position, Ply::ROOT).and_then(|entry| entry.mv).filter(|&mv| position.is_legal(mv))
        {
            moves.push(mv);
            position = position.play(mv);
        }
        moves
    }
}
