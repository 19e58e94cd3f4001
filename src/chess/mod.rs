//! The rules of chess and Chess960, and their notations.

pub mod attacks;
mod bitboard;
mod epd;
mod fen;
mod game;
mod legality;
mod magics;
pub mod movegen;
mod moves;
mod notation;
pub mod perft;
mod piece;
mod play;
mod position;
mod rays;
mod rules;
mod setup;
mod square;
pub mod zobrist;

pub use bitboard::{Bitboard, Squares};
pub use epd::Epd;
pub use game::{Ending, Game};
pub use moves::{MAX_MOVES, Move, MoveKind, MoveList};
pub use notation::MoveError;
pub use piece::{Color, Piece, PieceKind};
pub use position::Position;
pub use rules::Rules;
pub use setup::{FenError, Setup};
pub use square::Square;

#[cfg(test)]
pub mod tests;
