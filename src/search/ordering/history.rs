//! How moves have fared, which orders them and sizes their reductions.

use crate::chess::{Bitboard, Color, Move, Piece, PieceKind, Position};
use crate::knobs::OrderingKnobs;
use crate::platform::cpu;
use crate::platform::memory::boxed_array;

pub const LIMIT: i32 = 16_384;
const PIECE_TO_COUNT: usize = 13 * 64;
const PAWN_BITS: u32 = 9;

/// A value for each `PieceTo`. Aligned, so that a piece's squares take two cache lines and not three.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct ByMove([i16; PIECE_TO_COUNT]);

impl ByMove {
    const ZERO: Self = Self([0; PIECE_TO_COUNT]);
}

/// A move known by its piece and destination. The default stands for no move.
#[derive(Clone, Copy, Default)]
pub struct PieceTo(u16);

impl PieceTo {
    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        Self::new(position.mover(mv), mv.to().index())
    }

    #[inline(always)]
    fn new(piece: Piece, to: usize) -> Self {
        Self((piece as u16 + 1) * 64 + to as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0).min(PIECE_TO_COUNT - 1)
    }
}

/// What a quiet move's history depends on, beside the move.
#[derive(Clone, Copy, Default)]
pub struct HistoryContext {
    /// The moves one and two plies before.
    pub earlier: [PieceTo; 2],
    /// Those four and six plies before.
    pub distant: [PieceTo; 2],
    /// What the opponent attacks; without `threat_history`, every square.
    pub threats: Bitboard,
}

impl HistoryContext {
    /// With neither square under attack, there is no exchange to work out.
    #[inline(always)]
    pub fn is_unopposed(&self, mv: Move) -> bool {
        mv.is_normal() & (self.threat_index(mv) == 0)
    }

    #[inline(always)]
    fn threat_index(&self, mv: Move) -> usize {
        2 * usize::from(self.threats.contains(mv.from())) + usize::from(self.threats.contains(mv.to()))
    }
}

/// A move that led to the current node, as the histories know it.
#[derive(Clone, Copy)]
pub struct LastMove {
    pub mv: Move,
    pub side: Color,
    pub piece_to: PieceTo,
    /// That of the node where it was played.
    pub context: HistoryContext,
}

pub struct History {
    /// By side, origin, threats and destination, so that a piece's moves share their cache lines.
    quiet: Box<[[[[i16; 64]; 4]; 64]; 2]>,
    /// By an earlier move, then this one.
    continuation: Box<[ByMove; PIECE_TO_COUNT]>,
    /// By a hash of the pawns, then the move.
    by_pawns: Box<[ByMove; 1 << PAWN_BITS]>,
    /// By move, then victim.
    capture: Box<[[i16; 6]; PIECE_TO_COUNT]>,
    countermoves: Box<[Option<Move>; PIECE_TO_COUNT]>,
    /// Cutoffs in this search.
    cutoffs: Box<[u32; PIECE_TO_COUNT]>,
}

/// History gravity: moves `value` by `bonus`, less the nearer it is to the limit on that side, so that old results fade.
#[inline(always)]
pub fn apply_bonus(value: &mut i16, bonus: i32, limit: i32) {
    let old = i32::from(*value);
    *value = (old + bonus - old * bonus.abs() / limit) as i16;
}

/// What a move gains by cutting off at this depth.
#[inline(always)]
pub fn cutoff_bonus(knobs: &OrderingKnobs, depth: i32) -> i32 {
    knobs.history_bonus * (2 * depth.min(knobs.history_depth) - 1) / 2
}

#[inline(always)]
fn pawn_hash(position: &Position) -> usize {
    (position.all(PieceKind::Pawn).0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - PAWN_BITS)) as usize
}

