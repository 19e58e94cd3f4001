//! `resume`: going on with a run.

use std::path::PathBuf;

use anyhow::Result;

use super::Lab;
use crate::lab::launch;
use crate::lab::output::Output;
use crate::lab::study::Study;

/// Continue a run that was stopped, or print a finished one's result again.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab resume runs/match-1")]
pub struct Resume {
    /// The run's folder.
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Where the run's book is now, if it has moved.
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

impl Resume {
    pub fn run(self, Lab { family, pool }: &Lab) -> Result<Output> {
        let run = launch::resume(self.folder, self.book.as_deref(), family, pool)?;
        Ok(Study::conclude_if_study(&run, family, pool)?.unwrap_or_else(|| launch::conclude(&run)))
    }
}
