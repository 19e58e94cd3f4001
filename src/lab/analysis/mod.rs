//! Measurements that play no games.

pub mod audit;
pub mod explain;
pub mod race;
pub mod ratings;
pub mod speed;
pub mod suite;
pub mod tracer;
