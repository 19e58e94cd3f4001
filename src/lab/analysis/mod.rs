//! Measurements that play no games.

pub mod speed;
pub mod tracer;
