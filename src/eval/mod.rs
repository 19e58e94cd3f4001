//! Static evaluation.

pub mod activity;
pub mod endings;
mod evaluator;
pub mod handcrafted;
pub mod network;
pub mod pair;
mod pawn_cache;
pub mod pesto;
mod signals;
mod tapered;
pub mod wdl;

pub use evaluator::{BoxedEvaluator, BuiltIn, Evaluator};
pub use handcrafted::Handcrafted;
pub use network::{AnyNetwork, Network};
pub use signals::Signals;
pub use tapered::Tapered;

#[cfg(test)]
mod tests;
