//! `export`: self-play games for other trainers.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::Lab;
use crate::lab::output::Output;
use crate::lab::system::files;
use crate::learn::export;
use crate::learn::inputs::Inputs;

/// Write the quiet positions of self-play games in bulletformat, for GPU trainers.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab export round1.games --out round1.bullet")]
pub struct Export {
    /// Files from datagen, runs' folders, or OpenBench's PGN (.pgn, .pgn.bz2, .pgn.tar).
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The new file.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Export {
    pub fn run(self, Lab { pool, .. }: &Lab) -> Result<Output> {
        files::refuse_existing(&self.out)?;
        let inputs = Inputs::open(&self.data, pool)?;
        let positions = export::to_bulletformat(&inputs.paths, &self.out, pool)?;
        let text = format!("{} holds {positions} positions.", self.out.display());
        Ok(Output::sentence(text, json!({"positions": positions})))
    }
}
