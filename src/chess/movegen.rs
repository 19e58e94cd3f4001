//! Legal move generation, in stages.
//!
//! In check, every stage gives only its evasions, and `ALL` gives every evasion.

use super::PieceKind::{Knight, Pawn};
use super::{Bitboard, Color, Move, MoveKind, MoveList, PieceKind, Position, Square, attacks};
use crate::platform::cpu;

/// Which moves to generate. Stable Rust has no enums as const parameters.
pub type Stage = u8;
/// Captures and promotions.
pub const NOISY: Stage = 0;
/// Everything that is not noisy.
pub const QUIET: Stage = 1;
/// The quiet moves that give check.
pub const QUIET_CHECKS: Stage = 2;
pub const ALL: Stage = 3;

/// Takes moves a set at a time, so that counting them needs no list.
pub trait Sink {
    fn single(&mut self, mv: Move);

    #[inline(always)]
    fn piece_moves(&mut self, from: Square, targets: Bitboard) {
        for to in targets {
            self.single(Move::new(from, to, MoveKind::Normal));
        }
    }

    /// Each pawn comes from `step` before its target.
    #[inline(always)]
    fn pawn_moves(&mut self, step: i8, targets: Bitboard, kind: MoveKind) {
        for to in targets {
            self.single(Move::new(to.offset(-step), to, kind));
        }
    }
}

impl Sink for MoveList {
    #[inline(always)]
    fn single(&mut self, mv: Move) {
        self.push(mv);
    }
}

struct Count(i32);

impl Sink for Count {
    #[inline(always)]
    fn single(&mut self, _: Move) {
        self.0 += 1;
    }

    #[inline(always)]
    fn piece_moves(&mut self, _: Square, targets: Bitboard) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn pawn_moves(&mut self, _: i8, targets: Bitboard, _: MoveKind) {
        self.0 += targets.count();
    }
}

impl Position {
    pub(crate) fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.generate::<ALL>(&mut moves);
        moves
    }

    pub(crate) fn count_moves(&self) -> usize {
        cpu::accelerated(
            #[inline(always)]
            || match self.side {
                Color::White => self.count_moves_as::<true>(),
                Color::Black => self.count_moves_as::<false>(),
            },
        )
    }

    #[inline(always)]
    pub(super) fn count_moves_as<const WHITE: bool>(&self) -> usize {
        let mut count = Count(0);
        Generator::<WHITE, ALL>::new(self).run(&mut count);
        count.0 as usize
    }

    #[inline(never)]
    pub(crate) fn generate<const STAGE: Stage>(&self, sink: &mut impl Sink) {
        cpu::accelerated(
            #[inline(always)]
            || match self.side {
                Color::White => Generator::<true, STAGE>::new(self).run(sink),
                Color::Black => Generator::<false, STAGE>::new(self).run(sink),
            },
        );
    }
}

struct Generator<'a, const WHITE: bool, const STAGE: Stage> {
    position: &'a Position,
    king: Square,
    occupied: Bitboard,
    /// The squares on which this stage's moves land, checks aside.
    landing: Bitboard,
    /// Our pieces that give check by leaving a line. Found only for `QUIET_CHECKS`.
    discoverers: Bitboard,
}

impl<'a, const WHITE: bool, const STAGE: Stage> Generator<'a, WHITE, STAGE> {
    const US: Color = Color::from_white(WHITE);
    const THEM: Color = Color::from_white(!WHITE);
    const WITH_NOISY: bool = STAGE == NOISY || STAGE == ALL;
    const WITH_QUIET: bool = STAGE != NOISY;

    #[inline(always)]
    fn new(position: &'a Position) -> Self {
        let occupied = position.occupied();
        let landing = match STAGE {
            NOISY => position.colored(Self::THEM),
            ALL => !position.colored(Self::US),
            _ => !occupied,
        };
        let discoverers = if STAGE == QUIET_CHECKS { position.shields(Self::THEM, occupied) } else { Bitboard::EMPTY };
        Self { position, king: position.king(Self::US), occupied, landing, discoverers }
    }

    #[inline(always)]
    fn run(&self, sink: &mut impl Sink) {
        let answers = self.position.check_answers();
        self.pawns(answers, sink);
        self.non_pawn_pieces(answers & self.landing, sink);
        self.king_moves(sink);
    }

    /// For `QUIET_CHECKS`, the squares on which the piece on `from` checks; else every square.
    #[inline(always)]
    fn wanted(&self, from: Square) -> Bitboard {
        if STAGE != QUIET_CHECKS {
            return Bitboard::FULL;
        }
        let target = self.position.king(Self::THEM);
        let direct = match self.position.piece_on(from).map(|piece| piece.kind()) {
            None | Some(PieceKind::King) => Bitboard::EMPTY,
            Some(kind) => attacks::of(kind, Self::THEM, target, self.occupied),
        };
        if self.discoverers.contains(from) { direct | !attacks::line(target, from) } else { direct }
    }

