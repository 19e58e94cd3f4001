//! Pausing the loop from another process. Every stage can be continued, so a pause is only an interruption.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::lab::system::pool::Pool;
use crate::search::Control;

const POLL: Duration = Duration::from_millis(50);

pub struct Pause {
    /// The loop is paused while this file exists.
    sign: PathBuf,
    /// The loop locks this file while it works.
    busy: PathBuf,
}

impl Pause {
    pub fn of(folder: &Path) -> Self {
        Self { sign: folder.join("paused"), busy: folder.join("busy.lock") }
    }

    pub fn is_on(&self) -> bool {
        self.sign.exists()
    }

    /// Returns once the loop has come to rest.
    pub fn begin(&self) -> Result<()> {
        File::create(&self.sign).with_context(|| format!("writing {}", self.sign.display()))?;
        self.lock_busy().map(drop)
    }

    pub fn end(&self) -> Result<()> {
        if self.is_on() {
            fs::remove_file(&self.sign).with_context(|| format!("deleting {}", self.sign.display()))?;
        }
        Ok(())
    }

    pub fn wait(&self, interrupt: &Control) {
        while self.is_on() && !interrupt.is_stopped() {
            thread::sleep(POLL);
        }
    }

    /// Gives `work` a pool that a pause interrupts too. Its complaint about being interrupted is dropped.
    pub fn watch(&self, pool: &Pool, work: impl FnOnce(&Pool) -> Result<()>) -> Result<()> {
        let _busy = self.lock_busy()?;
        if self.is_on() {
            return Ok(());
        }
        let watched = Pool { jobs: pool.jobs, interrupt: Control::default() };
        thread::scope(|scope| {
            scope.spawn(|| {
                while !watched.interrupt.is_stopped() && !pool.interrupt.is_stopped() && !self.is_on() {
                    thread::sleep(POLL);
                }
                watched.interrupt.stop();
            });
            let _end_of_watch = StopOnDrop(&watched.interrupt);
            let outcome = work(&watched);
            if watched.interrupt.is_stopped() { Ok(()) } else { outcome }
        })
    }

    fn lock_busy(&self) -> Result<File> {
        let file = File::options().create(true).append(true).read(true).open(&self.busy);
        let locked = file.and_then(|file| file.lock().map(|()| file));
        locked.with_context(|| format!("locking {}", self.busy.display()))
    }
}

struct StopOnDrop<'a>(&'a Control);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}
