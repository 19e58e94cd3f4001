//! Which weights a node and a move pick. The trainer uses the same functions.

use super::layout::*;
use super::situation::{Situation, number};
use super::threats::threatening_squares;
use crate::chess::{Bitboard, Move, Piece, PieceKind, Position};
use crate::eval::activity::Activity;
use crate::eval::network::inputs::View;

/// A position as the side to move sees it.
pub struct Features {
    view: View,
    depth_band: usize,
    /// The pieces, of either side, that the other attacks.
    attacked_pieces: Bitboard,
    enemy_attacks: Bitboard,
    enemy_double_attacks: Bitboard,
    by_mover: [MoverSquares; 6],
}

/// What each square means to one kind of the mover's pieces.
#[derive(Clone, Copy)]
struct MoverSquares {
    /// A piece that stands there can be won.
    endangered: Bitboard,
    /// So can one that goes there.
    unsafe_to_enter: Bitboard,
    checking: Bitboard,
    threatening: Bitboard,
}

/// A move's rows, and the scalar that is added to their product.
#[derive(Clone, Copy)]
pub struct MoveRows {
    pub rows: [usize; 3],
    pub bias: usize,
}

impl Features {
    #[inline(always)]
    pub fn new(position: &Position, situation: &Situation) -> Self {
        let us = position.side();
        let ours = Activity::of(position, us, |_, _, _| {});
        let theirs = Activity::of(position, !us, |_, _, _| {});
        let checking = position.checking_squares();
        let threatening = threatening_squares(position, !us, theirs.all);
        let squares_for = |kind: PieceKind| {
            // A piece does not defend the square that it moves to, but only a pawn gets there without attacking it.
            let defended = if kind == PieceKind::Pawn { ours.all } else { ours.twice };
            MoverSquares {
                endangered: theirs.by_cheaper_than(kind) | (theirs.all & !ours.all),
                unsafe_to_enter: theirs.by_cheaper_than(kind) | (theirs.all & !defended),
                checking: checking[kind],
                threatening: threatening[kind],
            }
        };
        let mut by_mover = [squares_for(PieceKind::Pawn); 6];
        for kind in 1..by_mover.len() {
            by_mover[kind] = squares_for(PieceKind::ALL[kind]);
        }
        Self {
            view: View::new(us, position.king(us)),
            depth_band: situation.depth_band(),
            attacked_pieces: (position.colored(us) & theirs.all) | (position.colored(!us) & ours.all),
            enemy_attacks: theirs.all,
            enemy_double_attacks: theirs.twice,
            by_mover,
        }
    }

    /// The rows that add up to the hidden layer.
    #[inline(always)]
    pub fn each_input(&self, position: &Position, situation: &Situation, mut each: impl FnMut(usize)) {
        for row in situation.rows() {
            each(row);
        }
        for square in position.occupied() {
            let Some(piece) = position.piece_on(square) else { continue };
            let first_row = if self.attacked_pieces.contains(square) { ATTACKED_PIECES } else { PIECES };
            each(first_row + self.view.input(piece, square));
        }
        if let Some(mv) = situation.last_move
            && let Some(piece) = position.piece_on(mv.to())
        {
            each(LAST_MOVE + self.view.input(piece, mv.to()));
        }
    }

    #[inline(always)]
    pub fn of_quiet(&self, position: &Position, mv: Move) -> MoveRows {
        let piece = position.mover(mv);
        let safety = number(&[
            self.enemy_attacks.contains(mv.from()),
            self.enemy_attacks.contains(mv.to()),
            self.by_mover[piece.kind()].unsafe_to_enter.contains(mv.to()),
        ]);
        self.of_move(piece, mv, 8 * piece.kind() as usize + safety)
    }

    /// A capture that is judged loses material, so its victim says more than its safety.
    #[inline(always)]
    pub fn of_capture(&self, position: &Position, mv: Move, victim: PieceKind) -> MoveRows {
        let piece = position.mover(mv);
        self.of_move(piece, mv, QUIET_CLASSES + 6 * piece.kind() as usize + victim as usize)
    }

    #[inline(always)]
    fn of_move(&self, piece: Piece, mv: Move, class: usize) -> MoveRows {
        let (from, to) = (mv.from(), mv.to());
        let squares = &self.by_mover[piece.kind()];
        let signs = number(&[
            squares.endangered.contains(from),
            squares.checking.contains(to),
            squares.threatening.contains(to),
            self.enemy_double_attacks.contains(to),
        ]);
        let sort = SORTS_PER_CLASS * class + signs;
        let rows = [ORIGIN + self.view.input(piece, from), DESTINATION + self.view.input(piece, to), SORT + sort];
        MoveRows { rows, bias: SORT_BIAS + sort }
    }

    /// The scalar that multiplies a move's history.
    #[inline(always)]
    pub fn history_weight(&self, is_quiet: bool) -> usize {
        HISTORY_WEIGHT + 2 * self.depth_band + usize::from(!is_quiet)
    }

    /// The scalar for a move's place in the order. A losing capture's says only how many quiet moves were skipped.
    #[inline(always)]
    pub fn lateness(&self, move_count: i32, is_quiet: bool) -> usize {
        let place = if is_quiet { (move_count as usize).min(LATEST) } else { 0 };
        LATENESS + self.depth_band * (LATEST + 1) + place
    }
}
