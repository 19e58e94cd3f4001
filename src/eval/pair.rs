//! A middlegame and an endgame value, added as one number and blended by the game's phase.

use std::ops::{Add, AddAssign, Mul, Sub};

use crate::chess::{Color, PieceKind, Position};

pub const FULL_PHASE: i32 = 24;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pair(i64);

impl Pair {
    pub const ZERO: Self = Self(0);

    #[inline(always)]
    pub const fn new(middlegame: i32, endgame: i32) -> Self {
        Self(((endgame as i64) << 32) + middlegame as i64)
    }

    #[inline(always)]
    pub const fn both(value: i32) -> Self {
        Self::new(value, value)
    }

    #[inline(always)]
    pub const fn middlegame(self) -> i32 {
        self.0 as i32
    }

    #[inline(always)]
    pub const fn endgame(self) -> i32 {
        ((self.0 + (1 << 31)) >> 32) as i32
    }

    /// Blends White's values into a score for the side to move.
    #[inline(always)]
    pub fn blend(self, position: &Position) -> i32 {
        let phase = phase(position);
        let white = (self.middlegame() * phase + self.endgame() * (FULL_PHASE - phase)) / FULL_PHASE;
        if position.side() == Color::White { white } else { -white }
    }
}

/// From `FULL_PHASE` with all pieces on the board down to 0 with only pawns.
#[inline(always)]
pub fn phase(position: &Position) -> i32 {
    let count = |kind| position.all(kind).count();
    let minors = (position.all(PieceKind::Knight) | position.all(PieceKind::Bishop)).count();
    (minors + 2 * count(PieceKind::Rook) + 4 * count(PieceKind::Queen)).min(FULL_PHASE)
}

impl Add for Pair {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Pair {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sub for Pair {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<i32> for Pair {
    type Output = Self;

    #[inline(always)]
    fn mul(self, count: i32) -> Self {
        Self(self.0 * i64::from(count))
    }
}
