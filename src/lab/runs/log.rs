//! The log: lines of JSON, only ever appended. The plan comes first, then each pair in the schedule's order.
//!
//! A few other lines may stand between the pairs; see [`Event`].

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Amendment, Charges, Plan, ScheduledPair, Standings};
use crate::chess::{Position, Rules};
use crate::lab::analysis::speed::{Speed, Totals};
use crate::lab::games::game::{Effort, Played};
use crate::lab::system::console::Meter;
use crate::search::Control;

pub const LOG_FILE: &str = "log.jsonl";
const FORMAT: &str = "standpat-run";
/// Each format only adds to the one before.
const VERSION: u64 = 3;
const MAX_LINE_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    pub round: u64,
    /// The first that it counts for.
    pub pairing: usize,
    pub opening: String,
    /// The first side has White, then Black.
    pub games: [Played; 2],
    /// How often it was begun again because the machine stalled.
    #[serde(default)]
    pub replays: u32,
    /// By side, where the run measures its speeds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub efforts: Option<[Effort; 2]>,
    /// The speeds that it was played with, where nodes are bought with time.
    #[serde(default, skip_serializing_if = "Charges::is_empty")]
    pub charges: Charges,
}

/// A line that is no pair.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// The sizes of the players' trees, which `compare` measures after its games.
    Trees(Vec<Totals>),
    /// The seconds of play so far, in a run that has a deadline.
    Spent(f64),
    Amended(Amendment),
}

const EVENT_STARTS: [&[u8]; 3] = [b"{\"trees\":", b"{\"spent\":", b"{\"amended\":"];

enum Line {
    Pair(Box<Pair>),
    Event(Event),
}

impl Event {
    pub fn to_line(&self) -> String {
        format!("{}\n", json!(self))
    }

    pub(super) fn apply(self, standings: &mut Standings) -> Result<()> {
        match self {
            Self::Trees(trees) => standings.trees = Some(trees),
            Self::Spent(seconds) => standings.seconds_spent = seconds,
            Self::Amended(amendment) => standings.amend(&amendment)?,
        }
        Ok(())
    }
}

impl Pair {
    pub fn to_line(&self) -> Result<String> {
        Ok(serde_json::to_string(self)? + "\n")
    }

    pub fn position(&self) -> Result<Position> {
        Ok(Position::from_fen(&self.opening, Rules::Chess960)?)
    }
}

pub fn first_line(plan: &Plan) -> String {
    format!("{}\n", json!({"format": FORMAT, "version": VERSION, "lab": env!("CARGO_PKG_VERSION"), "plan": plan}))
}

pub struct LogReader<R = BufReader<File>> {
    input: R,
    pub path: PathBuf,
    pub plan: Plan,
    /// Once `next_pair` has passed their line.
    pub trees: Option<Vec<Totals>>,
    lines: u64,
    /// The length of the lines read so far.
    pub whole_bytes: u64,
}

impl LogReader {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(LOG_FILE);
        let not_a_run = || format!("{} is not a run: its {LOG_FILE} cannot be opened", folder.display());
        Self::new(BufReader::new(File::open(&path).with_context(not_a_run)?), path)
    }
}

impl<R: BufRead> LogReader<R> {
    pub fn new(mut input: R, path: PathBuf) -> Result<Self> {
        let (plan, whole_bytes) = read_plan(&mut input).with_context(|| format!("{}:1", path.display()))?;
        Ok(Self { input, path, plan, trees: None, lines: 1, whole_bytes })
    }

    /// Records the rest of the log in `standings`, and tells `each` of every pair.
    pub fn replay(
        &mut self,
        standings: &mut Standings,
        interrupt: &Control,
        mut each: impl FnMut(&Standings, &ScheduledPair, &Pair) -> Result<()>,
    ) -> Result<()> {
        let kibibytes = self.path.metadata().map_or(0, |file| file.len() >> 10);
        let mut meter = Meter::new("KiB of the log read", 0, kibibytes);
        let mut shown = 0;
        while let Some(line) = self.next_line()? {
            let pair = match line {
                Line::Pair(pair) => pair,
                Line::Event(event) => {
                    event.apply(standings).with_context(|| self.damage())?;
                    continue;
                }
            };
            ensure!(!interrupt.is_stopped(), "interrupted while reading {}", self.path.display());
            let scheduled = standings.record(&pair).with_context(|| self.damage())?;
            each(standings, &scheduled, &pair)?;
            meter.advance((self.whole_bytes >> 10) - shown, String::new);
            shown = self.whole_bytes >> 10;
        }
        Ok(())
    }

    /// Tells `each` of every pair, whatever it counts for.
    pub fn each_pair(mut self, mut each: impl FnMut(&Pair) -> Result<()>) -> Result<()> {
        while let Some(line) = self.next_line()? {
            if let Line::Pair(pair) = line {
                each(&pair)?;
            }
        }
        Ok(())
    }

    /// For a shard, whose length never changes.
    pub fn next_pair(&mut self) -> Result<Option<Pair>> {
        loop {
            match self.next_line()? {
                None => return Ok(None),
                Some(Line::Pair(pair)) => return Ok(Some(*pair)),
                Some(Line::Event(Event::Trees(trees))) => self.trees = Some(trees),
                Some(Line::Event(_)) => bail!("{} is the log of a whole run, and not of a shard", self.path.display()),
            }
        }
    }

    /// `None` at the end. A last line that was cut off while being written does not count.
    fn next_line(&mut self) -> Result<Option<Line>> {
        self.lines += 1;
        self.read_line().with_context(|| self.damage())
    }

    /// What to say of the line last read, if it is wrong.
    pub fn damage(&self) -> String {
        let place = format!("{}:{}", self.path.display(), self.lines);
        format!("{place}: the log is damaged (with this line and all after it deleted, `resume` plays them again)")
    }

    fn read_line(&mut self) -> Result<Option<Line>> {
        let Some(text) = whole_line(&mut self.input)? else { return Ok(None) };
        let line = if EVENT_STARTS.iter().any(|start| text.starts_with(start)) {
            Line::Event(serde_json::from_slice(&text)?)
        } else {
            let pair: Pair = serde_json::from_slice(&text)?;
            ensure!(pair.games.iter().all(|game| game.white_half_points <= 2), "a game has an impossible result");
            pair.position()?;
            Line::Pair(Box::new(pair))
        };
        self.whole_bytes += text.len() as u64;
        Ok(Some(line))
    }
}

/// With the length of its line.
fn read_plan(input: &mut impl BufRead) -> Result<(Plan, u64)> {
    let line = whole_line(input)?.context("the run was cut off before it began; delete it and start again")?;
    let mut first: Value = serde_json::from_slice(&line).unwrap_or_default();
    ensure!(first["format"] == FORMAT, "this is not the log of a run");
    let version = &first["version"];
    let is_known = version.as_u64().is_some_and(|version| (1..=VERSION).contains(&version));
    ensure!(is_known, "the log has format version {version}; this build reads versions 1 to {VERSION}");
    let is_before_format_3 = version.as_u64() < Some(3);
    let mut plan: Plan = serde_json::from_value(first["plan"].take())?;
    if is_before_format_3 {
        plan.speeds.iter_mut().for_each(Speed::widen_from_format_2);
    }
    plan.check()?;
    Ok((plan, line.len() as u64))
}

fn whole_line(input: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    let length = input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
    ensure!((length as u64) < MAX_LINE_BYTES, "a line may have at most {MAX_LINE_BYTES} bytes");
    Ok(line.ends_with(b"\n").then_some(line))
}
