//! The motifs that come from what the pieces attack. Each is written for "us", and worked out for both sides at once.

use super::both::{Both, both};
use super::digits::{Value, Values};
use crate::chess::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position, attacks};
use crate::eval::activity::{Activity, passed_pawns};

pub struct Tactics<'a> {
    position: &'a Position,
    activity: [Activity; 2],
}

impl<'a> Tactics<'a> {
    #[inline(always)]
    pub fn of(position: &'a Position) -> Self {
        let white = Activity::of(position, Color::White, |_, _, _| {});
        let black = Activity::of(position, Color::Black, |_, _, _| {});
        Self { position, activity: [white, black] }
    }

    /// Our pieces that can be won: those that a cheaper piece attacks, and those that hang.
    #[inline(always)]
    pub fn threats(&self) -> [u8; 2] {
        let threatened_minors = self.minors() & self.attacked_by_cheaper(Knight);
        let threatened_rooks = self.own(Rook) & self.attacked_by_cheaper(Rook);
        let threatened_queens = self.own(Queen) & self.attacked_by_cheaper(Queen);
        let hanging = self.hanging() & self.pieces();
        Values::NEW
            .any(threatened_minors)
            .any(threatened_rooks)
            .any(threatened_queens)
            .any(hanging & self.minors())
            .any(hanging & self.own(Rook))
            .any(hanging & self.own(Queen))
            .any((threatened_minors | threatened_rooks | threatened_queens | hanging).but_one())
            .done()
    }

    /// Our pawns that can be won, and our pieces that are poorly defended.
    #[inline(always)]
    pub fn strain(&self) -> [u8; 2] {
        let defended_once = self.defended() & !self.defended_twice();
        let outnumbered = self.attacked_twice() & defended_once & !self.defended_by(Pawn);
        let tying_down_royalty = self.attacked() & defended_once & self.defended_by_king_or_queen();
        let loose = !(self.defended() | self.attacked());
        Values::NEW
            .count(self.own(Pawn) & self.hanging(), 3)
            .count(self.own(Pawn) & outnumbered, 3)
            .any(self.pieces() & outnumbered)
            .any(self.pieces() & tying_down_royalty)
            .any(self.pieces() & loose)
            .done()
    }

    /// What they attack, even if it is defended well enough for now.
    #[inline(always)]
    pub fn pressure(&self) -> [u8; 2] {
        Values::NEW
            .count(self.own(Pawn) & self.attacked() & !self.defended_by(Pawn), 3)
            .count(self.pieces() & self.attacked(), 3)
            .count(self.minors() & self.attacked_by_minors(), 2)
            .count(self.own(Pawn) & self.attacked_by(Pawn), 2)
            .done()
    }

    /// The checks that they can give safely, and our king's ways out.
    #[inline(always)]
    pub fn checks(&self) -> [u8; 2] {
        let position = self.position;
        let leaps = both!(|us| attacks::knight(position.king(us)));
        let diagonals = both!(|us| attacks::bishop(position.king(us), position.occupied()));
        let lines = both!(|us| attacks::rook(position.king(us), position.occupied()));
        Values::NEW
            .any(self.their_safe_moves(Knight) & leaps)
            .any(self.their_safe_moves(Bishop) & diagonals)
            .any(self.their_safe_moves(Rook) & lines)
            .count(self.their_safe_moves(Queen) & (diagonals | lines), 2)
            .any(self.their_safe_moves(Queen) & self.defended_by(King))
            .count(self.flights(), 3)
            .done()
    }

    /// The attack on the squares around our king.
    #[inline(always)]
    pub fn king_ring(&self) -> [u8; 2] {
        let ring = self.defended_by(King);
        Values::NEW
            .count(ring & self.attacked() & !self.defended_twice(), 3)
            .count(ring & self.attacked_twice(), 3)
            .count(self.flights(), 2)
            .any(ring & self.attacked_by(Queen))
            .any(ring & (self.attacked_by_minors() | self.attacked_by(Rook)))
            .done()
    }

