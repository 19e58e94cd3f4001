//! Positions with no move, and three measures against seeing stalemates late (Stockfish pull request 5983).

use super::node::Node;
use super::{Bound, Config, Depth, Ply, Score, Searcher};
use crate::chess::{Move, PieceKind, Position, attacks};

const TERMINAL_BONUS: Depth = Depth::plies(6);

impl<C: Config> Searcher<C> {
    /// The score of a node at which no move was met.
    pub(super) fn without_moves(&self, node: &Node) -> Score {
        if node.excluded.is_some() {
            return node.window.alpha;
        }
        let score = if node.position.in_check() { Score::mated_at(node.ply) } else { Score::DRAW };
        self.store_node(node, score, Bound::Exact, self.terminal_depth(node.depth));
        score
    }

    /// Most stalemates arise just as a side's last heavy piece is taken, so the look is cheap and pays there.
    #[inline(always)]
    pub(super) fn is_stalemate_after_sacrifice(&self, position: &Position, ply: Ply) -> bool {
        self.knobs().stalemate.quiescence
            && position.non_pawn_pieces(position.side()).is_empty()
            && matches!(self.stack.before(ply, 1).victim, Some(PieceKind::Rook | PieceKind::Queen))
            && !position.in_check()
            && position.count_moves() == 0
    }

    /// Whether `mv` offers the last piece that can move, so that taking it may well stalemate us.
    #[inline(always)]
    pub(super) fn may_force_stalemate(&self, node: &Node, mv: Move) -> bool {
        self.knobs().stalemate.spare_sacrifice
            && node.window.alpha < Score::DRAW
            && is_last_mobile_piece(node.position, mv)
    }

    /// A mate or stalemate holds at any depth, so it should outlast shallower results and not be found again.
    #[inline(always)]
    pub(super) fn terminal_depth(&self, searched: Depth) -> Depth {
        if self.knobs().stalemate.deep_entries { searched + TERMINAL_BONUS } else { searched }
    }
}

fn is_last_mobile_piece(position: &Position, mv: Move) -> bool {
    let (us, from) = (position.side(), mv.from());
    if position.heavy_pieces() & position.colored(us) != from.bitboard() {
        return false;
    }
    let king = position.king(us);
    let frees_a_square = attacks::king(king).contains(from) && !position.is_attacked(from, !us, position.occupied());
    !frees_a_square && position.legal_moves().iter().all(|other| other.from() == from || other.from() == king)
}
