//! The main search, between the root and quiescence. `negamax.rs` calls each technique in turn.

mod extensions;
mod last_move;
mod logarithmic;
mod move_pruning;
mod move_search;
mod negamax;
mod node;
mod node_pruning;
mod null_move;
mod reductions;
mod selective;
mod singular;
mod stalemate;
mod updates;

pub use node::Node;
