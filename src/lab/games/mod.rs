//! Single games: where they start, how long each side may think, and playing them.

pub mod book;
pub mod game;
pub mod limit;
pub mod openings;
pub mod pgn_reader;
