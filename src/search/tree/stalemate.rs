//! Positions with no move, and sparing the sacrifices that force one (Stockfish pull request 5983).

use super::node::Node;
use crate::chess::{Move, Position, attacks};
use crate::search::{Bound, Score, SearchConfig, Searcher};

impl<C: SearchConfig> Searcher<C> {
    /// The score of a node at which no move was met.
    pub(in crate::search) fn without_moves(&self, node: &Node) -> Score {
        if node.excluded.is_some() {
            return node.window.alpha;
        }
        let score = if node.position.in_check() { Score::mated_at(node.ply) } else { Score::DRAW };
        self.store_node(node, score, Bound::Exact, self.terminal_depth(node.depth));
        score
    }

    /// Whether `mv` offers the last piece that can move, so that taking it may well stalemate us.
    #[inline(always)]
    pub(in crate::search) fn may_force_stalemate(&self, node: &Node, mv: Move) -> bool {
        self.knobs().stalemate.spare_sacrifice
            && node.window.alpha < Score::DRAW
            && is_last_mobile_piece(node.position, mv)
    }
}

fn is_last_mobile_piece(position: &Position, mv: Move) -> bool {
    let us = position.side();
    let from = mv.from();
    if position.heavy_pieces() & position.colored(us) != from.bitboard() {
        return false;
    }
    let king = position.king(us);
    let frees_a_square = attacks::king(king).contains(from) && !position.is_attacked(from, !us, position.occupied());
    !frees_a_square && position.legal_moves().iter().all(|other| other.from() == from || other.from() == king)
}
