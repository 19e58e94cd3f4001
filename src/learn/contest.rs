//! A candidate's match against the champion. It is an ordinary run, which `report` can show.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::lab::experiments::estimates::Estimates;
use crate::lab::experiments::{Question, duel};
use crate::lab::launch::flags::{ClockFlags, ClockKind, OpeningFlags};
use crate::lab::launch::{self, Resumption, RunFlags};
use crate::lab::players::Player;
use crate::lab::players::limit::{Limit, TimeControl};
use crate::lab::runs::{Evidence, LOG_FILE, Run};
use crate::lab::system::console::warn;
use crate::lab::system::files;
use crate::lab::system::pool::Pool;
use crate::learn::train::openings;
use crate::random::Random;
use crate::variants::Family;

/// About what a move gets for each millisecond of the increment, if the clock starts at a hundred increments.
pub const NODES_PER_INCREMENT_MS: u64 = 7000;

pub struct Contest<'a> {
    pub candidate: Player,
    pub champion: Player,
    /// For players whose nodes do not cost the same. The clock is virtual, so the machine may be busy.
    pub is_timed: bool,
    /// For a move. A clock gives about as many.
    pub nodes: u64,
    pub games: u64,
    pub seed: u64,
    pub folder: &'a Path,
}

impl Contest<'_> {
    pub fn limit(&self) -> Limit {
        let increment_ms = self.nodes.div_ceil(NODES_PER_INCREMENT_MS) as u32;
        let clock = TimeControl { base_ms: 100 * increment_ms, increment_ms, moves: None };
        if self.is_timed { Limit::clock(clock) } else { Limit::nodes(self.nodes) }
    }

    /// Plays what the match lacks. The result is from the candidate's side.
    pub fn play(&self, pool: &Pool) -> Result<Evidence> {
        let run = match self.resume(pool)? {
            Some(run) => run,
            None => self.start(pool)?,
        };
        pool.check_interrupt()?;
        ensure!(run.standings.is_complete(), "the match in {} could not be finished", self.folder.display());
        Ok(Estimates::of(&run.standings.plan, &run.standings.results.outcomes).pairings[0].evidence)
    }

    /// A match that was cut off before its log had begun, or whose search has changed since, is thrown away.
    fn resume(&self, pool: &Pool) -> Result<Option<Run>> {
        if !self.folder.exists() {
            return Ok(None);
        }
        let book = self.book_path();
        let resumption = Resumption { moved_book: book.exists().then_some(&book), ..Resumption::default() };
        match launch::resume(self.folder.into(), resumption, &Family::shipped(), pool) {
            Ok(run) => Ok(Some(run)),
            Err(error) if pool.interrupt.is_stopped() || is_failure_to_write(&error) => Err(error),
            Err(error) if files::is_locked(&self.folder.join(LOG_FILE)) => Err(error),
            Err(error) => {
                warn(&format!("the match starts afresh: {error:#}"));
                fs::remove_dir_all(self.folder).with_context(|| format!("deleting {}", self.folder.display()))?;
                Ok(None)
            }
        }
    }

    fn start(&self, pool: &Pool) -> Result<Run> {
        self.write_book(pool)?;
        let flags = RunFlags {
            games: Some(self.games),
            out: Some(self.folder.into()),
            timing: ClockFlags { clock: self.is_timed.then_some(ClockKind::Virtual), ..ClockFlags::default() },
            openings: OpeningFlags { book: Some(self.book_path()), ..OpeningFlags::default() },
            ..RunFlags::default()
        };
        let setup = duel::setup([self.candidate.clone(), self.champion.clone()], self.limit(), None);
        let (mut run, equipment) = launch::start(setup, Question::Match, &flags, pool)?;
        launch::play(&mut run, &equipment, pool, &mut |_, _, _| Ok(()))?;
        Ok(run)
    }

    /// On random openings a network would be judged in positions that no player meets.
    fn write_book(&self, pool: &Pool) -> Result<()> {
        let mut judge = self.champion.engine()?;
        let mut random = Random::new(self.seed);
        let mut book = String::new();
        // One for each game, where a pair needs one, since a few are alike.
        for _ in 0..self.games {
            pool.check_interrupt()?;
            writeln!(book, "{}", openings::for_match(&mut judge, &mut random))?;
        }
        files::replace_with(&self.book_path(), book)
    }

    fn book_path(&self) -> PathBuf {
        self.folder.with_extension("epd")
    }
}

fn is_failure_to_write(error: &anyhow::Error) -> bool {
    use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    let mut kinds = error.chain().filter_map(|cause| cause.downcast_ref().map(std::io::Error::kind));
    kinds.any(|kind| matches!(kind, StorageFull | QuotaExceeded | FileTooLarge))
}
