//! The main search, between the root and quiescence. `negamax.rs` calls each technique in turn.

mod extensions;
mod move_pruning;
mod negamax;
mod node;
mod node_pruning;
mod null_move;
mod reductions;
mod singular;
mod stalemate;
mod updates;

pub use node::Node;
