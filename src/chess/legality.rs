//! Questions about one move, answered without generating the others.

use super::PieceKind::{King, Pawn};
use super::{Bitboard, Move, MoveKind, Position, Square, attacks};

impl Position {
    /// Whether a move from anywhere, such as the table or another position, is legal here.
    pub(crate) fn is_legal(&self, mv: Move) -> bool {
        let us = self.side;
        let from = mv.from();
        let to = mv.to();
        let Some(piece) = self.board[from].filter(|piece| piece.color() == us) else {
            return false;
        };
        let kind = piece.kind();
        let occupied = self.occupied();
        let reaches = match mv.kind() {
            MoveKind::Castle => {
                return kind == King && (self.castling & self.by_color[us]).contains(to) && self.can_castle(mv);
            }
            MoveKind::EnPassant => {
                let offered = self.en_passant == Some(to) && attacks::pawn(us, from).contains(to);
                return kind == Pawn && offered && self.en_passant_is_safe(from, to);
            }
            MoveKind::Promotion(_) => kind == Pawn && (self.pawn_targets(from) & Bitboard::BACK_RANKS).contains(to),
            // One code for a kind is unused, and a damaged file may hold it.
            MoveKind::Normal if !mv.is_normal() => false,
            MoveKind::Normal if kind == Pawn => (self.pawn_targets(from) & !Bitboard::BACK_RANKS).contains(to),
            MoveKind::Normal => (attacks::of(kind, us, from, occupied) & !self.by_color[us]).contains(to),
        };
        if !reaches {
            return false;
        }
        if kind == King {
            return !self.is_attacked(to, !us, occupied ^ from.bitboard());
        }
        self.check_answers().contains(to)
            && (!self.pinned.contains(from) || attacks::line(self.king(us), from).contains(to))
    }

    /// Whether a legal move checks the opponent's king.
    #[inline(always)]
    pub(crate) fn gives_check(&self, mv: Move) -> bool {
        let king = self.king(!self.side);
        let aims_at_king = attacks::unblocked(self.mover(mv), mv.to()).contains(king);
        let leaves_a_line = (self.snipers(king, self.side) & attacks::line(king, mv.from())).any();
        (aims_at_king | leaves_a_line | !mv.is_normal()) && self.really_gives_check(mv)
    }

    #[inline(never)]
    fn really_gives_check(&self, mv: Move) -> bool {
        if !mv.is_normal() {
            return self.play(mv).in_check();
        }
        let us = self.side;
        let from = mv.from();
        let to = mv.to();
        let king = self.king(!us);
        let occupied = (self.occupied() ^ from.bitboard()) | to.bitboard();
        let sliders = (
            attacks::bishop(king, occupied) & self.diagonal_sliders(),
            attacks::rook(king, occupied) & self.heavy_pieces(),
        );
        let discovers = ((sliders.0 | sliders.1) & self.by_color[us] & !from.bitboard()).any();
        discovers || attacks::of(self.mover(mv).kind(), us, to, occupied).contains(king)
    }

    /// By kind of piece, the squares from which it would check the opponent's king.
    #[inline(always)]
    pub(crate) fn checking_squares(&self) -> [Bitboard; 6] {
        let king = self.king(!self.side);
        let occupied = self.occupied();
        let bishop = attacks::bishop(king, occupied);
        let rook = attacks::rook(king, occupied);
        [attacks::pawn(!self.side, king), attacks::knight(king), bishop, rook, bishop | rook, Bitboard::EMPTY]
    }

    /// Where a piece other than the king may land: anywhere, unless there is a check to answer.
    #[inline(always)]
    pub(super) fn check_answers(&self) -> Bitboard {
        if self.checkers.is_empty() {
            Bitboard::FULL
        } else if self.checkers.several() {
            Bitboard::EMPTY
        } else {
            self.checkers | attacks::between(self.king(self.side), self.checkers.first())
        }
    }

    fn pawn_targets(&self, from: Square) -> Bitboard {
        let us = self.side;
        let empty = !self.occupied();
        let single = from.bitboard().forward(us) & empty;
        let double = single.forward(us) & empty & Bitboard::rank(us.rank(3));
        single | double | (attacks::pawn(us, from) & self.by_color[!us])
    }

    /// En passant empties two squares at once, so pins do not tell whether it is legal.
    pub(super) fn en_passant_is_safe(&self, from: Square, to: Square) -> bool {
        let victim = to.offset(-self.side.forward()).bitboard();
        let occupied = self.occupied() ^ from.bitboard() ^ to.bitboard() ^ victim;
        (self.attackers(self.king(self.side), occupied) & self.by_color[!self.side] & !victim).is_empty()
    }

    /// Whether castling, for which the right exists, is legal now.
    #[inline(always)]
    pub(super) fn can_castle(&self, mv: Move) -> bool {
        let Some(king_path) = self.clear_castling_path(mv) else {
            return false;
        };
        let others = self.occupied() ^ mv.from().bitboard() ^ mv.to().bitboard();
        !self.in_check() && !king_path.into_iter().any(|square| self.is_attacked(square, !self.side, others))
    }

    /// The squares that a castling king enters, if nothing stands in its way or the rook's.
    #[inline(always)]
    pub(super) fn clear_castling_path(&self, mv: Move) -> Option<Bitboard> {
        let king = mv.from();
        let rook = mv.to();
        let (king_to, rook_to) = mv.castling_targets();
        let king_path = attacks::between(king, king_to) | king_to.bitboard();
        let rook_path = attacks::between(rook, rook_to) | rook_to.bitboard();
        let others = self.occupied() ^ king.bitboard() ^ rook.bitboard();
        ((king_path | rook_path) & others).is_empty().then_some(king_path)
    }
}
