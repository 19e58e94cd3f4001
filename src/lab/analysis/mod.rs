//! Measurements that play no games.

pub mod audit;
pub mod explain;
pub mod ratings;
pub mod speed;
pub mod tracer;
