//! A folder of runs as a notebook: the list of what was tested, its page, and playing the runs that wait in it.

mod entry;
mod index;
mod queue;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use self::entry::Entry;
pub use self::index::write_index;
pub use self::queue::play_unfinished;
use super::output::Output;
use super::runs::{RUNS, is_run};
use super::system::pool::Pool;

/// Whether `folder` has runs in it, and is none itself.
pub fn is_notebook(folder: &Path) -> bool {
    !is_run(folder) && folders_of_runs(folder).is_ok_and(|runs| !runs.is_empty())
}

pub fn list(folder: &Path, shows_diffs: bool, pool: &Pool) -> Result<Output> {
    let folders = match folder {
        _ if is_run(folder) => vec![folder.into()],
        _ if folder == RUNS && !folder.exists() => Vec::new(),
        _ => folders_of_runs(folder)?,
    };
    let entries = read_all(folders, pool)?;
    let mut output = listing(&entries, shows_diffs);
    if entries.is_empty() {
        output.say(format!("There is no run in {}.", folder.display()));
    }
    Ok(output)
}

fn listing(entries: &[Entry], shows_diffs: bool) -> Output {
    let mut output = Output { json: json!({"runs": entries}), ..Output::default() };
    for entry in entries {
        entry.render(shows_diffs, &mut output);
    }
    output
}

fn folders_of_runs(folder: &Path) -> Result<Vec<PathBuf>> {
    let children = fs::read_dir(folder).with_context(|| format!("{} is not a folder of runs", folder.display()))?;
    Ok(children.flatten().map(|child| child.path()).filter(|path| is_run(path)).collect())
}

/// In the order in which they were made.
fn read_all(folders: Vec<PathBuf>, pool: &Pool) -> Result<Vec<Entry>> {
    let mut entries = pool.map(folders, |folder, control| Ok(Entry::read(folder, control)))?;
    sort(&mut entries);
    Ok(entries)
}

fn sort(entries: &mut [Entry]) {
    entries.sort_by(|a, b| (&a.made, &a.folder).cmp(&(&b.made, &b.folder)));
}
