//! Holding a build to the `Bench:` line of its commit, which tells a wrong build from a right one.

use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

/// OpenBench allows a minute. This machine may be slower, or busy.
const PATIENCE: Duration = Duration::from_secs(300);
const MOST_OUTPUT_BYTES: u64 = 16 << 20;

/// The number in the message's last `Bench: 1234567`. People also write `bench 1,234,567` and `BENCH : 1234567`.
pub fn promised_nodes(message: &str) -> Option<u64> {
    message.to_lowercase().lines().rev().find_map(|line| {
        let (before, after) = line.rsplit_once("bench")?;
        let number = after.trim_start_matches([' ', '\t', ':', '=']);
        // Within a sentence, `bench 13` is more likely a command.
        let is_promise =
            before.trim().is_empty() || (before.ends_with([' ', '(']) && after.trim_start().starts_with(':'));
        let digits = number.trim_end_matches([' ', '.', ')']).trim_end_matches(" nodes").replace(',', "");
        digits.parse().ok().filter(|_| is_promise)
    })
}

pub fn check(binary: &Path, promised: u64) -> Result<()> {
    let output =
        run(binary).with_context(|| format!("its commit says Bench: {promised}, but its bench cannot be run"))?;
    let Some(counted) = counted_nodes(&output) else {
        bail!("its commit says Bench: {promised}, but its bench prints no count of nodes")
    };
    ensure!(counted == promised, "its commit says Bench: {promised}, but its bench counts {counted} nodes");
    Ok(())
}

/// As OpenBench reads it: `N nodes`, `nodes N` or `nodes searched N`, in the last line that has one.
pub fn counted_nodes(output: &str) -> Option<u64> {
    output.to_lowercase().lines().rev().find_map(|line| {
        let is_word = |word: &&str| !word.is_empty() && *word != "searched";
        let words: Vec<&str> = line.split(|c: char| !c.is_ascii_alphanumeric()).filter(is_word).collect();
        words.windows(2).find_map(|pair| match *pair {
            [number, "nodes"] | ["nodes", number] => number.parse().ok(),
            _ => None,
        })
    })
}

fn run(binary: &Path) -> Result<String> {
    let mut output = tempfile::tempfile()?;
    let mut command = Command::new(binary);
    command.arg("bench").current_dir(binary.with_file_name(""));
    let mut child = command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?).spawn()?;
    let deadline = Instant::now() + PATIENCE;
    while child.try_wait()?.is_none() {
        if Instant::now() > deadline || output.metadata()?.len() > MOST_OUTPUT_BYTES {
            child.kill()?;
            child.wait()?;
            bail!("it does not end");
        }
        thread::sleep(Duration::from_millis(10));
    }
    let mut bytes = Vec::new();
    output.rewind()?;
    output.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}
