//! How far there is still to go, and how far a node is from the root.

use std::ops::{Add, Sub};

pub const MAX_PLY: usize = 128;
/// The deepest iteration.
pub const MAX_DEPTH: i32 = 120;

/// Depth in quarters of a ply, so that a move can cost a fraction of one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth(i32);

impl Depth {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self::plies(1);

    #[inline(always)]
    pub const fn plies(plies: i32) -> Self {
        Self(4 * plies)
    }

    #[inline(always)]
    pub const fn quarters(quarters: i32) -> Self {
        Self(quarters)
    }

    /// Whole plies, rounded down.
    #[inline(always)]
    pub const fn whole(self) -> i32 {
        self.0 >> 2
    }

    #[inline(always)]
    pub const fn in_quarters(self) -> i32 {
        self.0
    }
}

impl Add for Depth {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Depth {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// Moves from the root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ply(pub u8);

impl Ply {
    pub const ROOT: Self = Self(0);
    /// No move is made from here.
    pub const LAST: Self = Self(MAX_PLY as u8 - 1);

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub const fn next(self) -> Self {
        Self(self.0 + 1)
    }
}
