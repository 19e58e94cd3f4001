//! What the network sees. The trainer uses the same two functions.

use super::format::BUCKETS;
use crate::chess::{Color, Piece, Square};

/// How one side sees the board: from its own end, and mirrored so that its king is on files a to d.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(transparent)]
pub struct View(u8);

impl View {
    #[inline(always)]
    pub fn new(side: Color, king: Square) -> Self {
        // Pieces alternate in colour, so bit 6 of an input swaps the sides.
        let turned = side as u8 * (64 | 56);
        let mirrored = if is_mirrored(king) { 7 } else { 0 };
        Self(turned | mirrored)
    }

    #[inline(always)]
    pub fn input(self, piece: Piece, square: Square) -> usize {
        (piece as usize * 64 + square.index()) ^ usize::from(self.0)
    }
}

#[inline(always)]
pub fn is_mirrored(king: Square) -> bool {
    king.file() >= 4
}

#[inline(always)]
pub fn bucket(pieces: usize) -> usize {
    (pieces.wrapping_sub(1) / (32 / BUCKETS)) % BUCKETS
}
