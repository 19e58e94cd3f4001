//! Slider geometry on bare integers, shared by the attack tables and the build script that fills them.

use super::magics::{BISHOP_MAGICS, ROOK_MAGICS};

pub type Directions = [(i32, i32); 4];

pub const DIAGONALS: Directions = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
pub const ORTHOGONALS: Directions = [(1, 0), (-1, 0), (0, 1), (0, -1)];

/// Entries in a slider table: one for each set of blockers, bishops first.
pub const TABLE_LEN: usize = 5_248 + 102_400;

pub const BISHOP_SLOTS: [Slot; 64] = slots(&DIAGONALS, &BISHOP_MAGICS, 0);
pub const ROOK_SLOTS: [Slot; 64] = slots(&ORTHOGONALS, &ROOK_MAGICS, 5_248);

/// Where one square's attacks lie in a slider table.
#[derive(Clone, Copy)]
pub struct Slot {
    /// The squares whose occupants can shorten a ray.
    pub mask: u64,
    pub magic: u64,
    pub offset: u32,
    pub shift: u32,
}

impl Slot {
    #[inline(always)]
    pub const fn magic_index(&self, occupied: u64) -> usize {
        self.offset as usize + ((occupied & self.mask).wrapping_mul(self.magic) >> self.shift) as usize
    }
}

/// The square one step away as a bitboard, which is empty off the board.
pub const fn step(square: usize, (files, ranks): (i32, i32)) -> u64 {
    let file = square as i32 % 8 + files;
    let rank = square as i32 / 8 + ranks;
    if file < 0 || file > 7 || rank < 0 || rank > 7 { 0 } else { 1 << (rank * 8 + file) }
}

/// The squares along each direction, up to and including the first occupied one.
pub const fn slide(square: usize, directions: &Directions, occupied: u64) -> u64 {
    let mut attacks = 0;
    let mut index = 0;
    while index < directions.len() {
        let mut next = step(square, directions[index]);
        while next != 0 {
            attacks |= next;
            next = if next & occupied == 0 { step(next.trailing_zeros() as usize, directions[index]) } else { 0 };
        }
        index += 1;
    }
    attacks
}

const fn slots(directions: &Directions, magics: &[u64; 64], mut offset: u32) -> [Slot; 64] {
    const OUTER_RANKS: u64 = 0xff00_0000_0000_00ff;
    const OUTER_FILES: u64 = 0x8181_8181_8181_8181;
    let mut slots = [Slot { mask: 0, magic: 0, offset: 0, shift: 0 }; 64];
    let mut square = 0;
    while square < 64 {
        let own_rank = 0xff << (square / 8 * 8);
        let own_file = 0x0101_0101_0101_0101 << (square % 8);
        let ray_ends = (OUTER_RANKS & !own_rank) | (OUTER_FILES & !own_file);
        let mask = slide(square, directions, 0) & !ray_ends;
        slots[square] = Slot { mask, magic: magics[square], offset, shift: 64 - mask.count_ones() };
        offset += 1 << mask.count_ones();
        square += 1;
    }
    assert!(offset as usize <= TABLE_LEN);
    slots
}
