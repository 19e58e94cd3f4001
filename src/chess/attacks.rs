//! The squares that each piece attacks.

use super::rays::{self, DIAGONALS, Directions, ORTHOGONALS, Slot, TABLE_LEN};
use super::{Bitboard, Color, Piece, PieceKind, Square};
use crate::platform::cpu;

static BY_MAGIC: [u64; TABLE_LEN] = include!(concat!(env!("OUT_DIR"), "/by_magic.rs"));
static BY_PEXT: [u64; TABLE_LEN] = include!(concat!(env!("OUT_DIR"), "/by_pext.rs"));
static BISHOP_SLOTS: [Slot; 64] = rays::BISHOP_SLOTS;
static ROOK_SLOTS: [Slot; 64] = rays::ROOK_SLOTS;

/// A table with the value of an expression for each square's index.
macro_rules! by_square {
    ($empty:expr, |$square:ident| $value:expr) => {{
        let mut table = [$empty; 64];
        let mut $square = 0;
        while $square < 64 {
            table[$square] = $value;
            $square += 1;
        }
        table
    }};
}

static PAWN: [[u64; 64]; 2] =
    [by_square!(0, |from| leaps(from, &[(-1, 1), (1, 1)])), by_square!(0, |from| leaps(from, &[(-1, -1), (1, -1)]))];
static KNIGHT: [u64; 64] =
    by_square!(0, |from| leaps(from, &[(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]));
static KING: [u64; 64] = by_square!(0, |from| leaps(from, &DIAGONALS) | leaps(from, &ORTHOGONALS));
static BISHOP_RAYS: [u64; 64] = by_square!(0, |from| rays::slide(from, &DIAGONALS, 0));
static ROOK_RAYS: [u64; 64] = by_square!(0, |from| rays::slide(from, &ORTHOGONALS, 0));
/// By kind of piece, then colour.
static UNBLOCKED: [[[u64; 64]; 2]; 6] = {
    let queen = by_square!(0, |from| BISHOP_RAYS[from] | ROOK_RAYS[from]);
    [PAWN, [KNIGHT; 2], [BISHOP_RAYS; 2], [ROOK_RAYS; 2], [queen; 2], [KING; 2]]
};
static BETWEEN: [[u64; 64]; 64] = by_square!([0; 64], |a| by_square!(0, |b| shared_rays(a, b, 1 << a | 1 << b)));
static LINE: [[u64; 64]; 64] = by_square!([0; 64], |a| by_square!(0, |b| match direction(a, b) {
    Some(_) => shared_rays(a, b, 0) | 1 << a | 1 << b,
    None => 0,
}));

const fn leaps(from: usize, steps: &[(i32, i32)]) -> u64 {
    match steps {
        [] => 0,
        [step, rest @ ..] => rays::step(from, *step) | leaps(from, rest),
    }
}

/// How a slider would get from one square to the other.
const fn direction(a: usize, b: usize) -> Option<&'static Directions> {
    match ((a % 8).abs_diff(b % 8), (a / 8).abs_diff(b / 8)) {
        (0, 0) => None,
        (0, _) | (_, 0) => Some(&ORTHOGONALS),
        (files, ranks) if files == ranks => Some(&DIAGONALS),
        _ => None,
    }
}

const fn shared_rays(a: usize, b: usize, occupied: u64) -> u64 {
    match direction(a, b) {
        Some(directions) => rays::slide(a, directions, occupied) & rays::slide(b, directions, occupied),
        None => 0,
    }
}

#[inline(always)]
#[allow(unsafe_code)]
fn slider(slot: &Slot, occupied: Bitboard) -> Bitboard {
    let (table, index) = match cpu::fast_pext(occupied.0, slot.mask) {
        Some(subset) => (&BY_PEXT, slot.offset as usize + subset as usize),
        None => (&BY_MAGIC, slot.magic_index(occupied.0)),
    };
    // SAFETY: both indices are below the slot's offset plus 2 to the power of its mask's size, which
    // `rays::slots` checks against the table's length at compile time.
    Bitboard(unsafe { *table.get_unchecked(index) })
}

#[inline(always)]
pub fn pawn(color: Color, from: Square) -> Bitboard {
    Bitboard(PAWN[color][from])
}

#[inline(always)]
pub fn knight(from: Square) -> Bitboard {
    Bitboard(KNIGHT[from])
}

#[inline(always)]
pub fn king(from: Square) -> Bitboard {
    Bitboard(KING[from])
}

#[inline(always)]
pub fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    slider(&BISHOP_SLOTS[from], occupied)
}

#[inline(always)]
pub fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    slider(&ROOK_SLOTS[from], occupied)
}

#[inline(always)]
pub fn of(kind: PieceKind, color: Color, from: Square, occupied: Bitboard) -> Bitboard {
    match kind {
        PieceKind::Pawn => pawn(color, from),
        PieceKind::Knight => knight(from),
        PieceKind::Bishop => bishop(from, occupied),
        PieceKind::Rook => rook(from, occupied),
        PieceKind::Queen => bishop(from, occupied) | rook(from, occupied),
        PieceKind::King => king(from),
    }
}

/// What a piece attacks on an empty board.
#[inline(always)]
pub fn unblocked(piece: Piece, from: Square) -> Bitboard {
    Bitboard(UNBLOCKED[piece.kind()][piece.color()][from])
}

/// What a bishop attacks on an empty board.
#[inline(always)]
pub fn bishop_rays(from: Square) -> Bitboard {
    Bitboard(BISHOP_RAYS[from])
}

/// What a rook attacks on an empty board.
#[inline(always)]
pub fn rook_rays(from: Square) -> Bitboard {
    Bitboard(ROOK_RAYS[from])
}

/// The squares strictly between two squares; empty unless they share a line.
#[inline(always)]
pub fn between(a: Square, b: Square) -> Bitboard {
    Bitboard(BETWEEN[a][b])
}

/// The whole rank, file or diagonal through two squares, if there is one.
#[inline(always)]
pub fn line(a: Square, b: Square) -> Bitboard {
    Bitboard(LINE[a][b])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn magics_and_the_path_in_use_agree_with_walking_the_rays() {
        cpu::detect();
        let mut random = Random::new(1);
        for (slots, directions) in [(&BISHOP_SLOTS, &DIAGONALS), (&ROOK_SLOTS, &ORTHOGONALS)] {
            for square in (0..64).cycle().take(20_000) {
                let occupied = random.next() & random.next();
                let walked = rays::slide(square, directions, occupied);
                assert_eq!(BY_MAGIC[slots[square].magic_index(occupied)], walked);
                assert_eq!(slider(&slots[square], Bitboard(occupied)).0, walked);
            }
        }
    }
}
