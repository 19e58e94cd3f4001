//! Squares.

use std::fmt;

use super::Color;
use super::piece::indexes_arrays;

/// A square of the board.
///
/// ```
/// # use standpat::{Color, Position};
/// assert_eq!(Position::start().king(Color::White).to_string(), "e1");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    #[inline(always)]
    pub(crate) const fn new(index: u8) -> Self {
        Self(index & 63)
    }

    #[inline(always)]
    pub(crate) const fn at(file: u8, rank: u8) -> Self {
        Self::new(rank * 8 + file)
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        match *text.as_bytes() {
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some(Self::at(file - b'a', rank - b'1')),
            _ => None,
        }
    }

    /// a1 is 0, h1 is 7 and h8 is 63.
    ///
    /// ```
    /// # use standpat::{Color, Position};
    /// let e8 = Position::start().king(Color::Black);
    /// assert_eq!(e8.index(), 60);
    /// ```
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The mask tells the compiler that no bounds check is needed.
        (self.0 & 63) as usize
    }

    /// 0 for the a-file, to 7.
    ///
    /// ```
    /// # use standpat::{Color, Position};
    /// let e8 = Position::start().king(Color::Black);
    /// assert_eq!(e8.file(), 4);
    /// ```
    #[inline(always)]
    pub const fn file(self) -> u8 {
        self.0 & 7
    }

    /// 0 for the first rank, to 7.
    ///
    /// ```
    /// # use standpat::{Color, Position};
    /// let e8 = Position::start().king(Color::Black);
    /// assert_eq!(e8.rank(), 7);
    /// ```
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self.0 >> 3 & 7
    }

    pub(crate) const fn file_letter(self) -> char {
        (b'a' + self.file()) as char
    }

    #[inline(always)]
    pub(crate) const fn offset(self, by: i8) -> Self {
        Self::new(self.0.wrapping_add_signed(by))
    }

    /// The square with the ranks flipped for Black, so that each side starts at the bottom.
    ///
    /// ```
    /// # use standpat::{Color, Position};
    /// let e8 = Position::start().king(Color::Black);
    /// assert_eq!(e8.seen_by(Color::Black).to_string(), "e1");
    /// ```
    #[inline(always)]
    pub const fn seen_by(self, color: Color) -> Self {
        Self(self.0 ^ (56 * color as u8))
    }

    /// King steps to `other`.
    #[inline(always)]
    pub(crate) fn distance(self, other: Self) -> u8 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }
}

indexes_arrays!(Square, 64, |square| square.index());

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file_letter(), self.rank() + 1)
    }
}
