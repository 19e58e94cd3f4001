//! A handcrafted evaluation with fitted weights, which finds its signals on the way.
//!
//! It is a weighted sum of counts. `terms` does the counting for both this evaluator and the fitter.

pub mod terms;
#[rustfmt::skip]
mod weights;

use self::terms::{Tally, Term};
use super::activity::{Activity, KingAttack};
use super::pair::Pair;
use super::pawn_cache::PawnCache;
use super::{BuiltIn, Evaluator, Signals};
use crate::chess::PieceKind::{Bishop, Knight, Pawn};
use crate::chess::{Bitboard, Color, Position};
use crate::knobs::EvaluatorKind;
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

/// A classical evaluation with fitted weights: mobility, pawn structure, passed pawns and king safety.
///
/// ```
/// # use standpat::{Evaluator, Handcrafted, Position, Rules};
/// let position = Position::from_fen("4k3/pppp4/8/8/8/8/PPPP4/3QK3 w - -", Rules::Standard)?;
/// assert!(Handcrafted::default().evaluate(&position) > 500);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Handcrafted {
    pawns: PawnCache,
}

impl Handcrafted {
    #[inline(always)]
    fn score_and_attacks(&mut self, position: &Position) -> (i32, [Activity; 2], [KingAttack; 2]) {
        let mut total = self.pawns.get_or(
            position,
            #[inline(always)]
            || {
                let mut total = Pair::ZERO;
                terms::pawn_structure(position, &mut total);
                total
            },
        );
        let (activity, king_attacks) = terms::pieces(position, &mut total);
        let scale = endgame_scale(position, Color::from_white(total.endgame() > 0));
        let scaled = Pair::new(total.middlegame(), total.endgame() * scale / FULL_SCALE);
        (scaled.blend(position), activity, king_attacks)
    }
}

impl Evaluator for Handcrafted {
    const BUILT_IN: Option<BuiltIn> = Some(BuiltIn { kind: EvaluatorKind::Handcrafted, network: None });

    fn evaluate(&mut self, position: &Position) -> i32 {
        cpu::accelerated(
            #[inline(always)]
            || self.score_and_attacks(position).0,
        )
    }

    fn evaluate_with_signals(&mut self, position: &Position) -> (i32, Signals) {
        cpu::accelerated(
            #[inline(always)]
            || {
                let (score, activity, king_attacks) = self.score_and_attacks(position);
                (score, Signals::from_activity(position, &activity, &king_attacks))
            },
        )
    }
}

/// How much of the `leader`'s endgame advantage counts, out of `FULL_SCALE`.
#[inline(always)]
pub fn endgame_scale(position: &Position, leader: Color) -> i32 {
    let pawns = position.pieces(leader, Pawn);
    let non_pawn_pieces = position.non_pawn_pieces(leader);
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
    let bishops = position.all(Bishop);
    let defenders = position.non_pawn_pieces(!leader);
    let opposite_bishops = bishops == non_pawn_pieces | defenders
        && non_pawn_pieces.count() == 1
        && defenders.count() == 1
        && (bishops & Bitboard::DARK).count() == 1;
    if opposite_bishops { FULL_SCALE / 2 } else { (FULL_SCALE - 4 + pawns.count()).min(FULL_SCALE) }
}
