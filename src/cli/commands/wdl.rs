//! `wdl`: fitting the model behind `UCI_ShowWDL`.

use std::path::PathBuf;

use anyhow::Result;

use super::Lab;
use crate::lab::output::Output;
use crate::learn::wdl::fit_to_runs;

/// Fit the chances of a win, a draw and a loss to the scores in self-play runs.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab wdl runs/match-1")]
pub struct Wdl {
    /// Runs of a player against itself.
    #[arg(value_name = "RUN", required = true)]
    folders: Vec<PathBuf>,
}

impl Wdl {
    pub fn run(self, _: &Lab) -> Result<Output> {
        fit_to_runs(&self.folders)
    }
}
