//! Where each weight lies. `networks/odds.bin` is the rows and then the scalars, as little-endian 16-bit numbers.
//!
//! That file is part of the source: it fits these features only, and is trained again when they change.

use crate::eval::network::format::INPUTS;

/// Twice as many lower the loss by only half a percent.
pub const WIDTH: usize = 32;
/// What 1.0 is in every weight.
pub const ONE: i32 = 256;
/// The history that counts as 1.0.
pub const HISTORY_UNIT: i32 = 8192;

pub const DEPTH_BANDS: usize = 8;
pub const SHORTFALL_BANDS: usize = 16;
/// Moves from this number on are equally late.
pub const LATEST: usize = 31;
/// A move's class is its piece, with its safety if it is quiet, and otherwise with its victim.
pub const QUIET_CLASSES: usize = 6 * 8;
const CAPTURE_CLASSES: usize = 6 * 6;
/// Its sort is its class with four signs, such as giving check.
pub const SORTS_PER_CLASS: usize = 16;
const SORTS: usize = (QUIET_CLASSES + CAPTURE_CLASSES) * SORTS_PER_CLASS;

// The rows that add up to the hidden layer.
pub const PIECES: usize = 0;
pub const ATTACKED_PIECES: usize = PIECES + INPUTS;
pub const LAST_MOVE: usize = ATTACKED_PIECES + INPUTS;
pub const SHORTFALL: usize = LAST_MOVE + INPUTS;
pub const NODE_KIND: usize = SHORTFALL + DEPTH_BANDS * SHORTFALL_BANDS;
pub const TABLE_ENTRY: usize = NODE_KIND + 16;

// The rows that a move picks.
pub const ORIGIN: usize = TABLE_ENTRY + 64;
/// The mover's pieces use every other 64 of the inputs, so destinations fit between the origins.
pub const DESTINATION: usize = ORIGIN + 64;
pub const SORT: usize = ORIGIN + INPUTS;
pub const ROWS: usize = SORT + SORTS;

// The scalars.
pub const SORT_BIAS: usize = 0;
pub const LATENESS: usize = SORT_BIAS + SORTS;
pub const HISTORY_WEIGHT: usize = LATENESS + DEPTH_BANDS * (LATEST + 1);
pub const SCALARS: usize = HISTORY_WEIGHT + 2 * DEPTH_BANDS;

/// One cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row([i16; WIDTH]);

impl Row {
    pub const ZERO: Self = Self([0; WIDTH]);

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for lane in 0..WIDTH {
            self.0[lane] = self.0[lane].wrapping_add(other.0[lane]);
        }
    }

    #[inline(always)]
    pub fn rectify(&mut self) {
        for lane in 0..WIDTH {
            self.0[lane] = self.0[lane].max(0);
        }
    }

    #[inline(always)]
    pub fn dot(&self, other: &Self) -> i32 {
        let mut sum = 0i32;
        for lane in 0..WIDTH {
            sum = sum.wrapping_add(i32::from(self.0[lane]) * i32::from(other.0[lane]));
        }
        sum
    }
}

/// The weights as they are stored.
pub type File = [u8; 2 * (ROWS * WIDTH + SCALARS)];

pub struct Weights {
    pub rows: Box<[Row; ROWS]>,
    scalars: [i16; SCALARS],
}

impl Weights {
    pub fn decode(file: &File) -> Self {
        let weight = |index: usize| i16::from_le_bytes([file[2 * index], file[2 * index + 1]]);
        let mut rows = crate::platform::memory::boxed_array(Row::ZERO);
        for (number, row) in rows.iter_mut().enumerate() {
            row.0 = std::array::from_fn(|lane| weight(number * WIDTH + lane));
        }
        Self { rows, scalars: std::array::from_fn(|index| weight(ROWS * WIDTH + index)) }
    }

    #[inline(always)]
    pub fn scalar(&self, index: usize) -> i32 {
        self.scalars[index].into()
    }
}
