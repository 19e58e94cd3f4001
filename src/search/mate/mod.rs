//! A search for mates alone, which prunes nothing and so overlooks no sacrifice or zugzwang.

mod guess;
mod hunt;
mod numbers;
mod open;
mod prover;
mod table;

pub use hunt::MateHunt;
#[cfg(test)]
pub use prover::{Allowance, Prover, Verdict};
