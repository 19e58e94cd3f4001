//! How moves have fared, which orders them and sizes their reductions.

use crate::chess::{Bitboard, Move, PieceKind, Position};
use crate::knobs::OrderingKnobs;
use crate::platform::memory::boxed_array;

const LIMIT: i32 = 16_384;
const SLOTS: usize = 13 * 64;

/// A move known by its piece and destination. The default stands for no move.
#[derive(Clone, Copy, Default)]
pub struct Slot(u16);

impl Slot {
    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        Self((position.mover(mv) as u16 + 1) * 64 + mv.to().index() as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0).min(SLOTS - 1)
    }
}

/// What a quiet move's history depends on, beside the move.
#[derive(Clone, Copy, Default)]
pub struct Context {
    /// The moves one and two plies before.
    pub earlier: [Slot; 2],
    /// What the opponent attacks; without `threat_history`, every square.
    pub threats: Bitboard,
}

impl Context {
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

pub struct History {
    /// By squares, side, and threats.
    quiet: Box<[[[i16; 4]; 2]; 4096]>,
    /// By an earlier move, then this one.
    continuation: Box<[[i16; SLOTS]; SLOTS]>,
    /// By move, then victim.
    capture: Box<[[i16; 6]; SLOTS]>,
    countermoves: Box<[Option<Move>; SLOTS]>,
    /// Cutoffs in this search.
    cutoffs: Box<[u32; SLOTS]>,
}

/// Moves `value` by `step`, less the nearer it is to the limit on that side, so that old results fade.
#[inline(always)]
pub fn nudge(value: &mut i16, step: i32, limit: i32) {
    *value += (step - i32::from(*value) * step.abs() / limit) as i16;
}

impl History {
    pub fn new() -> Self {
        Self {
            quiet: boxed_array([[0; 4]; 2]),
            continuation: boxed_array([0; SLOTS]),
            capture: boxed_array([0; 6]),
            countermoves: boxed_array(None),
            cutoffs: boxed_array(0),
        }
    }

    pub fn clear(&mut self, knobs: &OrderingKnobs) {
        self.quiet.as_flattened_mut().as_flattened_mut().fill(0);
        self.capture.as_flattened_mut().fill(0);
        self.countermoves.fill(None);
        if knobs.continuation_history {
            self.continuation.as_flattened_mut().fill(0);
        }
    }

    /// Within three times the limit.
    #[inline(always)]
    pub fn quiet(&self, knobs: &OrderingKnobs, position: &Position, context: &Context, mv: Move) -> i32 {
        let mut total = 0;
        if knobs.history {
            total += i32::from(self.quiet[mv.squares()][position.side()][context.threat_index(mv)]);
        }
        if knobs.continuation_history {
            for earlier in context.earlier {
                total += i32::from(self.continuation[earlier.index()][Slot::of(position, mv).index()]);
            }
        }
        total
    }

    #[inline(always)]
    pub fn capture(&self, knobs: &OrderingKnobs, position: &Position, mv: Move, victim: PieceKind) -> i32 {
        if knobs.capture_history { self.capture[Slot::of(position, mv).index()][victim].into() } else { 0 }
    }

    /// Rewards or, with a negative step, punishes a move.
    #[inline(always)]
    pub fn learn(&mut self, knobs: &OrderingKnobs, position: &Position, context: &Context, mv: Move, step: i32) {
        let slot = Slot::of(position, mv).index();
        if position.is_noisy(mv) {
            if knobs.capture_history
                && let Some(victim) = position.victim(mv)
            {
                nudge(&mut self.capture[slot][victim], step, LIMIT);
            }
            return;
        }
        if knobs.history {
            nudge(&mut self.quiet[mv.squares()][position.side()][context.threat_index(mv)], step, LIMIT);
        }
        if knobs.continuation_history {
            for earlier in context.earlier {
                nudge(&mut self.continuation[earlier.index()][slot], step, LIMIT);
            }
        }
    }

    #[inline(always)]
    pub fn countermove(&self, knobs: &OrderingKnobs, context: &Context) -> Option<Move> {
        if knobs.countermoves { self.countermoves[context.earlier[0].index()] } else { None }
    }

    #[inline(always)]
    pub fn set_countermove(&mut self, context: &Context, mv: Move) {
        self.countermoves[context.earlier[0].index()] = Some(mv);
    }

    #[inline(always)]
    pub fn cutoffs(&self, slot: Slot) -> u64 {
        self.cutoffs[slot.index()].into()
    }

    #[inline(always)]
    pub fn count_cutoff(&mut self, slot: Slot) {
        self.cutoffs[slot.index()] = self.cutoffs[slot.index()].saturating_add(1);
    }

    pub fn forget_cutoffs(&mut self) {
        self.cutoffs.fill(0);
    }
}
