//! Searching one move: at a reduced depth, at full depth, and with the full window, each only if the last left a doubt.

use super::node::{Candidate, Node};
use crate::chess::{Move, Position};
use crate::search::{Depth, Score, SearchConfig, Searcher, Window};

impl<C: SearchConfig> Searcher<C> {
    /// Plays a move and searches it, as cheaply as will show whether it raises alpha.
    #[inline(always)]
    pub(in crate::search) fn search_move<const PV: bool>(
        &mut self,
        node: &Node,
        candidate: Candidate,
        singular_extension: Depth,
    ) -> Score {
        let child = &mut node.position.clone();
        child.make(candidate.mv);
        self.push_move(node.position, candidate.mv, node.ply);
        self.note_move(node, candidate.mv);
        let mut depth = node.depth - Depth::ONE + self.extend(node, candidate, child, singular_extension);

        // The first move is expected to be the best, so it gets the node's whole window at once.
        let scouted =
            if node.move_count == 1 { None } else { Some(self.scout::<PV>(node, candidate, child, &mut depth)) };
        let score = match scouted {
            Some(score) if !PV || score <= node.window.alpha => score,
            _ => -self.search::<PV>(child, -node.window, depth, node.ply.next(), !PV && !node.expects_cutoff),
        };
        self.pop_move();
        score
    }

    /// What the child needs in order to credit the move.
    #[inline(always)]
    pub(in crate::search) fn note_move(&mut self, node: &Node, mv: Move) {
        let frame = &mut self.stack[node.ply];
        frame.move_count = node.move_count;
        frame.is_table_move = node.table_move() == Some(mv);
        frame.context = node.context;
    }

    /// Asks whether a later move beats alpha: first at a reduced depth, whose answer may change `depth`.
    #[inline(always)]
    fn scout<const PV: bool>(
        &mut self,
        node: &Node,
        candidate: Candidate,
        child: &Position,
        depth: &mut Depth,
    ) -> Score {
        let window = -self.scout_window(node);
        let reduced = (*depth - self.reduction::<PV>(node, candidate, child)).max(Depth::ONE);
        if reduced < *depth || (self.knobs().reductions.negative && self.is_logarithmic() && self.is_late(node)) {
            self.stack[node.ply].reduction = *depth - reduced;
            let score = -self.search::<false>(child, window, reduced, node.ply.next(), true);
            self.stack[node.ply].reduction = Depth::ZERO;
            *depth = *depth + self.research_adjustment(node, score);
            if score <= node.window.alpha || reduced >= *depth {
                return score;
            }
        }
        -self.search::<false>(child, window, *depth, node.ply.next(), !node.expects_cutoff)
    }

    /// Principal variation search: later moves need only be shown to be no better than alpha.
    #[inline(always)]
    fn scout_window(&self, node: &Node) -> Window {
        if self.knobs().search.zero_window { Window::reaching(node.window.alpha + 1) } else { node.window }
    }
}
