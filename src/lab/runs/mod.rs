//! The one runner of games. It plays what a [`Schedule`] asks for, into a folder from which it can always go on.
//!
//! It alone knows of threads, folders, resuming, shards, progress and Ctrl-C, and it does not know what the games
//! are for. Pairs are recorded in the schedule's order, so no result depends on which finishes first.

mod amendment;
pub mod arena;
mod cost;
mod folder;
mod forfeits;
mod log;
mod oversight;
mod pace;
mod plan;
mod results;
mod schedule;
mod sequential;
pub mod series;
pub mod shard;
mod speeds;
mod standings;
mod thinking;
mod venue;

pub use amendment::Amendment;
pub use cost::estimate_seconds;
pub use folder::{RUNS, Run, choose_folder, is_run};
pub use forfeits::Forfeits;
pub use log::{Event, LOG_FILE, LogReader, Pair, first_line};
pub use oversight::Oversight;
pub use pace::{Charges, SpeedHistory, nps_at};
pub use plan::{Block, BookRecord, Evidence, Member, Pairing, Plan, SharedDesign, StopRules};
pub use results::{Outcome, Results, Tally};
pub use schedule::{Credit, Schedule, ScheduledPair, Side, Stage, batch_of};
pub use sequential::Basis;
pub use speeds::{ELO_PER_DOUBLING, Lead, Speeds};
pub use standings::Standings;
pub use thinking::Thinking;
pub use venue::Venue;
