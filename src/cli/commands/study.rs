//! `study`: a file's experiments, played as far as they are lacking, and published.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::Lab;
use crate::lab::experiments::setup::Design;
use crate::lab::launch::RunFlags;
use crate::lab::launch::flags::{LimitFlags, NotebookFlags, parse_duration};
use crate::lab::output::Output;
use crate::lab::players::Pins;
use crate::lab::study::{self, Overrides, Request};
use crate::lab::system::console::warn;

/// Play the experiments of a study file, and write their tables and plots.
///
/// Counts are kept beside the file. Run it again to continue; a result is played afresh once its players have changed.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab study studies/quiescence.toml --status")]
pub struct Study {
    /// The study; docs/studies.md describes its keys.
    file: PathBuf,
    /// Say which results are done, unfinished or stale, and change nothing.
    #[arg(long, conflicts_with_all = ["budget", "out", "design", "note", "queue"])]
    status: bool,
    /// Play only the experiments that have this in their names.
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
    /// Leave out speeds, and games on the real clock.
    #[arg(long)]
    busy: bool,
    /// The folder of the books that the study names [default: the study's own].
    #[arg(long, value_name = "DIR")]
    books: Option<PathBuf>,
    /// Sizes in nodes a move, in place of the study's own.
    #[arg(long, value_name = "N,...", value_parser = clap::value_parser!(u64).range(1..), value_delimiter = ',')]
    nodes: Vec<u64>,
    /// Build the file's rev=OLD players from another revision, as in .=v1.2.
    #[arg(long, value_name = "OLD=NEW", value_parser = parse_pin)]
    rev: Vec<(String, String)>,
    /// How the contrasts in one base share games [default: as the study says].
    #[arg(long, value_parser = parse_design, value_name = "together|apart")]
    design: Option<Design>,
    /// End the games after this time: 90s, 10m, 2h.
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    budget: Option<Duration>,
    /// The folder for this run's games [default: a new one in runs/].
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    notebook: NotebookFlags,
}

impl Study {
    pub fn run(self, Lab { family, pool }: &Lab) -> Result<Output> {
        let sizes = LimitFlags { nodes: self.nodes, ..LimitFlags::default() }.sizes()?;
        let sizes: Vec<u64> = sizes.iter().filter_map(|limit| limit.nodes).collect();
        let pins = Pins(self.rev.into_iter().collect());
        let overrides = Overrides { books: self.books.as_deref(), sizes: &sizes, pins };
        let study = study::Study::open(&self.file, overrides, family, pool)?;
        if self.status {
            if self.busy || !self.only.is_empty() {
                warn("--only and --busy have no effect with --status");
            }
            return Ok(study.status());
        }
        let flags = RunFlags { budget: self.budget, out: self.out, notebook: self.notebook, ..RunFlags::default() };
        study.advance(Request { only: &self.only, is_busy: self.busy, design: self.design, flags }, family, pool)
    }
}

/// A stored result is the effect in its base, which the dense design does not give.
fn parse_design(text: &str) -> Result<Design, &'static str> {
    let design = <Design as clap::ValueEnum>::from_str(text, false).ok();
    design.filter(|&design| design != Design::Dense).ok_or("it takes together or apart")
}

fn parse_pin(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(old, new)| (old.into(), new.into())).ok_or("it takes OLD=NEW, as in .=HEAD")
}
