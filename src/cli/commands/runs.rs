//! `runs`: the notebook of every test.

use std::path::PathBuf;

use anyhow::Result;

use super::Lab;
use crate::lab::notebook;
use crate::lab::output::Output;
use crate::lab::runs::RUNS;

/// List the runs in a folder: when, what against what, the note, the result, and whether each is finished.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab runs --diffs")]
pub struct Runs {
    /// A folder of runs, or one run.
    #[arg(value_name = "DIR", default_value = RUNS)]
    folder: PathBuf,
    /// Also print the diff of each working tree.
    #[arg(long)]
    diffs: bool,
}

impl Runs {
    pub fn run(self, Lab { pool, .. }: &Lab) -> Result<Output> {
        notebook::list(&self.folder, self.diffs, pool)
    }
}
