//! `resume`: going on with a run, or with a folder of them.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Lab;
use crate::lab::launch::flags::{MOST_GAMES, parse_duration};
use crate::lab::launch::{self, More, Resumption};
use crate::lab::notebook;
use crate::lab::output::Output;
use crate::lab::study::Study;

/// Continue a run that was stopped or queued, extend a finished one, or print its result again.
///
/// Given a folder of runs, it plays all that are unfinished, oldest first, and goes on past one that fails.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab resume runs/match-1 --games 4000")]
pub struct Resume {
    /// The run's folder, or a folder of runs.
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Extend the run to this many games for each figure, those so far among them.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    games: Option<u64>,
    /// Extend a finished run by this time: 90s, 10m, 2h. What is unfinished is played for at most that long.
    #[arg(long, value_name = "TIME", value_parser = parse_duration, conflicts_with = "games")]
    budget: Option<Duration>,
    /// Where the run's book is now, if it has moved.
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

impl Resume {
    pub fn run(self, Lab { family, pool }: &Lab) -> Result<Output> {
        if notebook::is_notebook(&self.folder) {
            let name = self.folder.display();
            ensure!(
                self.games.is_none() && self.book.is_none(),
                "--games and --book are for one run, and {name} holds runs"
            );
            return notebook::play_unfinished(&self.folder, self.budget, family, pool);
        }
        let more = self.games.map(More::Games).or(self.budget.map(More::Time));
        let run = launch::resume(self.folder, Resumption { moved_book: self.book.as_deref(), more }, family, pool)?;
        Ok(Study::conclude_if_study(&run, family, pool)?.unwrap_or_else(|| launch::conclude(&run)))
    }
}
