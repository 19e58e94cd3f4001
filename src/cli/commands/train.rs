//! `train` and `fit`: evaluations from self-play games.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use super::Lab;
use crate::lab::output::Output;
use crate::lab::system::files;
use crate::learn::inputs::Inputs;
use crate::learn::origin::write_record_beside;
use crate::learn::train::labels::Labels;
use crate::learn::train::objective::Objective;
use crate::learn::train::trainer::Settings;
use crate::learn::training::{Learned, Mismatch, Training, fit_handcrafted, loss_text, starting_model};
use crate::learn::usual::{Usual, usual};

/// Train a network. Run it again to continue from its checkpoint.
///
/// A setting that is not given is the checkpoint's, or else as in a round of `learn`. The defaults below shrink for a
/// --from whose record shows far more games than these.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab train round1.games round2.games --epochs 20 --out new.net")]
pub struct Train {
    /// Files from datagen, runs' folders, or OpenBench's PGN (.pgn, .pgn.bz2, .pgn.tar).
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The new network. Its checkpoint is kept beside it until it is done, and then its record, as NAME.json.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Hidden units for each side, a multiple of 32; it widens --from [default: that of --from, or 128 to 512, by the positions].
    #[arg(long)]
    width: Option<usize>,
    /// Start from this network, not from random weights.
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Passes over the positions [default: 12; with --from, 3 to 40, by the positions].
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: Option<u32>,
    /// The highest learning rate [default: 0.004; with --from, 0.001].
    #[arg(long, value_parser = up_to::<1>)]
    rate: Option<f32>,
    /// AdamW's pull toward zero [default: 0.15].
    #[arg(long, value_parser = up_to::<1>)]
    weight_decay: Option<f32>,
    /// The game result's share in the target; the rest is the search's score [default: 0.03].
    #[arg(long, value_parser = up_to::<1>)]
    result_weight: Option<f32>,
    /// TD's lambda: the share of the next move's score in each score, and so on to the game's end [default: 0.6].
    #[arg(long, value_parser = up_to::<1>)]
    lambda: Option<f32>,
    /// The result's share with up to 12 pieces; from 22 down it turns into this [default: --result-weight if given, or 0.03].
    #[arg(long, value_parser = up_to::<1>)]
    ending_result_weight: Option<f32>,
    /// The same for lambda [default: --lambda if given, or 0.6].
    #[arg(long, value_parser = up_to::<1>)]
    ending_lambda: Option<f32>,
    /// Errors are raised to this power, from 2 to 4 [default: 2; 2.5 with a --from of 200 million positions].
    #[arg(long, value_parser = between::<2, 4>)]
    error_power: Option<f32>,
    /// The share of the mean error of four positions in a row; the rest is each one's own [default: 0; 0.8 with such a --from].
    #[arg(long, value_parser = up_to::<1>)]
    stretch_weight: Option<f32>,
    /// The rate of the factors that inputs share (by piece, rank, file and square), as a multiple of --rate [default: 0.5].
    #[arg(long, value_parser = up_to::<1>)]
    sharing: Option<f32>,
    /// The motifs' rate, as a multiple of --rate. With 0, a network that has no motifs gets none [default: 3].
    #[arg(long, value_parser = up_to::<100>)]
    motif_rate: Option<f32>,
    /// Decides the first weights and the order of the positions [default: 1].
    #[arg(long)]
    seed: Option<u64>,
}

impl Train {
    pub fn run(self, Lab { pool, .. }: &Lab) -> Result<Output> {
        files::refuse_existing(&self.out)?;
        let inputs = Inputs::open(&self.data, pool)?;
        let Usual { parent, settings, width, record } =
            usual(self.from.as_deref(), self.width, inputs.positions, &self.out)?;
        let settings = self.settings_over(settings);
        let training = Training {
            start: starting_model(parent, width, settings.seed)?,
            data: &inputs.paths,
            settings,
            out: &self.out,
            mismatch: Mismatch::Refuse,
        };
        let learned = training.run(pool)?;
        write_record_beside(&self.out, record)?;
        Ok(report(&self.out, learned))
    }

    fn settings_over(&self, usual: Settings) -> Settings {
        Settings {
            epochs: self.epochs.unwrap_or(usual.epochs),
            rate: self.rate.unwrap_or(usual.rate),
            weight_decay: self.weight_decay.unwrap_or(usual.weight_decay),
            labels: self.labels_over(usual.labels),
            objective: Objective {
                error_power: self.error_power.unwrap_or(usual.objective.error_power),
                stretch_weight: self.stretch_weight.unwrap_or(usual.objective.stretch_weight),
            },
            sharing: self.sharing.unwrap_or(usual.sharing),
            motif_rate: self.motif_rate.unwrap_or(usual.motif_rate),
            seed: self.seed.unwrap_or(usual.seed),
        }
    }

    fn labels_over(&self, usual: Labels) -> Labels {
        Labels {
            lambda: self.lambda.unwrap_or(usual.lambda),
            ending_lambda: self.ending_lambda.or(self.lambda).unwrap_or(usual.ending_lambda),
            result_weight: self.result_weight.unwrap_or(usual.result_weight),
            ending_result_weight: self
                .ending_result_weight
                .or(self.result_weight)
                .unwrap_or(usual.ending_result_weight),
        }
    }
}

/// Fit the handcrafted evaluation, and write its weights as Rust source.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab fit round1.games --out src/eval/handcrafted/weights.rs")]
pub struct Fit {
    /// Files from datagen, runs' folders, or OpenBench's PGN (.pgn, .pgn.bz2, .pgn.tar).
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
    pub fn run(self, Lab { pool, .. }: &Lab) -> Result<Output> {
        let inputs = Inputs::open(&self.data, pool)?;
        let learned = fit_handcrafted(&inputs.paths, self.epochs, self.result_weight, &self.out, pool)?;
        Ok(report(&self.out, learned))
    }
}

fn report(path: &Path, learned: Learned) -> Output {
    let Learned { positions, held_out_loss } = learned;
    let loss = loss_text(held_out_loss);
    let text = format!("Wrote {} from {positions} positions. The held-out loss is {loss}.", path.display());
    Output::sentence(text, json!({"positions": positions, "held_out_loss": held_out_loss}))
}

pub(super) fn up_to<const MOST: u8>(text: &str) -> Result<f32, String> {
    between::<0, MOST>(text)
}

fn between<const LEAST: u8, const MOST: u8>(text: &str) -> Result<f32, String> {
    let number = text.parse().ok().filter(|number| (f32::from(LEAST)..=f32::from(MOST)).contains(number));
    number.ok_or_else(|| format!("it takes a number from {LEAST} to {MOST}"))
}
