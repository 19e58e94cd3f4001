//! The threats that a move could make.

use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position, attacks};

/// For each kind of piece, the squares from which it would threaten one of `color`'s: a loose or a dearer one.
#[inline(always)]
pub fn threatening_squares(position: &Position, color: Color, defended: Bitboard) -> [Bitboard; 6] {
    let occupied = position.occupied();
    let pieces = position.colored(color) & !position.all(King);
    let loose = pieces & !defended;
    let mut squares = [Bitboard::EMPTY; 6];
    squares[Pawn] = (loose | (pieces & !position.all(Pawn))).pawn_attacks(color);
    for target in loose | (pieces & position.heavy_pieces()) {
        let if_among = |targets: Bitboard, squares| if targets.contains(target) { squares } else { Bitboard::EMPTY };
        let diagonals = attacks::bishop(target, occupied);
        let lines = attacks::rook(target, occupied);
        squares[Knight] |= attacks::knight(target);
        squares[Bishop] |= diagonals;
        squares[Rook] |= if_among(loose | position.all(Queen), lines);
        squares[Queen] |= if_among(loose, diagonals | lines);
        squares[King] |= if_among(loose, attacks::king(target));
    }
    squares
}