/// The rows that one node's quiet moves are looked up in, found once for them all.
pub struct QuietHistories<'a> {
    squares: &'a [[[i16; 64]; 4]; 64],
    earlier: [&'a ByMove; 2],
    distant: [&'a ByMove; 2],
    by_pawns: &'a ByMove,
    context: HistoryContext,
}

impl QuietHistories<'_> {
    /// Starts loading the rows of the tables that are too large to stay in the cache.
    #[inline(always)]
    pub fn prefetch(&self, knobs: &OrderingKnobs, side: Color) {
        if knobs.continuation_history {
            prefetch_moves(self.earlier[0], side);
            prefetch_moves(self.earlier[1], side);
        }
        if knobs.distant_history && knobs.continuation_history {
            prefetch_moves(self.distant[0], side);
            prefetch_moves(self.distant[1], side);
        }
        if knobs.pawn_history {
            prefetch_moves(self.by_pawns, side);
        }
    }

    /// `merit`, and the histories that only order moves.
    #[inline(always)]
    pub fn order(&self, knobs: &OrderingKnobs, piece: Piece, mv: Move) -> i32 {
        let piece_to = PieceTo::new(piece, mv.to().index()).index();
        let mut total = self.merit(knobs, piece, mv);
        if knobs.distant_history && knobs.continuation_history {
            total += (i32::from(self.distant[0].0[piece_to]) + i32::from(self.distant[1].0[piece_to])) >> 1;
        }
        if knobs.pawn_history {
            total += i32::from(self.by_pawns.0[piece_to]);
        }
        total
    }

    #[inline(always)]
    fn merit(&self, knobs: &OrderingKnobs, piece: Piece, mv: Move) -> i32 {
        let piece_to = PieceTo::new(piece, mv.to().index()).index();
        let mut total = 0;
        if knobs.history {
            total += i32::from(self.squares[mv.from()][self.context.threat_index(mv)][mv.to()]);
        }
        if knobs.continuation_history {
            total += i32::from(self.earlier[0].0[piece_to]) + i32::from(self.earlier[1].0[piece_to]);
        }
        total
    }
}

#[inline(always)]
fn prefetch_moves(moves: &ByMove, side: Color) {
    for kind in PieceKind::ALL {
        // The middle of each half of the board, since a cache line holds 32 squares.
        for to in [16, 48] {
            cpu::prefetch(&moves.0[PieceTo::new(Piece::new(side, kind), to).index()]);
        }
    }
}

impl History {
    pub fn new() -> Self {
        Self {
            quiet: boxed_array([[[0; 64]; 4]; 64]),
            continuation: boxed_array(ByMove::ZERO),
            by_pawns: boxed_array(ByMove::ZERO),
            capture: boxed_array([0; 6]),
            countermoves: boxed_array(None),
            cutoffs: boxed_array(0),
        }
    }

    pub fn clear(&mut self, knobs: &OrderingKnobs) {
        self.quiet.as_flattened_mut().as_flattened_mut().as_flattened_mut().fill(0);
        self.capture.as_flattened_mut().fill(0);
        self.countermoves.fill(None);
        if knobs.continuation_history {
            self.continuation.fill(ByMove::ZERO);
        }
        if knobs.pawn_history {
            self.by_pawns.fill(ByMove::ZERO);
        }
    }

    /// The game has moved on since these were learned.
    pub fn fade(&mut self, knobs: &OrderingKnobs) {
        if knobs.squares_fading == 0 || !knobs.history {
            return;
        }
        // In this form each vector of values takes one multiplication.
        let share = (knobs.squares_fading * 65_536 / 100) as i16;
        for value in self.quiet.as_flattened_mut().as_flattened_mut().as_flattened_mut() {
            *value -= ((i32::from(*value) * i32::from(share)) >> 16) as i16;
        }
    }

