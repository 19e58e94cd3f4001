//! The lab: it plays variants against each other, and says what the games show.
//!
//! A command turns its flags into a [`run::Plan`], the arena plays the plan into a folder, and
//! [`summary`] reads the standings. Start reading at `commands/launch.rs`.

mod analysis;
mod cli;
mod commands;
mod games;
mod learn;
mod output;
mod player;
mod report;
mod runner;
mod spsa;
mod stats;
mod study;
mod summary;
mod system;
mod trial;

pub use self::cli::main;
pub use self::games::book::Book;
pub use self::player::BuiltVariants;
pub use self::report::Contents;
pub use self::runner::LogReader;
