//! What is asked of all the outside engines in some games: how they are spoken to, checked and logged.

use regex_lite::Regex;

use super::Log;

#[derive(Clone, Default)]
pub struct Supervision {
    pub etiquette: Etiquette,
    pub checks: Checks,
    /// Whether an engine must answer `isready` after each move.
    pub pings: bool,
    pub log: Option<Log>,
    /// Whether each move keeps the `info` line that it rests on, and the last line to match each of `patterns`.
    pub keeps_lines: bool,
    pub patterns: Vec<Regex>,
}

/// UCI leaves some choices to the runner. These are whose are made.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Etiquette {
    #[default]
    Lab,
    Fastchess,
    Cutechess,
}

/// What an engine's `info` lines are checked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Checks {
    #[default]
    Nothing,
    Pvs,
    /// Also that the PV of a mate score leads to that mate.
    MatePvs,
}
