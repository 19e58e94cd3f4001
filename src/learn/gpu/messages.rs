//! What the card and the processor tell each other of the games.
#![allow(unsafe_code)]

use cudarc::driver::{DeviceRepr, ValidAsZeroBits};

use super::board::Board;

pub const TURNS_PER_REPORT: usize = 7;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Turn {
    pub mv: u16,
    pub score: i16,
    pub evaluation: i16,
    pub nodes: u16,
}

/// A lane's moves in one launch.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Report {
    pub game_number: u32,
    pub length: u32,
    pub turns: [Turn; TURNS_PER_REPORT],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Start {
    pub board: Board,
    pub lane: u32,
    pub game_number: u32,
}

// SAFETY: these are plain numbers, laid out as in kernels/play.cu.
unsafe impl DeviceRepr for Report {}
// SAFETY: as above.
unsafe impl ValidAsZeroBits for Report {}
// SAFETY: as above.
unsafe impl DeviceRepr for Start {}
