//! The lab, tried through its binary as a user would.

mod analysis;
mod commands;
mod designs;
mod docs;
#[cfg(unix)]
mod equal_time;
mod learning;
mod notebook;
mod openings;
mod other_pgn;
#[cfg(unix)]
mod other_runners;
#[cfg(unix)]
mod outside;
#[cfg(unix)]
mod oversight;
mod paths;
mod runs;
mod self_play;
#[cfg(unix)]
mod stand_in;
mod stored;
mod study;
#[cfg(unix)]
mod switches;
mod tuning;
mod verdicts;
mod weighing;

use std::fs;
use std::io::Read;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

fn unzipped(bytes: &[u8]) -> Vec<u8> {
    let mut contents = Vec::new();
    flate2::read::GzDecoder::new(bytes).read_to_end(&mut contents).unwrap();
    contents
}

/// An empty folder to work in.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A run's PGN without what differs from one playing to the next: dates and times.
    fn games(&self, run: &str) -> String {
        let pgn = self.read(&format!("{run}/games.pgn"));
        let lines = pgn.lines().filter(|line| !line.starts_with("[Date") && !line.starts_with("[UTCTime"));
        lines.flat_map(str::split_whitespace).filter(|word| !word.ends_with("s,")).collect::<Vec<_>>().join(" ")
    }

    /// Cuts a run's log as a kill would, after this share of it.
    fn cut_log(&self, run: &str, share: f64) {
        let log = self.read(&format!("{run}/log.jsonl"));
        let plan = log.find('\n').unwrap() + 1;
        self.write(&format!("{run}/log.jsonl"), &log[..plan + ((log.len() - plan) as f64 * share) as usize]);
    }

    fn warnings(&self, line: &str) -> String {
        String::from_utf8_lossy(&self.run(line).stderr).into()
    }

    /// The line is split at spaces, but not inside single quotes.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_standpat-lab"));
        for (index, part) in line.split('\'').enumerate() {
            if index % 2 == 1 {
                command.arg(part)
            } else {
                command.args(part.split_whitespace())
            };
        }
        command.current_dir(self.0.path()).env("STANDPAT_CACHE", self.path("cache"));
        // As an installed lab is called.
        command.env_remove("CARGO_PKG_NAME");
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    fn json_and_code(&self, line: &str) -> (Value, i32) {
        let output = self.run(&format!("{line} --json"));
        let json = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{line}: {output:?}"));
        (json, output.status.code().unwrap())
    }

    fn json(&self, line: &str) -> Value {
        let (json, code) = self.json_and_code(line);
        assert_eq!(code, 0, "{line}: {json}");
        json
    }

    #[track_caller]
    fn refuses(&self, line: &str, cause: &str) {
        let output = self.run(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(cause), "{line}: {message}");
    }
}
