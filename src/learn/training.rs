//! From files of games to a network's file, with progress and a checkpoint; and to the handcrafted weights.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};

use crate::eval::network::format;
use crate::lab::system::console::{Meter, warn};
use crate::lab::system::files;
use crate::lab::system::pool::Pool;
use crate::learn::train::checkpoint;
use crate::learn::train::dataset::{Dataset, PART_EXAMPLES};
use crate::learn::train::fit::{self, Examples};
use crate::learn::train::model::Model;
use crate::learn::train::trainer::{Settings, Trainer};
use crate::random::Random;

/// What a training or a fit has to show.
pub struct Learned {
    /// Those that were learned from.
    pub positions: usize,
    pub held_out_loss: Option<f64>,
}

pub fn loss_text(loss: Option<f64>) -> String {
    loss.map_or("unknown".into(), |loss| format!("{loss:.6}"))
}

/// What to do with a checkpoint of another start, other games or other settings.
#[derive(Clone, Copy, PartialEq)]
pub enum Mismatch {
    Refuse,
    StartAfresh,
}

pub struct Training<'a> {
    pub start: Model,
    pub data: &'a [PathBuf],
    pub settings: Settings,
    pub out: &'a Path,
    pub mismatch: Mismatch,
}

pub fn read_model(path: &Path) -> Result<Model> {
    format::read(path).and_then(|(file, _)| Model::from_file(&file)).map_err(Error::msg)
}

/// The parent, widened if `width` is more than it has; or else random weights.
pub fn starting_model(parent: Option<Model>, width: usize, seed: u64) -> Result<Model> {
    let random = &mut Random::new(seed);
    format::check_width(width).map_err(Error::msg)?;
    match parent {
        Some(parent) => parent.widened(width, random).map_err(Error::msg),
        None => Ok(Model::random(width, random)),
    }
}

pub fn checkpoint_of(network: &Path) -> PathBuf {
    files::with_suffix(network, ".checkpoint")
}

impl Training<'_> {
    /// The checkpoint lies beside `out` until that is written.
    pub fn run(self, pool: &Pool) -> Result<Learned> {
        let checkpoint_path = checkpoint_of(self.out);
        let data = Dataset::open(self.data, self.settings.labels, PART_EXAMPLES, &pool.interrupt)?;
        let mut trainer = self.trainer(&data, &checkpoint_path)?;

        let unit = if data.parts_per_epoch() == 1 { "epochs" } else { "parts of epochs" };
        let mut meter = Meter::new(unit, trainer.parts_done as u64, trainer.parts() as u64);
        while trainer.parts_done < trainer.parts() {
            let loss = trainer.train_part(pool.jobs, &pool.interrupt)?;
            files::replace_with(&checkpoint_path, checkpoint::save(&trainer))?;
            meter.advance(1, || format!("loss {loss:.6}, held out {}", loss_text(trainer.held_out_loss())));
        }
        let file = trainer.model.to_file();
        files::replace_with(self.out, &file)?;
        fs::remove_file(&checkpoint_path)?;
        // The loss to report is the file's: rounding can undo all of a short training.
        trainer.model = Model::from_file(&file).map_err(Error::msg)?;
        Ok(Learned { positions: data.examples, held_out_loss: trainer.held_out_loss() })
    }

    fn trainer<'a>(&self, data: &'a Dataset, checkpoint_path: &Path) -> Result<Trainer<'a>> {
        let fresh = || Trainer::new(self.start.clone(), data, self.settings);
        let mut trainer = fresh();
        if !checkpoint_path.exists() {
            return Ok(trainer);
        }
        let name = checkpoint_path.display();
        let bytes = fs::read(checkpoint_path).with_context(|| format!("reading {name}"))?;
        match (checkpoint::restore(&mut trainer, &bytes), self.mismatch) {
            (Ok(()), _) => Ok(trainer),
            (Err(cause), Mismatch::Refuse) => anyhow::bail!("{name}: {cause}; delete it to start afresh"),
            (Err(cause), Mismatch::StartAfresh) => {
                warn(&format!("{name}: {cause}, so the training starts afresh"));
                Ok(fresh())
            }
        }
    }
}

/// Writes the handcrafted evaluation's weights as Rust source.
pub fn fit_handcrafted(data: &[PathBuf], epochs: u32, result_weight: f32, out: &Path, pool: &Pool) -> Result<Learned> {
    let mut examples = Examples::load(data, result_weight)?;
    let mut meter = Meter::new("epochs", 0, epochs.into());
    let mut held_out_loss = None;
    let weights = fit::fit(&mut examples, epochs as usize, |loss| {
        held_out_loss = loss;
        meter.advance(1, || format!("held out {}", loss_text(loss)));
        !pool.interrupt.is_stopped()
    });
    pool.check_interrupt()?;
    files::replace_with(out, fit::as_source(&weights))?;
    Ok(Learned { positions: examples.training_count(), held_out_loss })
}
