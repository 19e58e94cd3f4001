//! A run: a plan of paired games, played into a folder from which it can always go on.

pub mod arena;
mod cost;
mod folder;
mod log;
mod pgn;
mod plan;
pub mod shard;
mod standings;

pub use crate::lab::games::openings::Openings;
pub use cost::seconds_per_round;
pub use folder::{Run, choose_folder};
pub use log::{LogReader, Pair};
pub use plan::{Axis, BookRecord, Pairing, Plan, Question, Unplayed};
pub use standings::{Standings, Tally};
