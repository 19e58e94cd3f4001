//! The log: lines of JSON, only ever appended. The plan comes first, then each pair in the order of the openings.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Plan, Standings};
use crate::chess::{Position, Rules};
use crate::lab::games::game::Played;

pub const FILE: &str = "log.jsonl";
const FORMAT: &str = "standpat-run";
const VERSION: u64 = 1;
const MAX_LINE_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    pub round: u64,
    pub pairing: usize,
    pub opening: String,
    /// The first player has White, then Black.
    pub games: [Played; 2],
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
    path: PathBuf,
    pub plan: Plan,
    pairs: u64,
    /// The length of the lines read so far.
    pub whole_bytes: u64,
}

impl LogReader {
    pub fn open(folder: &Path) -> Result<Self> {
        let file = File::open(folder.join(FILE)).with_context(|| not_a_run(folder))?;
        Self::new(BufReader::new(file), folder.join(FILE))
    }
}

pub fn not_a_run(folder: &Path) -> String {
    format!("{} is not a run: its {FILE} cannot be opened", folder.display())
}

impl<R: BufRead> LogReader<R> {
    /// Reads to the end, and so finds any damage.
    pub fn standings(&mut self) -> Result<Standings> {
        let mut standings = Standings::new(self.plan.clone());
        while let Some(pair) = self.next_pair()? {
            standings.add(&pair);
        }
        Ok(standings)
    }

    pub fn new(mut input: R, path: PathBuf) -> Result<Self> {
        let mut read = || {
            let line =
                whole_line(&mut input)?.context("the run was cut off before it began; delete it and start again")?;
            let mut first: Value = serde_json::from_slice(&line).unwrap_or_default();
            ensure!(first["format"] == FORMAT, "this is not the log of a run");
            ensure!(
                first["version"] == VERSION,
                "the log has format version {}; this build reads version {VERSION}",
                first["version"]
            );
            let plan: Plan = serde_json::from_value(first["plan"].take())?;
            plan.check().map(|()| (plan, line.len() as u64))
        };
        let (plan, whole_bytes) = read().with_context(|| format!("{}:1", path.display()))?;
        Ok(Self { input, path, plan, pairs: 0, whole_bytes })
    }

    /// `None` at the end. A last line that was cut off while being written does not count.
    pub fn next_pair(&mut self) -> Result<Option<Pair>> {
        self.read_pair().with_context(|| {
            format!(
                "{}:{}: the log is damaged (with this line and all after it deleted, `resume` plays them again)",
                self.path.display(),
                self.pairs + 2
            )
        })
    }

    fn read_pair(&mut self) -> Result<Option<Pair>> {
        let Some(line) = whole_line(&mut self.input)? else { return Ok(None) };
        let (pair, (round, pairing)): (Pair, _) = (serde_json::from_slice(&line)?, self.plan.slot(self.pairs));
        ensure!((pair.round, pair.pairing) == (round, pairing), "round {round} of pairing {pairing} belongs here");
        ensure!(pair.games.iter().all(|game| game.white_half_points <= 2), "a game has an impossible result");
        pair.position()?;
        (self.pairs, self.whole_bytes) = (self.pairs + 1, self.whole_bytes + line.len() as u64);
        Ok(Some(pair))
    }
}

fn whole_line(input: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    let length = input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
    ensure!((length as u64) < MAX_LINE_BYTES, "a line may have at most {MAX_LINE_BYTES} bytes");
    Ok(line.ends_with(b"\n").then_some(line))
}
