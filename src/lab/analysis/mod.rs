//! Measurements that play no games.

pub mod race;
pub mod ratings;
pub mod speed;
pub mod suite;
