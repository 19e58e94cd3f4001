//! The lab: it plays variants against each other, and says what the games show.
//!
//! A command turns its flags into a [`run::Plan`], the arena plays the plan into a folder, and
//! [`summary`] reads the standings. Start reading at `commands/launch.rs`.

mod book;
mod cli;
mod commands;
mod console;
mod files;
mod limit;
mod output;
mod player;
mod pool;
mod referee;
mod report;
mod run;
mod shard;
mod speed;
mod spsa;
mod stats;
mod study;
mod summary;
mod tracer;
mod trial;

pub use self::book::Book;
pub use self::cli::main;
pub use self::player::Built;
pub use self::report::Contents;
pub use self::run::LogReader;
