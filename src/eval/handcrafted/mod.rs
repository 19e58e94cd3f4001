//! A handcrafted evaluation with fitted weights, which finds its signals on the way.
//!
//! It is a weighted sum of counts. `terms` does the counting for both this evaluator and the fitter.

pub mod terms;
#[rustfmt::skip]
mod weights;

use self::terms::{Tally, Term};
use super::activity::{Activity, Siege};
use super::pair::Pair;
use super::pawn_cache::PawnCache;
use super::{Evaluator, Signals};
use crate::chess::PieceKind::{Bishop, Knight, Pawn};
use crate::chess::{Bitboard, Color, Position};
use crate::platform::cpu;

/// `endgame_scale` when nothing makes the position drawish.
pub const FULL_SCALE: i32 = 16;

static WEIGHTS: [Pair; terms::COUNT] = {
    let mut pairs = [Pair::ZERO; terms::COUNT];
    let mut index = 0;
    while index < terms::COUNT {
        pairs[index] = Pair::new(weights::WEIGHTS[index].0, weights::WEIGHTS[index].1);
        index += 1;
    }
    pairs
};

impl Tally for Pair {
    #[inline(always)]
    fn add(&mut self, color: Color, term: Term, entry: usize, count: i32) {
        *self += WEIGHTS[term.start + entry] * if color == Color::White { count } else { -count };
    }
}

#[derive(Clone, Default)]
pub struct Handcrafted {
    pawns: PawnCache,
}

impl Handcrafted {
    #[inline(always)]
    fn survey(&mut self, position: &Position) -> (i32, [Activity; 2], [Siege; 2]) {
        let mut total = self.pawns.get_or(
            position,
            #[inline(always)]
            || {
                let mut total = Pair::ZERO;
                terms::pawn_structure(position, &mut total);
                total
            },
        );
        let (activity, sieges) = terms::pieces(position, &mut total);
        let scale = endgame_scale(position, Color::from_white(total.endgame() > 0));
        (Pair::new(total.middlegame(), total.endgame() * scale / FULL_SCALE).blend(position), activity, sieges)
    }
}

impl Evaluator for Handcrafted {
    fn evaluate(&mut self, position: &Position) -> i32 {
        cpu::accelerated(
            #[inline(always)]
            || self.survey(position).0,
        )
    }

    fn assess(&mut self, position: &Position) -> (i32, Signals) {
        cpu::accelerated(
            #[inline(always)]
            || {
                let (score, activity, sieges) = self.survey(position);
                (score, Signals::from_activity(position, &activity, &sieges))
            },
        )
    }
}

/// How much of the `leader`'s endgame advantage counts, out of `FULL_SCALE`.
#[inline(always)]
pub fn endgame_scale(position: &Position, leader: Color) -> i32 {
    let (pawns, non_pawn_pieces) = (position.pieces(leader, Pawn), position.non_pawn_pieces(leader));
    if pawns.is_empty() {
        let material = |color| -> i32 {
            position
                .non_pawn_pieces(color)
                .into_iter()
                .filter_map(|square| position.piece_on(square))
                .map(|piece| piece.kind().value())
                .sum()
        };
        let only_two_knights = non_pawn_pieces == position.pieces(leader, Knight) && non_pawn_pieces.count() <= 2;
        let is_too_little = only_two_knights || material(leader) - material(!leader) <= Bishop.value();
        return if is_too_little { FULL_SCALE / 8 } else { FULL_SCALE };
    }
    let (bishops, defenders) = (position.all(Bishop), position.non_pawn_pieces(!leader));
    let opposite_bishops = bishops == non_pawn_pieces | defenders
        && non_pawn_pieces.count() == 1
        && defenders.count() == 1
        && (bishops & Bitboard::DARK).count() == 1;
    if opposite_bishops { FULL_SCALE / 2 } else { (FULL_SCALE - 4 + pawns.count()).min(FULL_SCALE) }
}
