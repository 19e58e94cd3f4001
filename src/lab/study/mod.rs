//! A study: questions from a file, the experiments that answer them, and the page that shows the answers.
//!
//! It keeps counts and no games, so that its results can be committed, and continued on any machine.

mod design;
mod ledger;
mod page;
mod play;

pub use self::design::{Design, Experiment, Goal};
pub use self::ledger::{BookPrint, Ledger, Outcome};
pub use self::page::publish;
pub use self::play::{measure_speed, play};

/// How far an experiment has come.
#[derive(Clone, Debug, PartialEq)]
pub enum State {
    Unplayed,
    Unfinished,
    Done,
    /// Its players or its book are no longer those that it was played with, for this reason.
    Stale(String),
}

impl State {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Unplayed => "unplayed",
            Self::Unfinished => "unfinished",
            Self::Done => "done",
            Self::Stale(_) => "stale",
        }
    }
}
