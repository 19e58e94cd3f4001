//! White's bitboard and Black's in one vector register, so that one instruction serves both sides.

use std::ops::{BitAnd, BitOr, Not};

use wide::u64x2;

use crate::chess::Bitboard;

#[derive(Clone, Copy)]
pub struct Both(u64x2);

impl Both {
    #[inline(always)]
    pub fn new(white: Bitboard, black: Bitboard) -> Self {
        Self(u64x2::from_array([white.0, black.0]))
    }

    #[inline(always)]
    pub fn alike(squares: Bitboard) -> Self {
        Self::new(squares, squares)
    }

    #[inline(always)]
    pub fn each(self) -> [Bitboard; 2] {
        let [white, black] = self.0.to_array();
        [Bitboard(white), Bitboard(black)]
    }

    /// Gives each side the other's squares.
    #[inline(always)]
    pub fn swapped(self) -> Self {
        let [white, black] = self.each();
        Self::new(black, white)
    }

    /// Without each side's lowest square.
    #[inline(always)]
    pub fn but_one(self) -> Self {
        Self(self.0 & (self.0 - u64x2::splat(1)))
    }

    /// 1 for a side that has a square, and 0 for one that has none.
    #[inline(always)]
    pub fn any(self) -> u64x2 {
        // A comparison that holds gives -1.
        self.0.simd_eq(u64x2::splat(0)) + u64x2::splat(1)
    }
}

/// An expression for `Both`, worked out for each colour in turn.
macro_rules! both {
    (|$us:ident| $squares:expr) => {
        Both::new(
            {
                let $us = Color::White;
                $squares
            },
            {
                let $us = Color::Black;
                $squares
            },
        )
    };
}
pub(super) use both;

impl BitAnd for Both {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Both {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Both {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}
