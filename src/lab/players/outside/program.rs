//! How an outside engine is started, and what it needs that others do not.

use std::path::{self, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub command: PathBuf,
    pub arguments: Vec<String>,
    /// Its working folder, if not the lab's.
    pub folder: Option<PathBuf>,
    pub timeouts: Timeouts,
    pub handling: Handling,
}

/// How long an engine may take to answer, where it has a time of its own for that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timeouts {
    /// For `uciok`.
    pub startup: Option<Duration>,
    /// For `readyok` after `ucinewgame`.
    pub new_game: Option<Duration>,
    /// For any other `readyok`.
    pub ping: Option<Duration>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Handling {
    /// Whether it thinks on its opponent's time.
    pub ponders: bool,
    /// Whether each game has a new process.
    pub restarts: bool,
    /// In place of the run's.
    pub time_margin: Option<Duration>,
    /// Its standard error is added to this file.
    pub error_file: Option<PathBuf>,
    /// Lines that it is sent before `uci`.
    pub first_lines: Vec<String>,
    /// Whether its scores are from White's side, and not the mover's.
    pub scores_for_white: bool,
}

impl Handling {
    /// As a player's name has them.
    pub const KEYS: [&str; 6] = ["ponder", "restart", "timemargin", "stderr", "initstr", "whitepov"];

    /// Takes one of `KEYS`, and returns its value in a form that means the same in any folder.
    pub fn set(&mut self, key: &str, value: &str) -> Result<String> {
        let refusal = |accepted: &str| format!("{key} cannot be {value:?}; it takes {accepted}");
        let truth = || value.parse::<bool>().ok().with_context(|| refusal("true or false"));
        match key {
            "ponder" => self.ponders = truth()?,
            "restart" => self.restarts = truth()?,
            "whitepov" => self.scores_for_white = truth()?,
            "timemargin" => {
                let margin = value.parse::<u32>().ok().with_context(|| refusal("milliseconds"))?;
                self.time_margin = Some(Duration::from_millis(margin.into()));
            }
            "stderr" => {
                let file = path::absolute(value).ok().with_context(|| refusal("a file"))?;
                return Ok(self.error_file.insert(file).display().to_string());
            }
            _ => {
                ensure!(!value.contains(char::is_control), refusal("one line"));
                self.first_lines.push(value.into());
            }
        }
        Ok(value.into())
    }
}
