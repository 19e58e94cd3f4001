//! Training a network on several threads, one part of the data at a time.

use std::thread;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::adam::{Adam, schedule};
use super::dataset::Dataset;
use super::example::Example;
use super::factors::Factors;
use super::gradient::Tiled;
use super::labels::Labels;
use super::model::Model;
use super::objective::{Objective, STRETCH_POSITIONS};
use crate::platform::cpu;
use crate::search::Control;

pub const BATCH: usize = 8192;
/// The file's output weights are coarse. From this progress on they are kept rounded, and the others make up for it.
pub const ROUNDING_PROGRESS: f32 = 0.6;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub epochs: u32,
    /// The highest learning rate.
    pub rate: f32,
    pub weight_decay: f32,
    #[serde(flatten)]
    pub labels: Labels,
    #[serde(flatten)]
    pub objective: Objective,
    /// The shared factors' rate, as a multiple of `rate`.
    pub sharing: f32,
    /// The motifs' rate, as a multiple of `rate`.
    pub motif_rate: f32,
    pub seed: u64,
}

pub struct Trainer<'a> {
    pub model: Model,
    pub parts_done: usize,
    pub(super) data: &'a Dataset,
    pub(super) settings: Settings,
    pub(super) start: Model,
    pub(super) adam: Adam,
    pub(super) motif_adam: Adam,
    pub(super) factors: Factors,
}

impl<'a> Trainer<'a> {
    pub fn new(start: Model, data: &'a Dataset, settings: Settings) -> Self {
        Self {
            model: start.clone(),
            parts_done: 0,
            data,
            settings,
            adam: Adam::new(start.weights.len()),
            motif_adam: Adam::new(start.motifs.len()),
            factors: Factors::new(start.width),
            start,
        }
    }

    /// In all epochs together.
    pub fn parts(&self) -> usize {
        self.settings.epochs as usize * self.data.parts_per_epoch()
    }

    /// Learns from the next part of the data, and returns its mean squared error. After an error the trainer is spoiled.
    pub fn train_part(&mut self, threads: usize, interrupt: &Control) -> Result<f64> {
        let Settings { objective, seed, .. } = self.settings;
        let mut examples = self.data.read_part(self.parts_done, objective, seed, threads)?;
        let batches = examples.len().div_ceil(BATCH);
        let mut weights = Tiled::of(&self.model);
        let mut thread_gradients = vec![Tiled::zeroed(self.model.width); threads.min(BATCH / 256)];
        let mut gradient = Model::zeroed(self.model.width);
        let mut loss = 0.0;
        for (number, batch) in in_shares(&mut examples, batches).enumerate() {
            ensure!(!interrupt.is_stopped(), "interrupted");
            loss += learn_on_threads(&weights, batch, objective, &mut thread_gradients)?;
            let progress = (self.parts_done as f32 + number as f32 / batches as f32) / self.parts() as f32;
            cpu::accelerated(
                #[inline(always)]
                || {
                    for share in &mut thread_gradients {
                        share.drain_into(&mut gradient);
                    }
                    self.step(&mut gradient, progress);
                    weights.copy_from(&self.model);
                },
            );
        }
        self.parts_done += 1;
        Ok(loss / examples.len() as f64)
    }

    /// The mean squared error on games that are not learned from, if those have a position to learn from.
    pub fn held_out_loss(&self) -> Option<f64> {
        Tiled::of(&self.model).loss(&self.data.held_out)
    }

    #[inline(always)]
    fn step(&mut self, gradient: &mut Model, progress: f32) {
        let Settings { sharing, motif_rate, weight_decay, .. } = self.settings;
        let rate = self.settings.rate * schedule(progress);
        if sharing > 0.0 {
            self.factors.step(&mut self.model, &gradient.weights, rate * sharing);
        }
        self.adam.step(&mut self.model.weights, &mut gradient.weights, rate, weight_decay);
        self.motif_adam.step(&mut self.model.motifs, &mut gradient.motifs, rate * motif_rate, weight_decay);
        self.model.clip();
        if progress >= ROUNDING_PROGRESS {
            self.model.round_outputs();
        }
    }
}

/// At most so many, of about one size. No stretch is split.
fn in_shares(examples: &mut [Example], shares: usize) -> impl Iterator<Item = &mut [Example]> {
    examples.chunks_mut(examples.len().div_ceil(shares).next_multiple_of(STRETCH_POSITIONS))
}

/// The loops over the pieces then keep their length, which the processor can predict.
fn sort_by_pieces(examples: &mut [Example], objective: Objective) {
    if objective.has_stretches() {
        examples.as_chunks_mut::<STRETCH_POSITIONS>().0.sort_by_cached_key(|[first, ..]| first.piece_count());
    } else {
        examples.sort_by_cached_key(Example::piece_count);
    }
}

/// Shares a batch among the gradients, a thread for each. Returns the sum of the squared errors.
fn learn_on_threads(
    weights: &Tiled,
    batch: &mut [Example],
    objective: Objective,
    gradients: &mut [Tiled],
) -> Result<f64> {
    let learn = |examples: &mut [Example], gradient: &mut Tiled| {
        sort_by_pieces(examples, objective);
        weights.learn(examples, objective, gradient)
    };
    let mut shares = in_shares(batch, gradients.len()).zip(gradients);
    let own_share = shares.next();
    thread::scope(|scope| {
        let mut helpers = Vec::new();
        for (examples, gradient) in shares {
            let helper = thread::Builder::new().spawn_scoped(scope, move || learn(examples, gradient));
            helpers.push(helper.context("this machine cannot start so many jobs")?);
        }
        let mut loss = own_share.map_or(0.0, |(examples, gradient)| learn(examples, gradient));
        for helper in helpers {
            loss += helper.join().expect("learning does not panic");
        }
        Ok(loss)
    })
}
