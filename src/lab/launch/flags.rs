//! The flags that every command that plays games has.

use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;

pub use super::limit_flags::{GameLimitFlags, LimitFlags};
use crate::lab::games::openings::Order;
use crate::lab::games::referee::Adjudication;
use crate::lab::runs::shard::Shard;
use crate::lab::runs::{Oversight, SpeedHistory};
use crate::lab::system::console::warn;

pub const MOST_GAMES: u64 = 1_000_000_000;
/// Far more than any test needs, and far less than overflows.
const YEAR: Duration = Duration::from_secs(365 * 86_400);

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum ClockKind {
    /// The time that passes. It needs a quiet machine.
    Real,
    /// Each player is charged for its nodes, at its own measured speed. A busy machine does not disturb it.
    Virtual,
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "The clock")]
pub struct ClockFlags {
    /// What counts as time [default: real with --tc or --movetime, and else virtual].
    #[arg(long, value_enum)]
    pub clock: Option<ClockKind>,
    /// The players' nodes a second, in their order, in place of measured ones. The games are then the same anywhere.
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    pub speeds: Vec<SpeedHistory>,
    /// Measure the speeds in the games even with --speeds, which then gives only those to start with.
    #[arg(long)]
    pub remeasure: bool,
    /// Accept a move that comes this many milliseconds after its clock has run out.
    #[arg(long, value_name = "MS")]
    pub time_margin: Option<u32>,
    /// Keep each job, with its engines, to one core. Separate physical cores are filled first.
    #[arg(long)]
    pub pin: bool,
    /// How long an outside engine may take to start, and over a move that has no clock.
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub patience: Option<Duration>,
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Openings")]
pub struct OpeningFlags {
    /// EPD, FEN or PGN, plain, gzipped or zipped [default: 8 or 9 random plies, within 150 centipawns of level].
    #[arg(long, value_name = "FILE")]
    pub book: Option<PathBuf>,
    /// The order of the book's openings [default: random].
    #[arg(long, value_enum, requires = "book")]
    pub book_order: Option<Order>,
    /// Begin at this opening of that order, counting from 1.
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_GAMES))]
    pub book_start: Option<u64>,
    /// Cut the lines of a PGN book after this many plies.
    #[arg(long, value_name = "N", requires = "book")]
    pub book_plies: Option<u16>,
    /// Decides the openings, their order, and which changes share a pair [default: 1].
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Ending games early (0 turns a rule off)")]
pub struct AdjudicationFlags {
    /// A game is won once both players have scored it this far one way, in centipawns [default: 700].
    #[arg(long, value_name = "CP")]
    resign_score: Option<u16>,
    /// For this many moves each [default: 3].
    #[arg(long, value_name = "N")]
    resign_moves: Option<u16>,
    /// A game is drawn once both have scored it nearer to 0 than this [default: 10].
    #[arg(long, value_name = "CP")]
    draw_score: Option<u16>,
    /// For this many moves each [default: 8].
    #[arg(long, value_name = "N")]
    draw_moves: Option<u16>,
    /// But not before this many moves from its opening [default: 32].
    #[arg(long, value_name = "N")]
    draw_after: Option<u16>,
    /// A game is drawn after this many moves from its opening [default: 250].
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(..=10_000))]
    max_moves: Option<u16>,
    /// End a game as soon as the Syzygy tablebases in this folder know its result.
    #[arg(long, value_name = "DIR")]
    pub syzygy: Option<String>,
    /// The rules that the flags change.
    #[arg(skip)]
    pub usual: Adjudication,
}

impl AdjudicationFlags {
    pub fn rules(&self) -> Adjudication {
        let usual = self.usual;
        for (score, flag, counts) in [
            (self.resign_score, "--resign", [self.resign_moves, None]),
            (self.draw_score, "--draw", [self.draw_moves, self.draw_after]),
        ] {
            if score == Some(0) && counts.iter().flatten().any(|&count| count > 0) {
                warn(&format!("{flag}-score 0 turns that rule off, so its counts of moves have no effect"));
            }
        }
        Adjudication {
            resign_score: self.resign_score.unwrap_or(usual.resign_score),
            resign_moves: self.resign_moves.unwrap_or(usual.resign_moves),
            draw_score: self.draw_score.unwrap_or(usual.draw_score),
            draw_moves: self.draw_moves.unwrap_or(usual.draw_moves),
            draw_after: self.draw_after.unwrap_or(usual.draw_after),
            max_moves: self.max_moves.unwrap_or(usual.max_moves),
            ..usual
        }
    }
}

#[derive(Clone, Default, clap::Args)]
pub struct NotebookFlags {
    /// What this run tests, in your words. `runs` and the report show it.
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub note: Option<String>,
    /// Make the run and its builds, and leave the games to `resume`.
    #[arg(long)]
    pub queue: bool,
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "The run")]
pub struct RunFlags {
    /// Games for each figure, rounded up to whole pairs.
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_GAMES))]
    pub games: Option<u64>,
    /// End the games after this time, at the latest: 90s, 10m, 2h.
    #[arg(long, value_name = "TIME", value_parser = parse_duration, conflicts_with_all = ["games", "shard"])]
    pub budget: Option<Duration>,
    /// End a figure's games once its half-width is this many Elo.
    #[arg(long, value_name = "ELO", value_parser = parse_precision, conflicts_with = "shard")]
    pub precision: Option<f64>,
    /// Or once its half-width is this share of the figure itself, up to 0.25; 0 for never.
    #[arg(long, value_name = "SHARE", value_parser = parse_relative_precision, conflicts_with = "shard")]
    pub relative_precision: Option<f64>,
    /// The run's folder [default: a new one in runs/].
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Play only every Nth opening, from the Ith; `merge` joins the shards.
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub notebook: NotebookFlags,
    #[command(flatten)]
    pub limit: GameLimitFlags,
    #[command(flatten)]
    pub timing: ClockFlags,
    #[command(flatten)]
    pub openings: OpeningFlags,
    #[command(flatten)]
    pub adjudication: AdjudicationFlags,
    #[command(flatten)]
    pub oversight: Oversight,
}

/// Reads `90s`, `10m` or `1h 30m`. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let unit = if text.ends_with(char::is_alphabetic) { "" } else { "s" };
    let duration = humantime::parse_duration(&format!("{text}{unit}")).ok();
    duration.filter(|time| !time.is_zero() && *time <= YEAR).ok_or("a duration is as 90s, 10m or 2h, up to a year")
}

fn parse_precision(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|error| (0.1..=1000.0).contains(error)).ok_or("it takes 0.1 to 1000")
}

/// A larger share would stop where luck has just made an effect look big.
pub fn parse_relative_precision(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=0.25).contains(share)).ok_or("it takes 0 to 0.25")
}

#[test]
fn durations_read_as_they_always_have() {
    for (text, seconds) in [("90", 90.0), ("0.2", 0.2), ("1.5h", 5400.0), ("10 min", 600.0), ("1h 30m", 5400.0)] {
        assert_eq!(parse_duration(text).map(|time| time.as_secs_f64()), Ok(seconds), "{text}");
    }
    for bad in ["0", "-1", "nan", "2y", "fast", ""] {
        assert!(parse_duration(bad).is_err(), "{bad}");
    }
}
