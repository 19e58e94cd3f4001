//! The one search, generic over a [`Config`]. Start reading at `negamax.rs` and `quiescence.rs`.
//!
//! A technique is one function whose first line checks its knob. In a stamped variant the knobs are
//! constants, so a technique that is off leaves no code.

mod aspiration;
mod assessment;
mod clock;
mod config;
mod correction;
mod deepening;
mod depth;
mod draws;
mod endings;
mod extensions;
mod history;
mod journal;
mod leaf;
mod leaf_pruning;
mod learning;
mod limits;
mod move_pruning;
mod mtdf;
mod negamax;
mod node;
mod node_pruning;
mod null_move;
mod picker;
mod queue;
mod quiescence;
mod reductions;
mod report;
mod root;
mod root_lines;
mod score;
mod searcher;
pub mod see;
mod singular;
mod stack;
mod stalemate;
mod table;
pub mod trace;
mod transposition;

pub use clock::{SharedCounters, Timer};
pub use config::{Config, Twin};
pub use depth::{Depth, MAX_DEPTH, Ply};
pub use endings::Endings;
pub use limits::{Clock, Control, Limits};
pub use report::{Line, Progress, Report};
pub use score::{Bound, Score, Window};
pub use searcher::Searcher;
pub use table::Table;

#[cfg(test)]
mod tests;
