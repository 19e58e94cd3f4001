//! A search for mates alone, which prunes nothing and so overlooks no sacrifice or zugzwang.

mod hunt;
mod prover;
mod table;

pub use hunt::MateHunt;
#[cfg(test)]
pub use prover::{Prover, Verdict};
