//! The one search, generic over its config. Start reading at `tree/negamax.rs` and `quiescence/search.rs`.
//!
//! A technique is one function whose first line checks its knob. In a stamped variant the knobs are
//! constants, so a technique that is off leaves no code.

// Values, and what a search is generic over.
mod config;
mod depth;
mod report;
mod score;
pub mod see;
pub mod trace;

// The parts that own state. None of them knows of `Searcher`.
mod correction;
mod endings;
mod mate;
mod ordering;
mod repetition;
mod stack;
mod table;
mod time;

// `Searcher` holds those parts, and each module after it adds steps, using only those before.
mod searcher;

mod evaluation;

mod quiescence;

mod tree;

mod root;

pub use config::{SearchConfig, Traced, Twin};
pub use depth::{Depth, MAX_DEPTH, Ply};
pub use endings::Endings;
pub use report::{Line, Progress, Report};
pub use score::{Bound, Score, Window};
pub use searcher::Searcher;
pub use table::Table;
pub use time::{Clock, Control, Limits, SharedCounters, Timer};

#[cfg(test)]
mod tests;
