//! How long a player may think.

use std::fmt;
use std::num::NonZeroU32;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::lab::system::console::warn;

/// The size of a search, unless a flag sets another.
pub const USUAL_NODES: u64 = 5000;
/// For games: every player gets the time that the first takes for that many nodes.
pub const USUAL_LIMIT: Limit = Limit::time_of_nodes(USUAL_NODES);

/// A search ends at the first of these that it reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Limit {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub move_time_ms: Option<u32>,
    /// Whether a move that takes longer than the move time loses the game.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_move_time_strict: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<TimeControl>,
    /// The time that the run's first player takes for so many nodes. It needs the players' speeds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_of_nodes: Option<u64>,
}

impl Limit {
    pub const NONE: Self = Self {
        nodes: None,
        depth: None,
        move_time_ms: None,
        is_move_time_strict: false,
        clock: None,
        time_of_nodes: None,
    };

    pub const fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::NONE }
    }

    pub const fn time_of_nodes(nodes: u64) -> Self {
        Self { time_of_nodes: Some(nodes), ..Self::NONE }
    }

    pub const fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::NONE }
    }

    pub const fn move_time_ms(time: u32) -> Self {
        Self { move_time_ms: Some(time), ..Self::NONE }
    }

    pub const fn clock(control: TimeControl) -> Self {
        Self { clock: Some(control), ..Self::NONE }
    }

    /// The nodes for a move, or those whose time it is.
    pub fn size(self) -> Option<u64> {
        self.nodes.or(self.time_of_nodes)
    }

    pub fn is_timed(self) -> bool {
        self.move_time_ms.is_some() || self.clock.is_some()
    }

    pub fn move_time(self) -> Option<Duration> {
        self.move_time_ms.map(|time| Duration::from_millis(time.into()))
    }

    /// Two limits around `nodes`, the first twice the second: their match says what doubling is worth at that size.
    pub fn doubling(nodes: u64) -> [Self; 2] {
        let fewer = (nodes as f64 / std::f64::consts::SQRT_2).round() as u64;
        [Self::nodes(fewer.saturating_mul(2)), Self::nodes(fewer)]
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.clock.map(|control| control.to_string()),
            self.move_time_ms.map(|time| format!("{time} ms a move")),
            self.time_of_nodes.map(|nodes| format!("equal time, about {nodes} nodes a move")),
            self.nodes.map(|nodes| format!("{nodes} nodes a move")),
            self.depth.map(|depth| format!("depth {depth}")),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", at most "))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimeControl {
    pub base_ms: u32,
    pub increment_ms: u32,
    /// The base time comes again after so many moves.
    pub moves: Option<NonZeroU32>,
}

impl TimeControl {
    /// Reads `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`. The moves may be `inf`, and seconds may end in `s`.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        Self::read(text.trim())
            .ok_or("a time control is in seconds, as 8+0.08, 60, 1:30+1 or 40/60, and gives at least 0.001")
    }

    fn read(text: &str) -> Option<Self> {
        let (moves, times) = match text.split_once('/') {
            Some(("inf" | "infinite", times)) => (None, times),
            Some((moves, times)) => (Some(moves.parse().ok()?), times),
            None => (None, text),
        };
        let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
        let (minutes, seconds) = base.split_once(':').unwrap_or(("0", base));
        let base_ms = thousandths(minutes)?.checked_mul(60)?.checked_add(milliseconds(seconds)?)?;
        let increment_ms = milliseconds(increment)?;
        (base_ms > 0 || increment_ms > 0).then_some(Self { base_ms, increment_ms, moves })
    }

    pub fn base(self) -> Duration {
        Duration::from_millis(self.base_ms.into())
    }

    /// The first move has its increment too, as in fastchess and in the Laws of Chess.
    pub fn first_clock(self) -> Duration {
        self.base() + self.increment()
    }

    pub fn increment(self) -> Duration {
        Duration::from_millis(self.increment_ms.into())
    }
}

/// Reads seconds, as `0.5` or `0.5s`.
pub fn milliseconds(seconds: &str) -> Option<u32> {
    thousandths(seconds.strip_suffix('s').unwrap_or(seconds))
}

/// Warns of a time that is finer than a clock can count.
fn thousandths(seconds: &str) -> Option<u32> {
    let exact = seconds.parse::<f64>().ok()? * 1000.0;
    let whole = (0.0..=u32::MAX.into()).contains(&exact).then_some(exact.round())?;
    if (exact - whole).abs() > 1e-6 {
        warn(&format!("clocks count whole milliseconds, so {seconds} seconds are taken as {whole} ms"));
    }
    Some(whole as u32)
}

/// As PGN's TimeControl tag has it.
impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", f64::from(self.base_ms) / 1000.0)?;
        if self.increment_ms > 0 {
            write!(f, "+{}", f64::from(self.increment_ms) / 1000.0)?;
        }
        Ok(())
    }
}

#[test]
fn time_controls_read_as_other_match_runners_write_them() {
    for (typed, standard) in [
        ("8+0.08", "8+0.08"),
        ("40/60", "40/60"),
        ("1:30+1", "90+1"),
        ("40/2:00+0", "40/120"),
        ("inf/30+1", "30+1"),
        ("infinite/1:30s", "90"),
        ("0+2", "0+2"),
        ("2+0.02s", "2+0.02"),
    ] {
        assert_eq!(TimeControl::parse(typed).unwrap().to_string(), standard);
    }
    for bad in ["0", "0+0", "1s:30", "2+s", "inf/", "0/60", "1:", "-1:90", "1+nan", "1e12", ""] {
        assert!(TimeControl::parse(bad).is_err(), "{bad}");
    }
}
