//! Making a move.

use super::PieceKind::{King, Knight, Pawn, Rook};
use super::{Bitboard, Color, Move, MoveKind, Piece, Position, Square, attacks, zobrist};

impl Position {
    /// The position after a legal move.
    #[inline(always)]
    pub(crate) fn play(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.make(mv);
        next
    }

    /// `play`, in place. The search clones a position itself, since returning one copies it a second time.
    #[inline(always)]
    pub(crate) fn make(&mut self, mv: Move) {
        match self.side {
            Color::White => self.make_as::<true>(mv),
            Color::Black => self.make_as::<false>(mv),
        }
    }

    /// The position after a null move. The side to move must not be in check.
    pub(crate) fn pass(&self) -> Self {
        let mut next = self.clone();
        next.hand_over(self.side);
        next.find_checks(next.side);
        next
    }

    /// The key after a move, unless it touches castling, en passant or promotion: good for prefetching.
    #[inline(always)]
    pub(crate) fn likely_key_after(&self, mv: Move) -> u64 {
        let keys = &zobrist::PIECES[self.mover(mv)];
        let victim = self.board[mv.to()].map_or(0, |victim| zobrist::PIECES[victim][mv.to()]);
        self.key ^ zobrist::BLACK_TO_MOVE ^ keys[mv.from()] ^ keys[mv.to()] ^ victim
    }

    /// `make`, for a caller that knows at compile time who is to move.
    pub(crate) fn make_as<const WHITE: bool>(&mut self, mv: Move) {
        let us = Color::from_white(WHITE);
        let from = mv.from();
        let to = mv.to();
        let piece = self.mover(mv);
        self.hand_over(us);
        self.halfmove_clock = if piece.kind() == Pawn { 0 } else { self.halfmove_clock.saturating_add(1) };
        self.fullmove = self.fullmove.saturating_add(u16::from(!WHITE));

        self.remove(us, piece, from);
        if mv.is_normal() {
            self.capture_on(!us, to);
            self.put(us, piece, to);
        } else {
            self.land_special(us, mv);
        }

        let back_rank = if piece.kind() == King { Bitboard::rank(us.rank(0)) } else { Bitboard::EMPTY };
        for rook in self.castling & (from.bitboard() | to.bitboard() | back_rank) {
            self.castling ^= rook.bitboard();
            self.key ^= zobrist::CASTLING[rook];
        }
        self.find_checks(!us);
        if (piece.kind() == Pawn) & (from.index() ^ to.index() == 16) {
            self.offer_en_passant(from.offset(us.forward()));
        }
    }

    #[inline(always)]
    fn land_special(&mut self, us: Color, mv: Move) {
        match mv.kind() {
            MoveKind::Castle => {
                let (king_to, rook_to) = mv.castling_targets();
                self.remove(us, Piece::new(us, Rook), mv.to());
                self.put(us, Piece::new(us, Rook), rook_to);
                self.put(us, Piece::new(us, King), king_to);
            }
            MoveKind::Promotion(kind) => {
                self.capture_on(!us, mv.to());
                self.put(us, Piece::new(us, kind), mv.to());
            }
            MoveKind::EnPassant | MoveKind::Normal => {
                self.capture_on(!us, mv.to().offset(-us.forward()));
                self.put(us, Piece::new(us, Pawn), mv.to());
            }
        }
    }

    #[inline(always)]
    fn hand_over(&mut self, from: Color) {
        self.side = !from;
        self.key ^= zobrist::BLACK_TO_MOVE;
        if let Some(square) = self.en_passant.take() {
            self.key ^= zobrist::EN_PASSANT[square];
        }
    }

    #[inline(always)]
    fn capture_on(&mut self, owner: Color, square: Square) {
        if let Some(victim) = self.board[square] {
            self.remove(owner, victim, square);
            self.halfmove_clock = 0;
        }
    }

    // These take the colour beside the piece, because callers know it at compile time.
    #[inline(always)]
    pub(super) fn put(&mut self, color: Color, piece: Piece, square: Square) {
        self.toggle(color, piece, square);
        self.board[square] = Some(piece);
    }

    #[inline(always)]
    fn remove(&mut self, color: Color, piece: Piece, square: Square) {
        self.toggle(color, piece, square);
        self.board[square] = None;
    }

    #[inline(always)]
    fn toggle(&mut self, color: Color, piece: Piece, square: Square) {
        self.by_kind[piece.kind()] ^= square.bitboard();
        self.by_color[color] ^= square.bitboard();
        self.key ^= zobrist::PIECES[piece][square];
    }

    /// Finds the checks and pins against `us`, the side to move.
    #[inline(always)]
    pub(super) fn find_checks(&mut self, us: Color) {
        let king = self.king(us);
        let leapers = (attacks::pawn(us, king) & self.all(Pawn)) | (attacks::knight(king) & self.all(Knight));
        let mut checkers = leapers & self.by_color[!us];
        let mut pinned = Bitboard::EMPTY;
        for sniper in self.snipers(king, !us) {
            let blockers = attacks::between(king, sniper) & self.occupied();
            checkers |= if blockers.is_empty() { sniper.bitboard() } else { Bitboard::EMPTY };
            pinned |= if blockers.several() { Bitboard::EMPTY } else { blockers };
        }
        self.checkers = checkers;
        self.pinned = pinned & self.by_color[us];
    }

    /// Records the square that a pawn has just skipped, if a capture on it is legal.
    #[inline(always)]
    pub(super) fn offer_en_passant(&mut self, target: Square) {
        let mut capturers = (attacks::pawn(!self.side, target) & self.pieces(self.side, Pawn)).into_iter();
        if capturers.any(|from| self.en_passant_is_safe(from, target)) {
            self.en_passant = Some(target);
            self.key ^= zobrist::EN_PASSANT[target];
        }
    }
}
