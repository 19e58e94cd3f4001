//! Colours and pieces.

use std::fmt;
use std::ops::Not;

/// A side.
///
/// ```
/// # use standpat::Color;
/// assert_eq!(!Color::White, Color::Black);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Color {
    /// Moves first.
    White,
    /// Moves second.
    Black,
}

impl Color {
    pub(crate) const ALL: [Self; 2] = [Self::White, Self::Black];

    /// The side that a `const WHITE: bool` parameter stands for.
    #[inline(always)]
    pub(crate) const fn from_white(white: bool) -> Self {
        if white { Self::White } else { Self::Black }
    }

    /// A rank counted from this side's back rank, counted from White's instead, or the reverse.
    #[inline(always)]
    pub(crate) const fn rank(self, rank: u8) -> u8 {
        rank ^ (7 * self as u8)
    }

    /// What a pawn's step adds to its square's index.
    #[inline(always)]
    pub(crate) const fn forward(self) -> i8 {
        8 - 16 * self as i8
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_white(self == Self::Black)
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// A piece, whatever its colour. It can index an array of six.
///
/// ```
/// # use standpat::PieceKind;
/// const VALUES: [i32; 6] = [100, 300, 300, 500, 900, 0];
/// assert_eq!(VALUES[PieceKind::Rook], 500);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PieceKind {
    /// P in FEN.
    Pawn,
    /// N in FEN.
    Knight,
    /// B in FEN.
    Bishop,
    /// R in FEN.
    Rook,
    /// Q in FEN.
    Queen,
    /// K in FEN.
    King,
}

impl PieceKind {
    /// From pawn to king.
    ///
    /// ```
    /// # use standpat::{Color, PieceKind, Position};
    /// let white = PieceKind::ALL.map(|kind| Position::start().pieces(Color::White, kind).count());
    /// assert_eq!(white, [8, 2, 2, 2, 1, 1]);
    /// ```
    pub const ALL: [Self; 6] = [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];
    /// What a pawn can become.
    pub(crate) const PROMOTIONS: [Self; 4] = [Self::Knight, Self::Bishop, Self::Rook, Self::Queen];

    /// Centipawns for exchanges and move ordering. A king is never taken.
    #[inline(always)]
    pub(crate) const fn value(self) -> i32 {
        const VALUES: &[i32; 6] = &[100, 320, 330, 500, 900, 0];
        VALUES[self as usize]
    }

    /// The upper-case letter.
    pub(crate) const fn letter(self) -> char {
        b"PNBRQK"[self as usize] as char
    }

    /// Reads a letter of either case.
    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.letter() == letter.to_ascii_uppercase())
    }
}

/// A piece of one colour. It can index an array of twelve.
///
/// ```
/// # use standpat::{Piece, Position};
/// let start = Position::start();
/// let mut counts = [0; 12];
/// for piece in start.occupied().into_iter().filter_map(|square| start.piece_on(square)) {
///     counts[piece] += 1;
/// }
/// assert_eq!(counts[Piece::BlackPawn], 8);
/// ```
// An enum, so that `Option<Piece>` is one byte and indexing needs no bounds check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    /// P in FEN.
    WhitePawn,
    /// p in FEN.
    BlackPawn,
    /// N in FEN.
    WhiteKnight,
    /// n in FEN.
    BlackKnight,
    /// B in FEN.
    WhiteBishop,
    /// b in FEN.
    BlackBishop,
    /// R in FEN.
    WhiteRook,
    /// r in FEN.
    BlackRook,
    /// Q in FEN.
    WhiteQueen,
    /// q in FEN.
    BlackQueen,
    /// K in FEN.
    WhiteKing,
    /// k in FEN.
    BlackKing,
}

impl Piece {
    #[rustfmt::skip]
    pub(crate) const ALL: [Self; 12] = [
        Self::WhitePawn, Self::BlackPawn, Self::WhiteKnight, Self::BlackKnight, Self::WhiteBishop, Self::BlackBishop,
        Self::WhiteRook, Self::BlackRook, Self::WhiteQueen, Self::BlackQueen, Self::WhiteKing, Self::BlackKing,
    ];

    #[inline(always)]
    pub(crate) const fn new(color: Color, kind: PieceKind) -> Self {
        Self::ALL[kind as usize * 2 + color as usize]
    }

    /// Whose it is.
    ///
    /// ```
    /// # use standpat::{Color, Piece};
    /// assert_eq!(Piece::BlackRook.color(), Color::Black);
    /// ```
    #[inline(always)]
    pub const fn color(self) -> Color {
        Color::from_white(self as u8 & 1 == 0)
    }

    /// What it is.
    ///
    /// ```
    /// # use standpat::{Piece, PieceKind};
    /// assert_eq!(Piece::BlackRook.kind(), PieceKind::Rook);
    /// ```
    #[inline(always)]
    pub const fn kind(self) -> PieceKind {
        // A `match` becomes a jump in some callers, and that is often mispredicted.
        PieceKind::ALL[self as usize >> 1]
    }

    /// The letter that FEN uses.
    pub(crate) const fn letter(self) -> char {
        b"PpNnBbRrQqKk"[self as usize] as char
    }

    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|piece| piece.letter() == letter)
    }
}

/// Lets a type index the arrays that have one element for each of its values.
macro_rules! indexes_arrays {
    ($type:ty, $len:literal, |$value:ident| $index:expr) => {
        impl<T> std::ops::Index<$type> for [T; $len] {
            type Output = T;

            #[inline(always)]
            fn index(&self, $value: $type) -> &T {
                &self[$index]
            }
        }

        impl<T> std::ops::IndexMut<$type> for [T; $len] {
            #[inline(always)]
            fn index_mut(&mut self, $value: $type) -> &mut T {
                &mut self[$index]
            }
        }
    };
}

pub(super) use indexes_arrays;

indexes_arrays!(Color, 2, |color| color as usize);
indexes_arrays!(PieceKind, 6, |kind| kind as usize);
indexes_arrays!(Piece, 12, |piece| piece as usize);
