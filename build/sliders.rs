//! Fills the slider attack tables, which take too long as constants and would delay start-up.

use std::fmt::Write;

use crate::rays::{BISHOP_SLOTS, DIAGONALS, ORTHOGONALS, ROOK_SLOTS, TABLE_LEN, slide};

/// The table that magics index and the one that PEXT indexes, as Rust array literals.
pub fn tables() -> [String; 2] {
    let mut by_magic = vec![0; TABLE_LEN];
    let mut by_pext = vec![0; TABLE_LEN];
    for (slots, directions) in [(BISHOP_SLOTS, DIAGONALS), (ROOK_SLOTS, ORTHOGONALS)] {
        for (square, slot) in slots.iter().enumerate() {
            // Subsets of the mask come in the order of their PEXT values.
            let mut blockers: u64 = 0;
            for subset in 0..1 << slot.mask.count_ones() {
                let attacks = slide(square, &directions, blockers);
                let entry = &mut by_magic[slot.magic_index(blockers)];
                assert!(*entry == 0 || *entry == attacks, "the magic of square {square} collides");
                *entry = attacks;
                by_pext[slot.offset as usize + subset] = attacks;
                blockers = blockers.wrapping_sub(slot.mask) & slot.mask;
            }
        }
    }
    [by_magic, by_pext].map(|table| literal(&table))
}

fn literal(table: &[u64]) -> String {
    let mut text = String::from("[");
    for entry in table {
        let _ = write!(text, "{entry},");
    }
    text + "]"
}
