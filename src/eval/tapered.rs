//! The evaluation of Chal 1.3.0 (Naman Thanki): PeSTO's tables, mobility and a few terms.

use super::pair::Pair;
use super::pawn_cache::PawnCache;
use super::{BuiltIn, Evaluator, pesto};
use crate::chess::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position, Square, attacks};
use crate::knobs::EvaluatorKind;
use crate::platform::cpu;

const ROOK_ON_OPEN_FILE: Pair = Pair::both(20);
const ROOK_ON_HALF_OPEN_FILE: Pair = Pair::both(10);
const ROOK_ON_SEVENTH: Pair = Pair::both(20);
const BISHOP_PAIR: Pair = Pair::both(30);
const DOUBLED_PAWN: Pair = Pair::both(-20);
const ISOLATED_FILE: Pair = Pair::both(-10);
const HALF_OPEN_SHELTER: Pair = Pair::new(-25, 0);
const OPEN_SHELTER: Pair = Pair::new(-40, 0);

static SQUARES: [[Pair; 64]; 6] = {
    let mut table = [[Pair::ZERO; 64]; 6];
    let mut index = 0;
    while index < 6 * 64 {
        table[index / 64][index % 64] = pesto::value(PieceKind::ALL[index / 64], Square::new((index % 64) as u8));
        index += 1;
    }
    table
};

/// The evaluation of Chal 1.3.0: PeSTO's piece-square tables, mobility and a few terms. It is the quickest.
///
/// ```
/// # use standpat::{Evaluator, Position, Rules, Tapered};
/// let position = Position::from_fen("4k3/pppp4/8/8/8/8/PPPP4/3QK3 w - -", Rules::Standard)?;
/// assert!(Tapered::default().evaluate(&position) > 500);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Tapered {
    pawns: PawnCache,
}

impl Evaluator for Tapered {
    const BUILT_IN: Option<BuiltIn> = Some(BuiltIn { kind: EvaluatorKind::Tapered, network: None });

    fn evaluate(&mut self, position: &Position) -> i32 {
        cpu::accelerated(
            #[inline(always)]
            || {
                let pawns = self.pawns.get_or(
                    position,
                    #[inline(always)]
                    || pawns(position, Color::White) - pawns(position, Color::Black),
                );
                let files = [position.pieces(Color::White, Pawn).files(), position.pieces(Color::Black, Pawn).files()];
                let pieces = pieces(position, Color::White, files) - pieces(position, Color::Black, files);
                (pawns + pieces).blend(position)
            },
        )
    }
}

#[inline(always)]
fn pawns(position: &Position, us: Color) -> Pair {
    let pawns = position.pieces(us, Pawn);
    let files = pawns.files() & Bitboard::rank(0);
    let mut total = DOUBLED_PAWN * (pawns.count() - files.count()) + ISOLATED_FILE * (files & !files.beside()).count();
    for square in pawns {
        total += SQUARES[Pawn][square.seen_by(us)];
    }
    total
}

#[inline(always)]
fn pieces(position: &Position, us: Color, pawn_files: [Bitboard; 2]) -> Pair {
    let open = !(pawn_files[us] | pawn_files[!us]);
    let half_open = pawn_files[!us] & !pawn_files[us];
    let rooks = position.pieces(us, Rook);
    let king = position.king(us);
    let on_wing = !matches!(king.file(), 3 | 4);
    let shelter = if on_wing { king.bitboard() | king.bitboard().beside() } else { Bitboard::EMPTY };

    squares_and_mobility(position, us, Knight, 4, 3)
        + squares_and_mobility(position, us, Bishop, 6, 3)
        + squares_and_mobility(position, us, Rook, 6, 3)
        + squares_and_mobility(position, us, Queen, 13, 2)
        + SQUARES[King][king.seen_by(us)]
        + ROOK_ON_OPEN_FILE * (rooks & open).count()
        + ROOK_ON_HALF_OPEN_FILE * (rooks & half_open).count()
        + ROOK_ON_SEVENTH * (rooks & Bitboard::rank(us.rank(6))).count()
        + BISHOP_PAIR * position.pieces(us, Bishop).several().into()
        + OPEN_SHELTER * (shelter & open).count()
        + HALF_OPEN_SHELTER * (shelter & half_open).count()
}

/// A piece with fewer than `usual_moves` is penalised.
#[inline(always)]
fn squares_and_mobility(position: &Position, us: Color, kind: PieceKind, usual_moves: i32, per_move: i32) -> Pair {
    let mut total = Pair::ZERO;
    for square in position.pieces(us, kind) {
        let moves = (attacks::of(kind, us, square, position.occupied()) & !position.colored(us)).count();
        total += SQUARES[kind][square.seen_by(us)] + Pair::both(per_move) * (moves - usual_moves);
    }
    total
}
