//! `merge`: joining shards into one run.

use std::path::PathBuf;

use anyhow::Result;

use super::Lab;
use crate::lab::launch;
use crate::lab::output::Output;

/// Join the shards of a run into a new run, in the order of the openings.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab merge shard-1 shard-2 shard-3 --out whole")]
pub struct Merge {
    /// Every shard's folder, in any order. They are only read.
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// The new run's folder [default: a new one in runs/].
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Merge {
    pub fn run(self, Lab { pool, .. }: &Lab) -> Result<Output> {
        launch::merge(&self.shards, self.out.as_deref(), &pool.interrupt)
    }
}
