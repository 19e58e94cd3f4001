//! Playing every unfinished run of a folder.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::entry::{Entry, State};
use super::{folders_of_runs, listing, read_all, sort};
use crate::lab::launch::{self, Resumption};
use crate::lab::output::{Output, printable};
use crate::lab::runs::LOG_FILE;
use crate::lab::study::Study;
use crate::lab::system::console::{remark, warn};
use crate::lab::system::pool::Pool;
use crate::lab::system::{deadline, files};
use crate::variants::Family;

/// Oldest first, and then those that were queued meanwhile. After `budget` the rest stay unfinished.
pub fn play_unfinished(folder: &Path, budget: Option<Duration>, family: &Family, pool: &Pool) -> Result<Output> {
    let mut entries = read_all(folders_of_runs(folder)?, pool)?;
    let mut failures = 0;
    deadline::within(budget, pool, |timed| {
        let mut next = 0;
        while next < entries.len() && !timed.interrupt.is_stopped() {
            failures += usize::from(!take_turn(&mut entries[next], family, timed));
            next += 1;
            if next == entries.len() && !timed.interrupt.is_stopped() {
                let mut folders = folders_of_runs(folder)?;
                folders.retain(|folder| entries.iter().all(|entry| entry.folder != *folder));
                entries.extend(read_all(folders, pool)?);
            }
        }
        anyhow::Ok(())
    })?;
    sort(&mut entries);
    let mut output = listing(&entries, false);
    if failures > 0 {
        output.fail(format!("{failures} of the runs in {} failed", folder.display()));
    }
    Ok(output)
}

/// Brings the entry up to date. Returns whether all went well.
fn take_turn(entry: &mut Entry, family: &Family, pool: &Pool) -> bool {
    let name = printable(&entry.folder.display().to_string());
    match entry.state {
        State::Finished | State::Void => return true,
        State::Unreadable => {}
        State::Queued | State::Unfinished if files::is_locked(&entry.folder.join(LOG_FILE)) => {
            remark(&format!("Passing over {name}, which another lab is playing"));
            return true;
        }
        State::Queued | State::Unfinished => {
            remark(&printable(&format!("Playing {name}: {}", entry.note.as_ref().unwrap_or(&entry.contest))));
            match play(&entry.folder, family, pool) {
                Ok(played) => *entry = played,
                Err(_) if pool.interrupt.is_stopped() => {}
                Err(error) => entry.error = Some(format!("{error:#}")),
            }
        }
    }
    if let Some(error) = &entry.error {
        warn(&printable(&format!("{name} failed: {error}")));
    }
    entry.error.is_none()
}

fn play(folder: &Path, family: &Family, pool: &Pool) -> Result<Entry> {
    let run = launch::resume(folder.into(), Resumption::default(), family, pool)?;
    Study::conclude_if_study(&run, family, pool)?;
    Ok(Entry::of(folder.into(), &run.standings))
}
