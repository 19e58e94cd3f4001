//! King and pawn against king, solved by working back from the promotion.
//!
//! White has the pawn. For each place of it and of its king, a bitboard holds the squares on which Black's king loses.

use std::sync::LazyLock;

use crate::chess::{Bitboard, Color, PieceKind, Position, Square, attacks};

/// By White's king, for one square of the pawn.
#[derive(Clone, Copy, PartialEq)]
struct Losses {
    white_to_move: [Bitboard; 64],
    black_to_move: [Bitboard; 64],
}

impl Losses {
    const NONE: Self = Self { white_to_move: [Bitboard::EMPTY; 64], black_to_move: [Bitboard::EMPTY; 64] };
}

/// By the pawn's file, then its rank. A file takes a fraction of a millisecond, so it is solved when it is first met.
static FILES: [LazyLock<[Losses; 8]>; 4] =
    [LazyLock::new(|| solve(0)), LazyLock::new(|| solve(1)), LazyLock::new(|| solve(2)), LazyLock::new(|| solve(3))];

/// `side` has the one pawn, and there is nothing else but the kings.
pub fn is_won(position: &Position, side: Color) -> bool {
    let pawn = position.all(PieceKind::Pawn).first();
    let mirror = if pawn.file() < 4 { 0 } else { 7 };
    let normalised = |square: Square| Square::at(square.file() ^ mirror, square.seen_by(side).rank());
    let [pawn, king, defender] = [pawn, position.king(side), position.king(!side)].map(normalised);
    let losses = &FILES[usize::from(pawn.file())][usize::from(pawn.rank())];
    let by_king = if position.side() == side { &losses.white_to_move } else { &losses.black_to_move };
    by_king[king].contains(defender)
}

fn solve(file: u8) -> [Losses; 8] {
    let mut by_rank = [Losses::NONE; 8];
    for rank in (1..7).rev() {
        let pawn = Square::at(file, rank);
        let mut losses = Losses::NONE;
        loop {
            let before = losses;
            for king in !pawn.bitboard() {
                let by_king_moves = attacks::king(king).into_iter().map(|to| losses.black_to_move[to]);
                let by_any_move = by_king_moves.fold(won_by_push(pawn, king, &by_rank), |all, one| all | one);
                losses.white_to_move[king] = by_any_move & unguarded(pawn, king) & !pawn.bitboard();
                losses.black_to_move[king] = lost_by_every_move(pawn, king, losses.white_to_move[king]);
            }
            if losses == before {
                break;
            }
        }
        by_rank[usize::from(rank)] = losses;
    }
    by_rank
}

/// `by_rank` is solved for the ranks ahead of the pawn.
fn won_by_push(pawn: Square, king: Square, by_rank: &[Losses; 8]) -> Bitboard {
    let next = pawn.offset(8);
    let after_push = |rank: u8| by_rank[usize::from(rank)].black_to_move[king];
    let won = match pawn.rank() {
        _ if king == next => Bitboard::EMPTY,
        // Where a queen would stalemate, a rook wins.
        6 if attacks::king(king).contains(next) => Bitboard::FULL,
        6 => !attacks::king(next),
        1 => after_push(2) | after_push(3),
        rank => after_push(rank + 1),
    };
    won & !next.bitboard()
}

/// A king with no move is stalemated, and one that takes the pawn has drawn too.
fn lost_by_every_move(pawn: Square, king: Square, lost_after_move: Bitboard) -> Bitboard {
    let open = unguarded(pawn, king);
    let legal = !(attacks::king(king) | king.bitboard() | pawn.bitboard());
    legal & neighbours(open) & !neighbours(open & !lost_after_move)
}

/// Where Black's king may step.
fn unguarded(pawn: Square, king: Square) -> Bitboard {
    !(attacks::king(king) | king.bitboard() | attacks::pawn(Color::White, pawn))
}

fn neighbours(squares: Bitboard) -> Bitboard {
    let row = squares | squares.beside();
    squares.beside() | row.forward(Color::White) | row.forward(Color::Black)
}

#[test]
fn the_wins_are_as_many_as_the_published_tables_have() {
    let wins = |side: fn(&Losses) -> [Bitboard; 64]| {
        let on_one_wing = FILES.iter().flat_map(|file| file.iter()).flat_map(side).map(Bitboard::count);
        2 * on_one_wing.sum::<i32>()
    };
    assert_eq!([wins(|losses| losses.white_to_move), wins(|losses| losses.black_to_move)], [124_960, 97_604]);
}
