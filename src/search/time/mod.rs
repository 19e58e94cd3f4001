//! What ends a search, and how a clock's time is shared among moves.

mod limits;
mod timer;

pub use limits::{Clock, Control, Limits};
pub use timer::{Confidence, SharedCounters, Timer};
