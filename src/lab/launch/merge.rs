//! Joining the shards of a run into a new run.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::lab::experiments;
use crate::lab::output::{Output, lab_line};
use crate::lab::runs::shard::Shard;
use crate::lab::runs::{Event, LOG_FILE, LogReader, Plan, Run, choose_folder, first_line};
use crate::lab::system::console::{Meter, warn};
use crate::lab::system::files;
use crate::search::Control;

struct Part<'a> {
    folder: &'a Path,
    log: LogReader,
}

/// The merged log appears whole or not at all, so a merge that fails leaves no run that lacks what the shards hold.
pub fn merge(folders: &[PathBuf], out: Option<&Path>, interrupt: &Control) -> Result<Output> {
    let make_folder = choose_folder(out)?;
    let mut parts = open_all(folders)?;
    let is_new = out.is_none_or(|folder| !folder.exists());
    let folder = make_folder("merge")?;
    let mut joined = Ok(None);
    let written = files::replace(&folder.join(LOG_FILE), |log| {
        joined = join(&mut parts, log, interrupt);
        ensure!(joined.is_ok(), "the shards were not joined");
        Ok(())
    });
    let unfinished = joined.and_then(|unfinished| written.map(|()| unfinished)).inspect_err(|_| {
        if is_new {
            let _ = fs::remove_dir(&folder);
        }
    })?;

    let run = Run::reopen(folder, experiments::begin, interrupt)?;
    let Some(unfinished) = unfinished else { return Ok(super::conclude(&run)) };
    let unfinished = unfinished.to_string_lossy();
    warn(&format!("{unfinished} is unfinished, so the merged run ends at its first missing pair"));
    let mut output = experiments::summarize(&run.standings);
    output.say(format!(
        "The run is in {}. Next: {}, and merge again",
        run.folder.display(),
        lab_line(["resume", &unfinished])
    ));
    output.note(serde_json::json!({"folder": run.folder.display().to_string()}));
    Ok(output)
}

/// Writes the pairs in the order of their openings. Returns the shard that ran out first, if one did.
fn join<'a>(parts: &mut [Part<'a>], log: &mut dyn Write, interrupt: &Control) -> Result<Option<&'a Path>> {
    let plan = Plan { shard: Shard::WHOLE, ..parts[0].log.plan.clone() };
    log.write_all(first_line(&plan).as_bytes())?;
    let mut standings = experiments::begin(plan);
    let mut meter = Meter::new("games merged", 0, standings.expected_pairs().saturating_mul(2));
    let mut unfinished = None;
    // What a screen plays after its rounds depends on all of them, so it is left to `resume`.
    let end = standings.plan.rounds.unwrap_or(u64::MAX);
    while let Some(round) = standings.due_round().filter(|&round| round < end && !standings.is_over()) {
        ensure!(!interrupt.is_stopped(), "interrupted; the shards are as they were, so run `merge` again");
        let part = &mut parts[(round % parts.len() as u64) as usize];
        let Some(pair) = part.log.next_pair()? else {
            unfinished = Some(part.folder);
            break;
        };
        if standings.has_dropped(&pair) {
            continue;
        }
        standings.record(&pair).with_context(|| part.log.damage())?;
        log.write_all(pair.to_line()?.as_bytes())?;
        meter.advance(2, String::new);
    }
    // Damage past the end is damage all the same.
    for part in &mut *parts {
        while !interrupt.is_stopped() && part.log.next_pair()?.is_some() {}
    }
    if let Some(trees) = parts.iter().find_map(|part| part.log.trees.as_ref()) {
        log.write_all(Event::Trees(trees.clone()).to_line().as_bytes())?;
    }
    Ok(unfinished)
}

/// In the order of their numbers.
fn open_all(folders: &[PathBuf]) -> Result<Vec<Part<'_>>> {
    let mut parts = Vec::new();
    for folder in folders {
        parts.push(Part { folder, log: LogReader::open(folder)? });
    }
    parts.sort_by_key(|part| part.log.plan.shard.number);
    for (earlier, later) in parts.iter().zip(&parts[1..]) {
        let names = format!("{} and {}", earlier.folder.display(), later.folder.display());
        let (earlier, later) = (&earlier.log.plan, &later.log.plan);
        earlier.check_sibling(later).with_context(|| format!("{names} are not shards of one run"))?;
        ensure!(earlier.shard != later.shard, "{names} are both shard {}/{}", later.shard.number, later.shard.of);
        if earlier.players[0].cpu != later.players[0].cpu {
            warn(&format!("{names} were timed on different processors"));
        }
    }
    let of = parts[0].log.plan.shard.of;
    match (1..=of).find(|&number| parts.iter().all(|part| part.log.plan.shard.number != number)) {
        Some(missing) => bail!("shard {missing}/{of} is missing"),
        None => Ok(parts),
    }
}
