//! `export`: self-play games for other trainers.

use std::path::PathBuf;

use anyhow::Result;
use bulletformat::{BulletFormat, ChessBoard};
use serde_json::json;

use crate::lab::output::Output;
use crate::lab::system::files;
use crate::lab::system::pool::Pool;
use crate::train::samples;

/// Write the quiet positions of self-play games in bulletformat, for GPU trainers.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab export round1.games --out round1.bullet")]
pub struct Export {
    /// Files from datagen.
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The new file.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Export {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        files::refuse_existing(&self.out)?;
        let mut positions = 0u64;
        files::replace(&self.out, |file| {
            self.data.iter().try_for_each(|path| {
                samples::each_in_file(path, 0.0, |sample| {
                    positions += 1;
                    file.write_all(ChessBoard::as_bytes_slice(&[sample.packed()]))?;
                    pool.check_interrupt()
                })
            })
        })?;
        Ok(Output::sentence(
            format!("{} holds {positions} positions.", self.out.display()),
            json!({"positions": positions}),
        ))
    }
}
