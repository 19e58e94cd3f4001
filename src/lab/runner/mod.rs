//! The one runner of games. It plays what a [`Schedule`] asks for, into a folder from which it can always go on.
//!
//! It alone knows of threads, folders, resuming, shards, progress and Ctrl-C, and it does not know what the games
//! are for. Pairs are recorded in the schedule's order, so no result depends on timing.

pub mod arena;
mod cost;
mod folder;
mod log;
mod plan;
mod results;
mod schedule;
pub mod shard;
mod standings;

pub use cost::estimate_seconds;
pub use folder::{Run, choose_folder, pgn_of};
pub use log::{LOG_FILE, LogReader, Pair, first_line};
pub use plan::{Block, BookRecord, Evidence, Joint, Member, Pairing, Plan};
pub use results::{Forfeits, Outcome, Results, Tally};
pub use schedule::{Credit, Fixture, Schedule, Seat, Stage};
pub use standings::Standings;
