//! Static evaluation.

pub mod activity;
pub mod corner_drive;
pub mod handcrafted;
pub mod network;
pub mod pair;
mod pawn_cache;
pub mod pesto;
mod signals;
mod tapered;
pub mod wdl;

pub use handcrafted::Handcrafted;
pub use network::Network;
pub use signals::Signals;
pub use tapered::Tapered;

use crate::chess::{Move, Position};

/// Scores positions along the line that a search is on.
pub trait Evaluator: Send + 'static {
    /// Centipawns for the side to move, in the position that the calls below have led to.
    fn evaluate(&mut self, position: &Position) -> i32;

    /// The score with its signals. An evaluator that finds them anyway shares the work.
    fn assess(&mut self, position: &Position) -> (i32, Signals) {
        (self.evaluate(position), Signals::of(position))
    }

    /// Does ahead of time what `evaluate` would do anyway, for this position or those after it.
    #[inline(always)]
    fn prepare(&mut self, _position: &Position) {}

    /// The line starts at `root`.
    #[inline(always)]
    fn start(&mut self, _root: &Position) {}

    /// The line grows by a move. Null moves are not reported.
    #[inline(always)]
    fn push(&mut self, _before: &Position, _mv: Move) {}

    /// The last move is taken back.
    #[inline(always)]
    fn pop(&mut self) {}
}

impl Evaluator for Box<dyn Evaluator> {
    fn evaluate(&mut self, position: &Position) -> i32 {
        (**self).evaluate(position)
    }

    fn assess(&mut self, position: &Position) -> (i32, Signals) {
        (**self).assess(position)
    }

    fn prepare(&mut self, position: &Position) {
        (**self).prepare(position);
    }

    fn start(&mut self, root: &Position) {
        (**self).start(root);
    }

    fn push(&mut self, before: &Position, mv: Move) {
        (**self).push(before, mv);
    }

    fn pop(&mut self) {
        (**self).pop();
    }
}

#[cfg(test)]
mod tests;