    /// What is pinned to our king or could uncover a check, and what they can threaten with one safe move.
    #[inline(always)]
    pub fn pins_and_forks(&self) -> [u8; 2] {
        let position = self.position;
        let shields = both!(|us| position.shields(us, position.occupied()));
        let pinned_pieces = shields & self.pieces();
        let targets = [Targets::of(position, Color::White), Targets::of(position, Color::Black)];
        let lines = both!(|us| targets[us].queens_lines);
        let sliders_moves = (self.their_safe_moves(Rook) & lines) | (self.their_safe_moves(Bishop) & !lines);
        Values::NEW
            .any(shields & self.own(Pawn))
            .any(pinned_pieces)
            .any(pinned_pieces & (self.attacked_by(Pawn) | self.attacked_twice()))
            .any(shields & self.pieces().swapped())
            .any(self.attacked_after_a_safe_push() & self.pieces())
            .any(self.their_safe_moves(Knight) & both!(|us| targets[us].forks))
            .any(self.their_safe_moves(Knight) & both!(|us| targets[us].queens_leaps))
            .any(sliders_moves & self.defended_by(Queen) & self.attacked_twice())
            .done()
    }

    #[inline(always)]
    pub fn minor_mobility(&self) -> [u8; 2] {
        #[inline(always)]
        fn value(knights: Bitboard, bishops: Bitboard) -> u8 {
            Value::NEW.digit(knights.count(), 11).digit(bishops.count(), 15).done()
        }
        let knights = self.safe_moves(Knight).each();
        let bishops = self.safe_moves(Bishop).each();
        [value(knights[0], bishops[0]), value(knights[1], bishops[1])]
    }

    /// In steps of two squares, but having none at all is a step of its own.
    #[inline(always)]
    pub fn heavy_mobility(&self) -> [u8; 2] {
        #[inline(always)]
        fn value(rooks: Bitboard, queens: Bitboard) -> u8 {
            Value::NEW.digit((rooks.count() + 1) / 2, 11).digit((queens.count() + 1) / 2, 11).done()
        }
        let rooks = self.safe_moves(Rook).each();
        let queens = self.safe_moves(Queen).each();
        [value(rooks[0], queens[0]), value(rooks[1], queens[1])]
    }

    /// How far our foremost passed pawn has to go, and what is in its way.
    #[inline(always)]
    pub fn passed_pawn(&self) -> [u8; 2] {
        let runners = [Runner::of(self.position, Color::White), Runner::of(self.position, Color::Black)];
        let next = both!(|us| runners[us].pawns.forward(us));
        let path = both!(|us| runners[us].pawns.ahead(us));
        Values::starting_with(runners[0].steps - 1, runners[1].steps - 1)
            .any(both!(|us| runners[us].pawns) & self.defended())
            .any(next & Both::alike(self.position.occupied()))
            .any(next & self.attacked())
            .any(next & self.defended())
            .any(path & (self.army().swapped() | self.hanging()))
            .done()
    }

    #[inline(always)]
    fn army(&self) -> Both {
        both!(|us| self.position.colored(us))
    }

    #[inline(always)]
    fn own(&self, kind: PieceKind) -> Both {
        self.army() & Both::alike(self.position.all(kind))
    }

    #[inline(always)]
    fn minors(&self) -> Both {
        self.own(Knight) | self.own(Bishop)
    }

    /// Ours, without the pawns and the king.
    #[inline(always)]
    fn pieces(&self) -> Both {
        self.minors() | self.own(Rook) | self.own(Queen)
    }

    #[inline(always)]
    fn defended(&self) -> Both {
        both!(|us| self.activity[us].all)
    }

    #[inline(always)]
    fn defended_twice(&self) -> Both {
        both!(|us| self.activity[us].twice)
    }

    #[inline(always)]
    fn defended_by(&self, kind: PieceKind) -> Both {
        both!(|us| self.activity[us].by_kind[kind])
    }

