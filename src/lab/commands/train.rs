//! `train` and `fit`: evaluations from self-play games.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Error, Result};
use serde_json::json;

use crate::eval::network::format;
use crate::lab::output::Output;
use crate::lab::system::console::Meter;
use crate::lab::system::files;
use crate::lab::system::pool::Pool;
use crate::random::Random;
use crate::train::fit::{self, Example};
use crate::train::model::Model;
use crate::train::samples;
use crate::train::trainer::{Settings, Trainer};
use crate::variants::stamped::USUAL_WIDTH;

/// Train a network. Run it again to continue from its checkpoint.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab train round1.games round2.games --epochs 20 --out new.net")]
pub struct Train {
    /// Files from datagen.
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The new network. Its checkpoint is kept beside it until it is done.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Hidden neurons for each side: a multiple of 32.
    #[arg(long, default_value_t = USUAL_WIDTH, conflicts_with = "from")]
    width: usize,
    /// Start from this network, not from random weights.
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Passes over the positions.
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// The highest learning rate.
    #[arg(long, default_value_t = 0.002, value_parser = fraction)]
    rate: f32,
    /// AdamW's pull toward zero.
    #[arg(long, default_value_t = 0.05, value_parser = fraction)]
    weight_decay: f32,
    /// The game result's share in the target; the rest is the search's score.
    #[arg(long, default_value_t = 0.2, value_parser = fraction)]
    result_weight: f32,
    /// The share of the next move's score in each score, and so on to the game's end: TD's lambda.
    #[arg(long, default_value_t = 0.0, value_parser = fraction)]
    foresight: f32,
    /// Decides the first weights and the order of the positions.
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Train {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        files::refuse_existing(&self.out)?;
        let model = match &self.from {
            Some(path) => format::read(path).and_then(|(file, _)| Model::from_file(&file)),
            None => format::check_width(self.width).map(|()| Model::random(self.width, &mut Random::new(self.seed))),
        };
        let (model, data) =
            (model.map_err(Error::msg)?, samples::load(&self.data, self.foresight, |sample| sample.packed())?);
        let Self { epochs, rate, weight_decay, result_weight, foresight, seed, .. } = self;
        let positions = data.training.len();
        let mut trainer =
            Trainer::new(model, Settings { epochs, rate, weight_decay, result_weight, foresight, seed, positions });
        let checkpoint = files::with_suffix(&self.out, ".checkpoint");
        if checkpoint.exists() {
            trainer.restore(&fs::read(&checkpoint)?).with_context(|| checkpoint.display().to_string())?;
        }

        let mut meter = Meter::new("epochs", trainer.epochs_done.into(), epochs.into());
        while trainer.epochs_done < epochs {
            pool.check_interrupt()?;
            let loss = trainer.epoch(&data.training, pool.jobs);
            files::replace_with(&checkpoint, trainer.checkpoint())?;
            meter.advance(1, || format!("loss {loss:.6}, held out {:.6}", trainer.loss(&data.held_out)));
        }
        files::replace_with(&self.out, trainer.model.to_file())?;
        fs::remove_file(&checkpoint)?;
        Ok(learned(&self.out, positions, trainer.loss(&data.held_out)))
    }
}

/// Fit the handcrafted evaluation, and write its weights as Rust source.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab fit round1.games --out src/eval/handcrafted/weights.rs")]
pub struct Fit {
    /// Files from datagen.
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The source file, which is replaced.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Passes over the positions.
    #[arg(long, default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// The game result's share in the target; the rest is the search's score.
    #[arg(long, default_value_t = 0.4, value_parser = fraction)]
    result_weight: f32,
}

impl Fit {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        let mut examples = samples::load(&self.data, 0.0, |sample| Example::new(sample, self.result_weight))?;
        let (mut meter, mut held_out_loss) = (Meter::new("epochs", 0, self.epochs.into()), 0.0);
        let weights = fit::fit(&mut examples, self.epochs as usize, |loss| {
            held_out_loss = loss;
            meter.advance(1, || format!("held out {loss:.6}"));
            !pool.interrupt.is_stopped()
        });
        pool.check_interrupt()?;
        files::replace_with(&self.out, fit::as_source(&weights))?;
        Ok(learned(&self.out, examples.training.len(), held_out_loss.into()))
    }
}

fn learned(path: &std::path::Path, positions: usize, loss: f64) -> Output {
    let text = format!("Wrote {} from {positions} positions. The held-out loss is {loss:.6}.", path.display());
    Output::sentence(text, json!({"positions": positions, "held_out_loss": loss}))
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number| (0.0..=1.0).contains(number)).ok_or("it takes a number from 0 to 1")
}
