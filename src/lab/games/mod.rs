//! Single games: where they start, playing them, and writing them down.

pub mod account;
mod board;
pub mod book;
pub mod game;
pub mod openings;
pub mod pgn;
pub mod referee;
