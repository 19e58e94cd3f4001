//! `report`: a run as files to share.

use std::path::PathBuf;

use anyhow::Result;

use super::Lab;
use crate::lab::output::Output;
use crate::lab::report;

/// Write a run as one self-contained HTML page, and as Markdown, CSV and JSON. The run may still be going.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab report runs/sweep-1")]
pub struct Report {
    /// The run's folder.
    #[arg(value_name = "RUN")]
    folder: PathBuf,
    /// Where report.html, report.md, report.csv and report.json go [default: the run's folder].
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Report {
    pub fn run(self, Lab { family, pool }: &Lab) -> Result<Output> {
        report::write(&self.folder, self.out.as_ref().unwrap_or(&self.folder), family, &pool.interrupt)
    }
}
