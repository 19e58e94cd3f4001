//! What the table holds for one position.

use crate::chess::Move;
use crate::search::{Bound, Depth, Ply, Score, Window};

/// How much of the key is kept, to tell positions in one bucket apart.
pub const CHECK_BITS: usize = 21;
pub const CHECK_MASK: u64 = (1 << CHECK_BITS) - 1;
/// Searches are counted modulo this.
pub const AGES: u64 = 16;
const NO_EVALUATION: i16 = i16::MIN;
/// A move without its highest bit, which is always set.
const MOVE_MASK: u16 = 0x7fff;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub mv: Option<Move>,
    /// Means nothing without a bound.
    pub score: Score,
    pub bound: Option<Bound>,
    /// The evaluator's own score.
    pub evaluation: Option<Score>,
    /// What was searched. Quiescence from the horizon is zero, and less of it is below zero.
    pub depth: Depth,
    /// The position has been on a principal variation.
    pub was_pv: bool,
}

impl Entry {
    /// Of a position that was at most evaluated. Its depth makes it worth less than a result of quiescence.
    pub const UNSEARCHED: Self =
        Self { mv: None, score: Score::DRAW, bound: None, evaluation: None, depth: Depth::plies(-3), was_pv: false };

    /// The score, if it is from a search of at least `depth`, and settles the window.
    #[inline(always)]
    pub fn cutoff(self, depth: Depth, window: Window) -> Option<Score> {
        if self.depth < depth {
            return None;
        }
        let bound = self.bound?;
        (bound == Bound::Exact || bound == window.bound_of(self.score)).then_some(self.score)
    }
}

/// An entry in one word, from the lowest bit: move 15, PV 1, score 16, evaluation 16, bound 2, age 4, depth 10.
#[derive(Clone, Copy)]
pub struct Packed(pub u64);

impl Packed {
    #[inline(always)]
    pub fn new(entry: Entry, ply: Ply, age: u64) -> Self {
        let evaluation = entry.evaluation.map_or(NO_EVALUATION, |score| score.centipawns() as i16);
        Self(
            u64::from(entry.mv.map_or(0, Move::bits) & MOVE_MASK)
                | u64::from(entry.was_pv) << 15
                | u64::from(entry.score.to_stored(ply) as u16) << 16
                | u64::from(evaluation as u16) << 32
                | entry.bound.map_or(0, |bound| bound as u64) << 48
                | age << 50
                | (entry.depth.in_quarters().min(511) as u64) << 54,
        )
    }

    #[inline(always)]
    pub fn unpack(self, ply: Ply) -> Entry {
        let evaluation = (self.0 >> 32) as i16;
        Entry {
            mv: self.mv(),
            score: Score::from_stored((self.0 >> 16) as i16, ply),
            evaluation: (evaluation != NO_EVALUATION).then(|| Score::DRAW + evaluation.into()),
            depth: self.depth(),
            bound: [None, Some(Bound::Lower), Some(Bound::Upper), Some(Bound::Exact)][(self.0 >> 48 & 3) as usize],
            was_pv: self.0 >> 15 & 1 != 0,
        }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn mv(self) -> Option<Move> {
        let bits = self.0 as u16 & MOVE_MASK;
        (bits != 0).then(|| Move::from_present_bits(bits))
    }

    pub fn with_move(self, mv: Move) -> Self {
        Self(self.0 & !u64::from(MOVE_MASK) | u64::from(mv.bits() & MOVE_MASK))
    }

    #[inline(always)]
    pub fn depth(self) -> Depth {
        Depth::quarters((self.0 as i64 >> 54) as i32)
    }

    /// Searches since it was stored.
    #[inline(always)]
    pub fn staleness(self, age: u64) -> i32 {
        (age.wrapping_sub(self.0 >> 50) % AGES) as i32
    }

    /// The lowest goes first when room is needed.
    #[inline(always)]
    pub fn worth(self, age: u64) -> i32 {
        if self.is_empty() { i32::MIN } else { self.depth().whole() - 4 * self.staleness(age) }
    }

    /// Mixes the entry into the key's bits, so that a check and an entry from different writes do not match.
    #[inline(always)]
    pub fn check(self, key: u64) -> u64 {
        (key ^ self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CHECK_BITS)) & CHECK_MASK
    }
}
