//! Times every command of the lab at its usual size and at ten times that, with its peak memory:
//!
//! `cargo bench --profile lab --features lab --bench commands [-- CASE...]`
//!
//! Searches are tiny, so that what shows is the lab's own work. `SEED` decides every input. `LABS` names other builds
//! of the lab, separated as in `PATH`, which then take turns at each case.

mod cases;
mod inputs;
mod usage;

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use self::cases::{CASES, Case};
use self::usage::Usage;

/// The multiples of the usual size.
const SCALES: [usize; 2] = [1, 10];

/// An empty folder in which one lab runs one case at one size.
pub struct Trial<'a> {
    lab: &'a Path,
    folder: tempfile::TempDir,
    seed: u64,
}

impl Trial<'_> {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// `{seed}`, `{engine}` and `{fen}` stand for their values, which may hold spaces.
    fn run(&self, line: &str) -> Result<Usage> {
        let filled = |word: &str| {
            word.replace("{seed}", &self.seed.to_string())
                .replace("{engine}", env!("CARGO_BIN_EXE_standpat"))
                .replace("{fen}", inputs::MANY_CAPTURES)
        };
        let mut command = Command::new(self.lab);
        command.args(["--jobs", "2"]).args(line.split_whitespace().map(filled));
        command.current_dir(&self.folder).env("STANDPAT_CACHE", self.path("cache"));
        command.stdout(Stdio::null()).stderr(File::create(self.path("errors"))?);
        let (has_succeeded, usage) = usage::of(&mut command)?;
        ensure!(has_succeeded, "`{line}` failed: {}", std::fs::read_to_string(self.path("errors"))?);
        Ok(usage)
    }
}

fn main() -> Result<()> {
    let seed = env::var("SEED").map_or(Ok(1), |seed| seed.parse()).context("SEED is a whole number")?;
    let labs: Vec<PathBuf> = match env::var_os("LABS") {
        Some(labs) => env::split_paths(&labs).map(std::path::absolute).collect::<Result<_, _>>()?,
        None => vec![env!("CARGO_BIN_EXE_standpat-lab").into()],
    };
    let wanted: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for name in &wanted {
        ensure!(CASES.iter().any(|case| case.command() == name), "no case runs `{name}`");
    }
    if wanted.is_empty() {
        check_cases(&labs[0])?;
    }

    println!("| Command | Usual size | Seconds | MiB | At ten times: seconds | MiB |\n|---|---|--:|--:|--:|--:|");
    for case in CASES.iter().filter(|case| wanted.is_empty() || wanted.iter().any(|name| name == case.command())) {
        for lab in &labs {
            let build = if labs.len() > 1 { format!(" ({})", lab.display()) } else { String::new() };
            println!("| {}{build} | {} | {} |", case.name, case.size(), figures(case, lab, seed)?);
        }
    }
    Ok(())
}

/// Fails if `--help` lists a command that no case runs.
fn check_cases(lab: &Path) -> Result<()> {
    let help = String::from_utf8(Command::new(lab).arg("--help").output()?.stdout)?;
    let listing = help.lines().take_while(|line| !line.starts_with("Options"));
    for command in listing.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).filter(|word| !word.is_empty())
    {
        ensure!(CASES.iter().any(|case| case.command() == command), "no case runs `{command}`");
    }
    Ok(())
}

fn figures(case: &Case, lab: &Path, seed: u64) -> Result<String> {
    let mut cells = Vec::new();
    for scale in SCALES {
        if scale > 1 && case.usual == 0 {
            cells.push("- | -".into());
            continue;
        }
        let trial = Trial { lab, folder: tempfile::tempdir()?, seed };
        let line = (case.prepare)(&trial, case.usual * scale).with_context(|| format!("preparing {}", case.name))?;
        let usage = trial.run(&line)?;
        cells.push(format!("{:.2} | {}", usage.processor_time.as_secs_f64(), usage.peak_bytes >> 20));
    }
    Ok(cells.join(" | "))
}
