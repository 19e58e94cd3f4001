//! `report`: a run as files to share.

use std::path::PathBuf;

use anyhow::Result;

use super::Lab;
use crate::lab::output::Output;
use crate::lab::{notebook, report};

/// Write a run as one self-contained HTML page, and as Markdown, CSV and JSON. The run may still be going.
///
/// Given a folder of runs, it does so for each, and writes an index.html that links them.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab report runs/sweep-1")]
pub struct Report {
    /// The run's folder, or a folder of runs.
    #[arg(value_name = "RUN")]
    folder: PathBuf,
    /// Where report.html, report.md, report.csv and report.json go [default: the run's folder].
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Report {
    pub fn run(self, Lab { family, pool }: &Lab) -> Result<Output> {
        let out = self.out.as_ref().unwrap_or(&self.folder);
        if notebook::is_notebook(&self.folder) {
            return notebook::write_index(&self.folder, out, family, pool);
        }
        report::write(&self.folder, out, family, &pool.interrupt)
    }
}
