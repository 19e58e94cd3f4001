//! Sets of squares.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use paste::paste;

use super::{Color, Square};

/// A set of squares, which can be iterated, and combined with `&`, `|`, `^` and `!`.
///
/// ```
/// # use standpat::{Color, Position};
/// let start = Position::start();
/// let black = start.occupied() & !start.colored(Color::White);
/// assert_eq!(black.count(), 16);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bitboard(
    /// A bit for each square, by its index.
    pub u64,
);

impl Bitboard {
    pub(crate) const EMPTY: Self = Self(0);
    pub(crate) const FULL: Self = Self(!0);
    pub(crate) const DARK: Self = Self(0xaa55_aa55_aa55_aa55);
    pub(crate) const BACK_RANKS: Self = Self(0xff00_0000_0000_00ff);

    #[inline(always)]
    pub(crate) const fn file(file: u8) -> Self {
        Self(0x0101_0101_0101_0101 << file)
    }

    #[inline(always)]
    pub(crate) const fn rank(rank: u8) -> Self {
        Self(0xff << (8 * rank))
    }

    /// Whether it has no square.
    ///
    /// ```
    /// # use standpat::{Color, Position};
    /// let start = Position::start();
    /// assert!((start.colored(Color::White) & start.colored(Color::Black)).is_empty());
    /// ```
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(crate) const fn any(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub(crate) const fn several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// How many squares it has.
    ///
    /// ```
    /// # use standpat::Position;
    /// assert_eq!(Position::start().occupied().count(), 32);
    /// ```
    #[inline(always)]
    pub const fn count(self) -> i32 {
        self.0.count_ones() as i32
    }

    /// Whether it has this square.
    ///
    /// ```
    /// # use standpat::{Color, Position};
    /// let start = Position::start();
    /// assert!(start.colored(Color::White).contains(start.king(Color::White)));
    /// ```
    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.index() & 1 != 0
    }

    /// The lowest square of a set that is not empty.
    #[inline(always)]
    pub(crate) const fn first(self) -> Square {
        Square::new(self.0.trailing_zeros() as u8)
    }

    #[inline(always)]
    pub(crate) const fn forward(self, color: Color) -> Self {
        match color {
            Color::White => Self(self.0 << 8),
            Color::Black => Self(self.0 >> 8),
        }
    }

    #[inline(always)]
    pub(crate) const fn west(self) -> Self {
        Self((self.0 & !Self::file(0).0) >> 1)
    }

    #[inline(always)]
    pub(crate) const fn east(self) -> Self {
        Self((self.0 & !Self::file(7).0) << 1)
    }

    /// The squares directly to either side.
    #[inline(always)]
    pub(crate) const fn beside(self) -> Self {
        Self(self.west().0 | self.east().0)
    }

    /// What pawns of `color` on these squares attack.
    #[inline(always)]
    pub(crate) const fn pawn_attacks(self, color: Color) -> Self {
        self.forward(color).beside()
    }

    /// Every square in front of these, as `color` moves.
    #[inline(always)]
    pub(crate) const fn ahead(self, color: Color) -> Self {
        let mut bits = self.forward(color).0;
        let mut distance = 8;
        while distance < 64 {
            bits |= if matches!(color, Color::White) { bits << distance } else { bits >> distance };
            distance *= 2;
        }
        Self(bits)
    }

    /// The whole files that these squares are on.
    #[inline(always)]
    pub(crate) const fn files(self) -> Self {
        Self(((self.0 | self.ahead(Color::Black).0) & 0xff) * Self::file(0).0)
    }
}

impl Square {
    #[inline(always)]
    pub(crate) const fn bitboard(self) -> Bitboard {
        Bitboard(1 << self.index())
    }
}

macro_rules! set_operators {
    ($($name:ident $operator:tt),*) => {paste! {$(
        impl $name for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn [<$name:lower>](self, other: Self) -> Self {
                Self(self.0 $operator other.0)
            }
        }

        impl [<$name Assign>] for Bitboard {
            #[inline(always)]
            fn [<$name:lower _assign>](&mut self, other: Self) {
                *self = $name::[<$name:lower>](*self, other);
            }
        }
    )*}};
}

set_operators!(BitAnd &, BitOr |, BitXor ^);

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

/// A set's squares, lowest first.
///
/// ```
/// # use standpat::{Color, PieceKind, Position};
/// let rooks = Position::start().pieces(Color::White, PieceKind::Rook).into_iter();
/// assert_eq!(rooks.map(|square| square.to_string()).collect::<Vec<_>>(), ["a1", "h1"]);
/// ```
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let set = self.0;
        if set.is_empty() {
            return None;
        }
        self.0 = Bitboard(set.0 & (set.0 - 1));
        Some(set.first())
    }
}
