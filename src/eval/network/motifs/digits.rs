//! A motif's value is a number whose digits are small facts, each in a base of its own.

use wide::u64x2;

use super::both::Both;

/// One side's value, from digits that may be large.
#[derive(Clone, Copy)]
pub struct Value(i32);

impl Value {
    pub const NEW: Self = Self(0);

    /// Anything above `most` counts as `most`.
    #[inline(always)]
    pub fn digit(self, digit: i32, most: i32) -> Self {
        Self(self.0 * (most + 1) + digit.min(most))
    }

    #[inline(always)]
    pub fn done(self) -> u8 {
        self.0 as u8
    }
}

/// Both sides' values, from digits that count a few squares.
#[derive(Clone, Copy)]
pub struct Values(u64x2);

impl Values {
    pub const NEW: Self = Self(u64x2::from_array([0, 0]));

    #[inline(always)]
    pub fn starting_with(white: u8, black: u8) -> Self {
        Self(u64x2::from_array([white.into(), black.into()]))
    }

    #[inline(always)]
    pub fn any(self, squares: Both) -> Self {
        self.count(squares, 1)
    }

    /// More than `most` squares count as `most`.
    #[inline(always)]
    pub fn count(self, mut squares: Both, most: u32) -> Self {
        let mut values = self.0;
        for _ in 0..most {
            values += self.0 + squares.any();
            squares = squares.but_one();
        }
        Self(values)
    }

    #[inline(always)]
    pub fn done(self) -> [u8; 2] {
        let [white, black] = self.0.to_array();
        [white as u8, black as u8]
    }
}
