//! How long a player may think.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A year: far more than any test needs, and far less than overflows.
const MOST_SECONDS: f64 = 365.0 * 86_400.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    Nodes(u64),
    Depth(u32),
    MoveTimeMs(u32),
    Clock(TimeControl),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimeControl {
    pub base_ms: u32,
    pub increment_ms: u32,
    /// The base time comes again after so many moves.
    pub moves: Option<std::num::NonZeroU32>,
}

impl Limit {
    pub fn is_timed(self) -> bool {
        matches!(self, Self::MoveTimeMs(_) | Self::Clock(_))
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nodes(nodes) => write!(f, "{nodes} nodes a move"),
            Self::Depth(depth) => write!(f, "depth {depth}"),
            Self::MoveTimeMs(time) => write!(f, "{time} ms a move"),
            Self::Clock(control) => control.fmt(f),
        }
    }
}

impl TimeControl {
    /// Reads `[MOVES/]SECONDS[+INCREMENT]`.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let milliseconds = |seconds: &str| {
            let time = (seconds.parse::<f64>().ok()? * 1000.0).round();
            (0.0..=u32::MAX.into()).contains(&time).then_some(time as u32)
        };
        let read = || {
            let (moves, times) = match text.split_once('/') {
                Some((moves, times)) => (Some(moves.parse().ok()?), times),
                None => (None, text),
            };
            let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
            Some(Self {
                base_ms: milliseconds(base).filter(|&base| base > 0)?,
                increment_ms: milliseconds(increment)?,
                moves,
            })
        };
        read().ok_or("a time control is in seconds, as 8+0.08, 60 or 40/60, with a base of at least 0.001")
    }

    pub fn base(self) -> Duration {
        Duration::from_millis(self.base_ms.into())
    }

    pub fn increment(self) -> Duration {
        Duration::from_millis(self.increment_ms.into())
    }
}

/// As PGN's TimeControl tag has it.
impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moves = self.moves.map_or(String::new(), |moves| format!("{moves}/"));
        write!(f, "{moves}{}+{}", f64::from(self.base_ms) / 1000.0, f64::from(self.increment_ms) / 1000.0)
    }
}

/// Reads `90s`, `10m` or `2h` to seconds. A bare number is seconds.
pub fn parse_seconds(text: &str) -> Result<f64, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let factor = match unit {
        "" | "s" => 1.0,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        _ => f64::NAN,
    };
    let seconds = number.trim().parse::<f64>().ok().map(|number| number * factor);
    seconds
        .filter(|&seconds| seconds > 0.0 && seconds <= MOST_SECONDS)
        .ok_or("a duration is as 90s, 10m or 2h, up to a year")
}
