//! The lab: it plays engines against each other, and says what the games show.
//!
//! A file in `commands` turns its flags into one of the `experiments`. `launch` checks it and makes a plan, the
//! `runner` plays the plan into a folder, and the experiment reads the results. Start at `commands/duel.rs`.
//!
//! Each module imports only from those after it in this list: `cli`, `commands`, {`fastchess`, `learn`,
//! `openbench`, `study`, `report`}, `launch`, `experiments`, `runner`, `analysis`, `games`, `player`, `output`,
//! `stats`, `system`.

mod analysis;
mod cli;
mod commands;
mod experiments;
mod fastchess;
mod games;
mod launch;
mod learn;
mod openbench;
mod output;
mod player;
mod report;
mod runner;
mod stats;
mod study;
mod system;

pub use self::cli::main;
pub use self::games::book::Book;
pub use self::player::BuiltVariants;
pub use self::report::Contents;
pub use self::runner::LogReader;