    #[inline(always)]
    pub fn of_quiets(&self, position: &Position, context: HistoryContext) -> QuietHistories<'_> {
        let after = |earlier: PieceTo| &self.continuation[earlier.index()];
        QuietHistories {
            squares: &self.quiet[position.side()],
            earlier: [after(context.earlier[0]), after(context.earlier[1])],
            distant: [after(context.distant[0]), after(context.distant[1])],
            by_pawns: &self.by_pawns[pawn_hash(position)],
            context,
        }
    }

    /// Within three times the limit.
    #[inline(always)]
    pub fn quiet(&self, knobs: &OrderingKnobs, position: &Position, context: &HistoryContext, mv: Move) -> i32 {
        self.of_quiets(position, *context).merit(knobs, position.mover(mv), mv)
    }

    #[inline(always)]
    pub fn capture(&self, knobs: &OrderingKnobs, position: &Position, mv: Move, victim: PieceKind) -> i32 {
        if knobs.capture_history { self.capture[PieceTo::of(position, mv).index()][victim].into() } else { 0 }
    }

    /// Rewards or, with a negative bonus, punishes a move.
    #[inline(always)]
    pub fn update(
        &mut self,
        knobs: &OrderingKnobs,
        position: &Position,
        context: &HistoryContext,
        mv: Move,
        bonus: i32,
    ) {
        let piece_to = PieceTo::of(position, mv).index();
        if position.is_noisy(mv) {
            if knobs.capture_history
                && let Some(victim) = position.victim(mv)
            {
                apply_bonus(&mut self.capture[piece_to][victim], bonus, LIMIT);
            }
            return;
        }
        if knobs.history {
            let value = &mut self.quiet[position.side()][mv.from()][context.threat_index(mv)][mv.to()];
            apply_bonus(value, (bonus * knobs.squares_share / 100).clamp(-LIMIT, LIMIT), LIMIT);
        }
        if knobs.continuation_history {
            for earlier in context.earlier {
                apply_bonus(&mut self.continuation[earlier.index()].0[piece_to], bonus, LIMIT);
            }
        }
        if knobs.distant_history && knobs.continuation_history {
            for distant in context.distant {
                apply_bonus(&mut self.continuation[distant.index()].0[piece_to], bonus / 2, LIMIT);
            }
        }
        if knobs.pawn_history {
            apply_bonus(&mut self.by_pawns[pawn_hash(position)].0[piece_to], bonus, LIMIT);
        }
    }

    /// Changes a quiet move's history by its squares, and no other.
    #[inline(always)]
    pub fn update_squares(&mut self, last: &LastMove, bonus: i32) {
        let LastMove { mv, side, context, .. } = *last;
        let value = &mut self.quiet[side][mv.from()][context.threat_index(mv)][mv.to()];
        apply_bonus(value, bonus.min(LIMIT), LIMIT);
    }

    /// Changes its history as a reply to the move before it.
    #[inline(always)]
    pub fn update_reply(&mut self, last: &LastMove, bonus: i32) {
        let value = &mut self.continuation[last.context.earlier[0].index()].0[last.piece_to.index()];
        apply_bonus(value, bonus.min(LIMIT), LIMIT);
    }

    #[inline(always)]
    pub fn update_capture(&mut self, last: &LastMove, victim: PieceKind, bonus: i32) {
        apply_bonus(&mut self.capture[last.piece_to.index()][victim], bonus.min(LIMIT), LIMIT);
    }

    /// Rewards a move that cut off, and punishes those that were tried before it.
    #[inline(always)]
    pub fn reward_cutoff(
        &mut self,
        knobs: &OrderingKnobs,
        position: &Position,
        context: &HistoryContext,
        mv: Move,
        tried: &[Move],
        depth: i32,
    ) {
        let is_quiet = !position.is_noisy(mv);
        let bonus = cutoff_bonus(knobs, depth);
        self.update(knobs, position, context, mv, bonus);
        for (place, &failed) in (0..).zip(tried) {
            // A capture's success says nothing against the quiet moves.
            if is_quiet || position.is_noisy(failed) {
                let malus = bonus * knobs.history_malus / (100 + knobs.malus_decay * place);
                self.update(knobs, position, context, failed, -malus);
            }
        }
        if is_quiet && knobs.countermoves {
            self.countermoves[context.earlier[0].index()] = Some(mv);
        }
    }

    #[inline(always)]
    pub fn countermove(&self, knobs: &OrderingKnobs, context: &HistoryContext) -> Option<Move> {
        if knobs.countermoves { self.countermoves[context.earlier[0].index()] } else { None }
    }

    #[inline(always)]
    pub fn cutoffs(&self, piece_to: PieceTo) -> u64 {
        self.cutoffs[piece_to.index()].into()
    }

    #[inline(always)]
    pub fn count_cutoff(&mut self, piece_to: PieceTo) {
        self.cutoffs[piece_to.index()] = self.cutoffs[piece_to.index()].saturating_add(1);
    }

    pub fn forget_cutoffs(&mut self) {
        self.cutoffs.fill(0);
    }
}

#[test]
fn the_largest_bonus_takes_a_value_from_one_limit_to_the_other() {
    let mut value = -LIMIT as i16;
    apply_bonus(&mut value, LIMIT, LIMIT);
    assert_eq!(i32::from(value), LIMIT);
}
