//! `loss`: how well networks predict games.

use std::path::PathBuf;

use anyhow::Result;

use super::Lab;
use super::train::up_to;
use crate::lab::output::Output;
use crate::learn::inputs::Inputs;
use crate::learn::loss;
use crate::learn::origin::Origin;

/// Say how much better than a baseline networks predict some games, by the number of pieces.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab loss new.net --data runs/match-1")]
pub struct Loss {
    /// Networks' files. They go before --data, which takes all that follows it.
    #[arg(value_name = "NETWORK")]
    networks: Vec<PathBuf>,
    /// Deep games that no network has learned from: files from datagen, runs' folders, or PGN with scores.
    #[arg(long, value_name = "FILE", num_args = 1.., required = true)]
    data: Vec<PathBuf>,
    /// The network to compare with [default: the shipped one].
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// With 1 the target is the game's result. Less blends in the scores before it, which are less noisy but
    /// favour the network that played.
    #[arg(long, default_value_t = 1.0, value_parser = up_to::<1>)]
    lambda: f32,
}

impl Loss {
    pub fn run(self, Lab { pool, .. }: &Lab) -> Result<Output> {
        let inputs = Inputs::open(&self.data, pool)?;
        let baseline = self.baseline.map_or(Origin::Shipped, Origin::File);
        loss::compare(&baseline, &self.networks, &inputs.paths, self.lambda, pool)
    }
}
