//! What ends a search, and how a clock's time is shared among moves.

mod allotment;
mod limits;
mod timer;
mod trend;

pub use limits::{Clock, Control, Limits};
pub use timer::{Confidence, SharedCounters, Timer};
pub use trend::Trend;

#[cfg(test)]
mod tests;
