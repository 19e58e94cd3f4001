//! Training a network an epoch at a time, on several threads, with checkpoints.

use std::thread;

use anyhow::{Result, ensure};
use bulletformat::ChessBoard;
use serde::Serialize;

use super::adam::{Adam, schedule};
use super::model::{Hidden, Model};
use crate::platform::cpu;
use crate::random::Random;

const BATCH: usize = 8192;
const CHECKPOINT_MAGIC: &str = "standpat-checkpoint 1";

#[derive(Clone, Debug, Serialize)]
pub struct Settings {
    pub epochs: u32,
    pub rate: f32,
    pub weight_decay: f32,
    pub result_weight: f32,
    pub foresight: f32,
    pub seed: u64,
    pub positions: usize,
}

pub struct Trainer {
    pub model: Model,
    pub epochs_done: u32,
    settings: Settings,
    adam: Adam,
}

impl Trainer {
    pub fn new(model: Model, settings: Settings) -> Self {
        Self { adam: Adam::new(model.weights.len()), model, epochs_done: 0, settings }
    }

    /// One pass over the positions, in an order that the seed and the epoch decide. Returns the mean loss.
    pub fn epoch(&mut self, positions: &[ChessBoard], threads: usize) -> f64 {
        let Settings { epochs, rate, weight_decay, seed, .. } = self.settings;
        let mut order: Vec<u32> = (0..positions.len() as u32).collect();
        Random::stream(seed, self.epochs_done.into()).shuffle(&mut order);
        let mut gradients = vec![vec![0.0; self.model.weights.len()]; threads];
        let (batches, mut loss) = (order.len().div_ceil(BATCH), 0.0);
        for (number, batch) in order.chunks(BATCH).enumerate() {
            loss += self.gather(positions, batch, &mut gradients);
            let progress = (self.epochs_done as f32 + number as f32 / batches as f32) / epochs as f32;
            let (total, others) = gradients.split_at_mut(1);
            cpu::accelerated(
                #[inline(always)]
                || {
                    for other in others {
                        total[0].iter_mut().zip(other).for_each(|(sum, part)| *sum += std::mem::take(part));
                    }
                    self.adam.step(&mut self.model.weights, &mut total[0], rate * schedule(progress), weight_decay);
                    self.model.clip();
                },
            );
        }
        self.epochs_done += 1;
        loss / positions.len() as f64
    }

    /// Shares a batch among the gradients, a thread for each. Returns the summed loss.
    fn gather(&self, positions: &[ChessBoard], batch: &[u32], gradients: &mut [Vec<f32>]) -> f64 {
        let learn = |(share, gradient): (&[u32], &mut Vec<f32>)| {
            // Fetched in one tight loop, so that the cache misses overlap.
            let boards: Vec<ChessBoard> = share.iter().map(|&index| positions[index as usize]).collect();
            cpu::accelerated(
                #[inline(always)]
                || {
                    let (mut hidden, mut loss) = (Hidden::default(), 0.0);
                    for board in &boards {
                        loss += f64::from(self.model.learn(board, self.settings.result_weight, &mut hidden, gradient));
                    }
                    loss
                },
            )
        };
        let mut shares = batch.chunks(batch.len().div_ceil(gradients.len())).zip(gradients);
        let own = shares.next();
        thread::scope(|scope| {
            let helpers: Vec<_> = shares.map(|share| scope.spawn(move || learn(share))).collect();
            own.map_or(0.0, learn) + helpers.into_iter().flat_map(|helper| helper.join()).sum::<f64>()
        })
    }

    pub fn loss(&self, positions: &[ChessBoard]) -> f64 {
        let mut hidden = Hidden::default();
        let losses = positions.iter().map(|board| self.model.loss(board, self.settings.result_weight, &mut hidden));
        losses.map(f64::from).sum::<f64>() / positions.len() as f64
    }

    /// A line of settings, the epochs done, and then the weights and both moments.
    pub fn checkpoint(&self) -> Vec<u8> {
        let mut bytes = [self.checkpoint_header().as_bytes(), &self.epochs_done.to_le_bytes()].concat();
        let values = self.model.weights.iter().chain(&self.adam.means).chain(&self.adam.squares);
        bytes.extend(values.flat_map(|value| value.to_le_bytes()));
        bytes
    }

    pub fn restore(&mut self, checkpoint: &[u8]) -> Result<()> {
        let words = checkpoint.strip_prefix(self.checkpoint_header().as_bytes()).unwrap_or_default().as_chunks().0;
        ensure!(
            words.len() == 1 + 3 * self.model.weights.len(),
            "the checkpoint is damaged, or from other data or settings; delete it to start afresh"
        );
        self.epochs_done = u32::from_le_bytes(words[0]);
        let values = self.model.weights.iter_mut().chain(&mut self.adam.means).chain(&mut self.adam.squares);
        values.zip(&words[1..]).for_each(|(value, &word)| *value = f32::from_le_bytes(word));
        Ok(())
    }

    fn checkpoint_header(&self) -> String {
        format!("{CHECKPOINT_MAGIC} {}\n", serde_json::json!(self.settings))
    }
}
