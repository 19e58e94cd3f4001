//! `train` and `fit`: evaluations from self-play games.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use crate::lab::learn::inputs::Inputs;
use crate::lab::learn::training::{Learned, Mismatch, Training, fit_handcrafted, starting_model};
use crate::lab::output::Output;
use crate::lab::system::files;
use crate::lab::system::pool::Pool;
use crate::train::trainer::Settings;
use crate::variants::stamped::USUAL_WIDTH;

/// Train a network. Run it again to continue from its checkpoint.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab train round1.games round2.games --epochs 20 --out new.net")]
pub struct Train {
    /// Files from datagen, or OpenBench's PGN (.pgn, .pgn.bz2, .pgn.tar).
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The new network. Its checkpoint is kept beside it until it is done.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Hidden units for each side, a multiple of 32; it widens --from [default: that of --from, or the shipped one's].
    #[arg(long)]
    width: Option<usize>,
    /// Start from this network, not from random weights.
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Passes over the positions.
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// The highest learning rate.
    #[arg(long, default_value_t = 0.002, value_parser = up_to::<1>)]
    rate: f32,
    /// AdamW's pull toward zero.
    #[arg(long, default_value_t = 0.05, value_parser = up_to::<1>)]
    weight_decay: f32,
    /// The game result's share in the target; the rest is the search's score.
    #[arg(long, default_value_t = 0.2, value_parser = up_to::<1>)]
    result_weight: f32,
    /// The share of the next move's score in each score, and so on to the game's end: TD's lambda.
    #[arg(long, default_value_t = 0.0, value_parser = up_to::<1>)]
    foresight: f32,
    /// The rate of the factors that inputs share (by piece, rank, file and square), as a multiple of --rate.
    #[arg(long, default_value_t = 0.25, value_parser = up_to::<1>)]
    sharing: f32,
    /// The motifs' rate, as a multiple of --rate. With 0, a network that has no motifs gets none.
    #[arg(long, default_value_t = 2.0, value_parser = up_to::<100>)]
    motif_rate: f32,
    /// Decides the first weights and the order of the positions.
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Train {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        files::refuse_existing(&self.out)?;
        let Self { epochs, rate, weight_decay, result_weight, foresight, sharing, motif_rate, seed, .. } = self;
        let start = starting_model(self.from.as_deref(), self.width, USUAL_WIDTH, seed)?;
        let inputs = Inputs::open(&self.data, pool)?;
        let training = Training {
            start,
            data: &inputs.paths,
            settings: Settings { epochs, rate, weight_decay, result_weight, foresight, sharing, motif_rate, seed },
            out: &self.out,
            mismatch: Mismatch::Refuse,
        };
        Ok(report(&self.out, training.run(pool)?))
    }
}

/// Fit the handcrafted evaluation, and write its weights as Rust source.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab fit round1.games --out src/eval/handcrafted/weights.rs")]
pub struct Fit {
    /// Files from datagen, or OpenBench's PGN (.pgn, .pgn.bz2, .pgn.tar).
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The source file, which is replaced.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Passes over the positions.
    #[arg(long, default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// The game result's share in the target; the rest is the search's score.
    #[arg(long, default_value_t = 0.4, value_parser = up_to::<1>)]
    result_weight: f32,
}

impl Fit {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        let inputs = Inputs::open(&self.data, pool)?;
        let learned = fit_handcrafted(&inputs.paths, self.epochs, self.result_weight, &self.out, pool)?;
        Ok(report(&self.out, learned))
    }
}

fn report(path: &Path, learned: Learned) -> Output {
    let Learned { positions, held_out_loss } = learned;
    let text = format!("Wrote {} from {positions} positions. The held-out loss is {held_out_loss:.6}.", path.display());
    Output::sentence(text, json!({"positions": positions, "held_out_loss": held_out_loss}))
}

fn up_to<const MOST: u8>(text: &str) -> Result<f32, String> {
    let number = text.parse().ok().filter(|number| (0.0..=f32::from(MOST)).contains(number));
    number.ok_or_else(|| format!("it takes a number from 0 to {MOST}"))
}
