//! Learning from the engine's own games: playing and storing them, and fitting evaluations to them.
//!
//! [`selfplay`] makes [`games`], whose quiet positions are [`samples`]. A [`dataset`] streams those to the
//! [`trainer`], which improves a [`model`].

// The hot loops go by index: without link-time optimisation, as in the lab, `zip` and an array's `map` stay calls.
#![allow(clippy::needless_range_loop)]

pub mod adam;
pub mod checkpoint;
pub mod dataset;
pub mod example;
mod factors;
pub mod fit;
pub mod games;
pub mod gradient;
pub mod labels;
pub mod model;
pub mod objective;
pub mod openings;
mod outlook;
pub mod pgn;
pub mod runs;
pub mod samples;
pub mod selfplay;
pub mod starts;
pub mod target;
pub mod trainer;

#[cfg(test)]
mod tests;
