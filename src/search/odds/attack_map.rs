//! What one side attacks, and with what.

use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position, attacks};

pub struct AttackMap {
    pub once: Bitboard,
    pub twice: Bitboard,
    /// For each kind of enemy piece, where a cheaper one could take it.
    pub by_lesser: [Bitboard; 6],
}

impl AttackMap {
    #[inline(always)]
    pub fn of(position: &Position, color: Color) -> Self {
        let occupied = position.occupied();
        let mut map = Self { once: Bitboard::EMPTY, twice: Bitboard::EMPTY, by_lesser: [Bitboard::EMPTY; 6] };
        let ahead_of_pawns = position.pieces(color, Pawn).forward(color);
        map.add(ahead_of_pawns.west());
        map.add(ahead_of_pawns.east());
        map.by_lesser[Knight] = map.once;
        map.by_lesser[Bishop] = map.once;
        for from in position.pieces(color, Knight) {
            map.add(attacks::knight(from));
        }
        for from in position.pieces(color, Bishop) {
            map.add(attacks::bishop(from, occupied));
        }
        map.by_lesser[Rook] = map.once;
        for from in position.pieces(color, Rook) {
            map.add(attacks::rook(from, occupied));
        }
        map.by_lesser[Queen] = map.once;
        for from in position.pieces(color, Queen) {
            map.add(attacks::bishop(from, occupied) | attacks::rook(from, occupied));
        }
        map.add(attacks::king(position.king(color)));
        map
    }

    #[inline(always)]
    fn add(&mut self, squares: Bitboard) {
        self.twice |= self.once & squares;
        self.once |= squares;
    }

    /// For each kind of piece, the squares from which it would threaten one of this side's: a loose or a dearer one.
    #[inline(always)]
    pub fn threatening_squares(&self, position: &Position, color: Color) -> [Bitboard; 6] {
        let occupied = position.occupied();
        let pieces = position.colored(color) & !position.all(King);
        let loose = pieces & !self.once;
        let mut squares = [Bitboard::EMPTY; 6];
        squares[Pawn] = (loose | (pieces & !position.all(Pawn))).pawn_attacks(color);
        for target in loose | (pieces & position.heavy_pieces()) {
            let if_among =
                |targets: Bitboard, squares| if targets.contains(target) { squares } else { Bitboard::EMPTY };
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
}