    #[inline(always)]
    fn defended_by_king_or_queen(&self) -> Both {
        self.defended_by(King) | self.defended_by(Queen)
    }

    #[inline(always)]
    fn attacked(&self) -> Both {
        self.defended().swapped()
    }

    #[inline(always)]
    fn attacked_twice(&self) -> Both {
        self.defended_twice().swapped()
    }

    #[inline(always)]
    fn attacked_by(&self, kind: PieceKind) -> Both {
        self.defended_by(kind).swapped()
    }

    #[inline(always)]
    fn attacked_by_minors(&self) -> Both {
        both!(|us| self.activity[!us].by_minors())
    }

    #[inline(always)]
    fn attacked_by_cheaper(&self, kind: PieceKind) -> Both {
        both!(|us| self.activity[!us].by_cheaper_than(kind))
    }

    #[inline(always)]
    fn hanging(&self) -> Both {
        self.attacked() & !self.defended()
    }

    #[inline(always)]
    fn flights(&self) -> Both {
        self.defended_by(King) & !self.army() & !self.attacked()
    }

    /// A piece does not defend the square that it moves to, so another must.
    #[inline(always)]
    fn safe_moves(&self, kind: PieceKind) -> Both {
        let unsafe_squares = self.attacked_by_cheaper(kind) | (self.attacked() & !self.defended_twice());
        self.defended_by(kind) & !self.army() & !unsafe_squares
    }

    /// To squares that we do not defend, or where our king or queen would be the only one to take back.
    #[inline(always)]
    fn their_safe_moves(&self, kind: PieceKind) -> Both {
        let weak = self.defended_by_king_or_queen() & !self.defended_twice() & self.attacked_twice();
        self.attacked_by(kind) & (!self.army().swapped() & (!self.defended() | weak))
    }

    #[inline(always)]
    fn attacked_after_a_safe_push(&self) -> Both {
        let position = self.position;
        let pushes = both!(|us| position.pieces(!us, Pawn).forward(!us)) & !Both::alike(position.occupied());
        let safe_pushes = (pushes & !self.defended_by(Pawn) & (!self.defended() | self.attacked())).each();
        both!(|us| safe_pushes[us].pawn_attacks(!us))
    }
}

/// From where one side's most valuable pieces could be attacked.
struct Targets {
    /// Where a knight would attack two of the king, queens and rooks.
    forks: Bitboard,
    queens_leaps: Bitboard,
    /// The queens' ranks and files.
    queens_lines: Bitboard,
}

impl Targets {
    #[inline(always)]
    fn of(position: &Position, us: Color) -> Self {
        let mut targets = Self { forks: Bitboard::EMPTY, queens_leaps: Bitboard::EMPTY, queens_lines: Bitboard::EMPTY };
        let mut leaps = attacks::knight(position.king(us));
        for queen in position.pieces(us, Queen) {
            targets.forks |= leaps & attacks::knight(queen);
            leaps |= attacks::knight(queen);
            targets.queens_leaps |= attacks::knight(queen);
            targets.queens_lines |= attacks::rook_rays(queen);
        }
        for rook in position.pieces(us, Rook) {
            targets.forks |= leaps & attacks::knight(rook);
            leaps |= attacks::knight(rook);
        }
        targets
    }
}

/// One side's passed pawns that are nearest to promotion.
struct Runner {
    pawns: Bitboard,
    /// Seven stands for no such pawn.
    steps: u8,
}

impl Runner {
    #[inline(always)]
    fn of(position: &Position, us: Color) -> Self {
        let passed = passed_pawns(position, us);
        let foremost_first = if us == Color::White { passed.0.swap_bytes() } else { passed.0 };
        let steps = (foremost_first.trailing_zeros() / 8).clamp(1, 7) as u8;
        Self { pawns: passed & Bitboard::rank(us.rank(7 - steps)), steps }
    }
}
