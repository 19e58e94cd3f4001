//! Motifs: what the pieces do to each other, such as threats, pins and checks.
//!
//! A small network can hardly work these out from where the pieces stand, so it is told. Each motif of each side has
//! one value, which picks a row of weights. Stored networks depend on these values: a change needs a new format version.

mod assets;
mod both;
mod digits;
mod tactics;

#[cfg(test)]
mod tests;

use self::tactics::Tactics;
use super::format::MOTIF_VALUES;
use crate::chess::{Color, Position};

const MOTIFS: usize = 11;
/// How many values each motif has, in the order of `Motifs::of`.
const SIZES: [usize; MOTIFS] = [128, 128, 144, 192, 192, 256, 192, 144, 224, 189, 210];

pub const FIRST_ROWS: [usize; MOTIFS] = {
    let mut first_rows = [0; MOTIFS];
    let mut motif = 1;
    while motif < MOTIFS {
        first_rows[motif] = first_rows[motif - 1] + SIZES[motif - 1];
        motif += 1;
    }
    assert!(first_rows[MOTIFS - 1] + SIZES[MOTIFS - 1] == MOTIF_VALUES);
    first_rows
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Motifs {
    /// Each motif's value for White and for Black.
    values: [[u8; 2]; MOTIFS],
    is_black_to_move: bool,
}

impl Motifs {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let tactics = Tactics::of(position);
        let values = [
            tactics.threats(),
            tactics.strain(),
            tactics.pressure(),
            tactics.checks(),
            tactics.king_ring(),
            tactics.pins_and_forks(),
            tactics.minor_mobility(),
            tactics.heavy_mobility(),
            tactics.passed_pawn(),
            [assets::pawn_lead(position, Color::White), assets::pawn_lead(position, Color::Black)],
            [assets::imbalance(position, Color::White), assets::imbalance(position, Color::Black)],
        ];
        Self { values, is_black_to_move: position.side() == Color::Black }
    }

    /// A threat to the side to move is half met already, so that side and its opponent have rows of their own.
    #[inline(always)]
    pub fn each_row(&self, mut each: impl FnMut(usize)) {
        let first_of_white = usize::from(self.is_black_to_move) * MOTIF_VALUES;
        let first_of_black = MOTIF_VALUES - first_of_white;
        for motif in 0..MOTIFS {
            let [white, black] = self.values[motif];
            each(first_of_white + FIRST_ROWS[motif] + usize::from(white));
            each(first_of_black + FIRST_ROWS[motif] + usize::from(black));
        }
    }
}
