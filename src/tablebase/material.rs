//! Which pieces are on the board, and so which table holds a position.

use crate::chess::{Color, Piece, PieceKind, Position};

/// How many pieces of each kind each side has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Material([[u8; 6]; 2]);

impl Material {
    pub fn of(position: &Position) -> Self {
        Self(Color::ALL.map(|color| PieceKind::ALL.map(|kind| position.pieces(color, kind).count() as u8)))
    }

    pub fn of_pieces(pieces: &[Piece]) -> Self {
        let mut material = Self::default();
        for piece in pieces {
            material.0[piece.color()][piece.kind()] += 1;
        }
        material
    }

    /// Reads a table's name, such as `KRvKP`.
    pub fn parse(name: &str) -> Option<Self> {
        let (white, black) = name.split_once('v')?;
        let mut pieces = Vec::new();
        for (color, letters) in [(Color::White, white), (Color::Black, black)] {
            for letter in letters.chars() {
                pieces.push(Piece::new(color, PieceKind::from_letter(letter)?));
            }
        }
        if !(3..=super::MOST_PIECES).contains(&pieces.len()) {
            return None;
        }
        let material = Self::of_pieces(&pieces);
        material.0.iter().all(|army| army[PieceKind::King] == 1).then_some(material)
    }

    pub fn with_colors_swapped(self) -> Self {
        Self([self.0[Color::Black], self.0[Color::White]])
    }

    /// The same whichever side has which army, since one table serves both.
    pub fn canonical(self) -> Self {
        self.max(self.with_colors_swapped())
    }

    pub fn is_symmetric(self) -> bool {
        self == self.with_colors_swapped()
    }

    pub fn count(self) -> usize {
        self.0.as_flattened().iter().map(|&count| usize::from(count)).sum()
    }

    pub fn sides_with_pawns(self) -> usize {
        self.0.iter().filter(|army| army[PieceKind::Pawn] > 0).count()
    }

    /// The pieces that their side has just one of, kings among them.
    pub fn unique_pieces(self) -> usize {
        self.0.as_flattened().iter().filter(|&&count| count == 1).count()
    }
}
