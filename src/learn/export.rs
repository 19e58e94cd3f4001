//! Writing positions for other trainers.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bulletformat::{BulletFormat, ChessBoard};

use crate::lab::system::files;
use crate::lab::system::pool::Pool;
use crate::learn::train::labels::Labels;
use crate::learn::train::samples;

/// Returns how many positions were written.
pub fn to_bulletformat(data: &[PathBuf], out: &Path, pool: &Pool) -> Result<u64> {
    let mut positions = 0;
    files::replace(out, |file| {
        for path in data {
            samples::each_in_file(path, Labels::SCORES, |sample| {
                positions += 1;
                file.write_all(ChessBoard::as_bytes_slice(&[sample.bullet_board()]))?;
                pool.check_interrupt()
            })?;
        }
        Ok(())
    })?;
    Ok(positions)
}