    #[inline(always)]
    fn non_pawn_pieces(&self, targets: Bitboard, sink: &mut impl Sink) {
        let position = self.position;
        let free = position.colored(Self::US) & !position.pinned;
        for from in position.all(Knight) & free {
            sink.piece_moves(from, attacks::knight(from) & targets & self.wanted(from));
        }
        for from in position.diagonal_sliders() & free {
            sink.piece_moves(from, attacks::bishop(from, self.occupied) & targets & self.wanted(from));
        }
        for from in position.heavy_pieces() & free {
            sink.piece_moves(from, attacks::rook(from, self.occupied) & targets & self.wanted(from));
        }
        if position.pinned.is_empty() {
            return;
        }
        // A pinned slider moves only if it slides the way that it is pinned.
        let diagonal = position.diagonal_sliders() & attacks::bishop_rays(self.king);
        let orthogonal = position.heavy_pieces() & attacks::rook_rays(self.king);
        for from in position.pinned & (diagonal | orthogonal) {
            let reach = attacks::bishop(from, self.occupied) | attacks::rook(from, self.occupied);
            sink.piece_moves(from, reach & attacks::line(self.king, from) & targets & self.wanted(from));
        }
    }

    #[inline(always)]
    fn pawns(&self, answers: Bitboard, sink: &mut impl Sink) {
        let position = self.position;
        let up = Self::US.forward();
        let pawns = position.pieces(Self::US, Pawn);
        let free = pawns & !position.pinned;
        let pinned = pawns & position.pinned;

        let pushers = free | (pinned & Bitboard::file(self.king.file()));
        let singles = pushers.forward(Self::US) & !self.occupied;
        if Self::WITH_QUIET {
            let doubles = singles.forward(Self::US) & !self.occupied & Bitboard::rank(Self::US.rank(3));
            let (wanted_singles, wanted_doubles) = self.wanted_pushes(pawns);
            sink.pawn_moves(up, singles & answers & !Bitboard::BACK_RANKS & wanted_singles, MoveKind::Normal);
            sink.pawn_moves(2 * up, doubles & answers & wanted_doubles, MoveKind::Normal);
        }
        if !Self::WITH_NOISY {
            return;
        }

        // A pawn pinned on a diagonal can take only along it; any other capture leaves the king's diagonals.
        let diagonals = attacks::bishop_rays(self.king);
        let free = free.forward(Self::US);
        let pinned = (pinned & diagonals).forward(Self::US);
        let victims = position.colored(Self::THEM) & answers;
        let west = (free.west() | (pinned.west() & diagonals)) & victims;
        let east = (free.east() | (pinned.east() & diagonals)) & victims;
        sink.pawn_moves(up - 1, west & !Bitboard::BACK_RANKS, MoveKind::Normal);
        sink.pawn_moves(up + 1, east & !Bitboard::BACK_RANKS, MoveKind::Normal);

        if (pawns & Bitboard::rank(Self::US.rank(6))).any() {
            for (step, targets) in [(up, singles & answers), (up - 1, west), (up + 1, east)] {
                for piece in PieceKind::PROMOTIONS {
                    sink.pawn_moves(step, targets & Bitboard::BACK_RANKS, MoveKind::Promotion(piece));
                }
            }
        }
        if let Some(to) = position.en_passant {
            for from in attacks::pawn(Self::THEM, to) & pawns {
                if position.en_passant_is_safe(from, to) {
                    sink.single(Move::new(from, to, MoveKind::EnPassant));
                }
            }
        }
    }

    /// `wanted` for all single pushes, and for all double pushes.
    #[inline(always)]
    fn wanted_pushes(&self, pawns: Bitboard) -> (Bitboard, Bitboard) {
        if STAGE != QUIET_CHECKS {
            return (Bitboard::FULL, Bitboard::FULL);
        }
        let target = self.position.king(Self::THEM);
        let direct = attacks::pawn(Self::THEM, target);
        let discovering = (pawns & self.discoverers & !Bitboard::file(target.file())).forward(Self::US);
        (direct | discovering, direct | discovering.forward(Self::US))
    }

    #[inline(always)]
    fn king_moves(&self, sink: &mut impl Sink) {
        let position = self.position;
        let steps = attacks::king(self.king) & self.landing & self.wanted(self.king);
        let rooks = if Self::WITH_QUIET { position.castling & position.colored(Self::US) } else { Bitboard::EMPTY };
        // With a neighbour on each side the king cannot castle, unless that is the rook.
        let may_castle = rooks.any() && (self.king.bitboard().beside() & (rooks | !self.occupied)).any();
        if steps.is_empty() && !may_castle {
            return;
        }
        // Sliders see through our king, which cannot hide behind itself.
        let attacked = position.attacked_by(Self::THEM, self.occupied ^ self.king.bitboard());
        sink.piece_moves(self.king, steps & !attacked);
        // A pinned rook shields the king along the back rank, which can happen in Chess960.
        for rook in rooks & !position.pinned {
            let mv = Move::new(self.king, rook, MoveKind::Castle);
            let is_safe = |path: Bitboard| ((path | self.king.bitboard()) & attacked).is_empty();
            if position.clear_castling_path(mv).is_some_and(is_safe)
                && (STAGE != QUIET_CHECKS || position.gives_check(mv))
            {
                sink.single(mv);
            }
        }
    }
}
