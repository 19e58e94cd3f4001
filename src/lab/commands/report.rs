//! `report`: a run as files to share.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;

use crate::lab::output::Output;
use crate::lab::report::Contents;
use crate::lab::runner::LogReader;
use crate::lab::system::files;
use crate::lab::system::pool::Pool;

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
    pub fn run(self, _: &Pool) -> Result<Output> {
        let contents = Contents::new(LogReader::open(&self.folder)?)?;
        let out = self.out.unwrap_or(self.folder);
        fs::create_dir_all(&out).with_context(|| format!("making {}", out.display()))?;
        let mut paths = Vec::new();
        for (name, text) in contents.files() {
            files::replace_with(&out.join(name), text)?;
            paths.push(out.join(name).display().to_string());
        }
        let mut output = Output::sentence(format!("Wrote {}", paths.join(", ")), contents.summary.json);
        output.note(json!({"files": paths}));
        Ok(output)
    }
}
