//! Training on the card, from stretches that are drawn at random.
#![allow(unsafe_code)]

use std::sync::Arc;

use anyhow::{Context, Result};
use cudarc::driver::{CudaModule, DeviceRepr, PushKernelArg};

use super::card::{Card, LANES};
use super::examples::Examples;
use crate::eval::network::format::WIDTH_STEP;
use crate::lab::system::console::Meter;
use crate::lab::system::pool::Pool;
use crate::learn::train::adam;
use crate::learn::train::model::{MOST_WEIGHT, Model};
use crate::learn::train::objective::{Objective, STRETCH_POSITIONS};
use crate::learn::train::trainer::ROUNDING_PROGRESS;
use crate::random::Random;

const WARPS_PER_PROCESSOR: usize = 32;
/// The stretches of so many are drawn and sent together.
const BATCHES_PER_PART: usize = 64;

/// One training.
#[derive(Clone, Copy)]
pub struct Lesson {
    /// Counting each as often as it is drawn.
    pub examples: u64,
    pub rate: f32,
    pub motif_rate: f32,
    pub weight_decay: f32,
    pub objective: Objective,
    pub seed: u64,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Step {
    rate: f32,
    motif_rate: f32,
    weight_decay: f32,
    correction: f32,
    rounds_outputs: u32,
}

// SAFETY: it is plain numbers, laid out as in kernels/train.cu.
unsafe impl DeviceRepr for Step {}
// SAFETY: as above.
unsafe impl DeviceRepr for Objective {}

impl Lesson {
    fn step(&self, batch: usize, batches: usize) -> Step {
        let progress = batch as f32 / batches as f32;
        let rate = self.rate * adam::schedule(progress);
        Step {
            rate,
            motif_rate: rate * self.motif_rate,
            weight_decay: self.weight_decay,
            correction: adam::correction(batch as u64 + 1),
            rounds_outputs: (progress >= ROUNDING_PROGRESS).into(),
        }
    }
}

pub fn train(card: &Card, model: &mut Model, examples: &Examples, lesson: Lesson, pool: &Pool) -> Result<()> {
    let module = compile(card, model.width)?;
    let (add_gradient, take_step) = (module.load_function("add_gradient")?, module.load_function("take_step")?);
    let Card { stream, processors, .. } = card;
    let mut weights = stream.clone_htod(&[&model.weights[..], &model.motifs].concat())?;
    let zeros = || stream.alloc_zeros::<f32>(model.weights.len() + model.motifs.len());
    let (mut gradient, mut means, mut squares) = (zeros()?, zeros()?, zeros()?);

    let stretches = processors * WARPS_PER_PROCESSOR;
    let parts = (lesson.examples as usize).div_ceil(BATCHES_PER_PART * stretches * STRETCH_POSITIONS);
    let mut random = Random::new(lesson.seed);
    let mut meter = Meter::new("parts", 0, parts as u64);
    for part in 0..parts {
        pool.check_interrupt()?;
        let firsts = stream.clone_htod(&examples.draw_stretches(BATCHES_PER_PART * stretches, &mut random)?)?;
        for (batch, firsts) in (part * BATCHES_PER_PART..).zip(firsts.as_view().chunks_exact(stretches)) {
            let mut call = stream.launch_builder(&add_gradient);
            call.arg(&weights).arg(&examples.ring).arg(&firsts).arg(&lesson.objective).arg(&mut gradient);
            // SAFETY: the weights have the kernel's width, and each warp has a stretch within the examples.
            unsafe { call.launch(card.grid(stretches * LANES)) }?;
            let step = lesson.step(batch, parts * BATCHES_PER_PART);
            let grid = card.grid(weights.len());
            let mut call = stream.launch_builder(&take_step);
            // SAFETY: all four have the length of the kernel's model.
            unsafe {
                call.arg(&mut weights).arg(&mut gradient).arg(&mut means).arg(&mut squares).arg(&step).launch(grid)
            }?;
        }
        meter.advance(1, String::new);
    }
    let mut learned = stream.clone_dtoh(&weights).context("training on the card")?;
    model.motifs = learned.split_off(model.weights.len());
    model.weights = learned;
    Ok(())
}

pub fn compile(card: &Card, width: usize) -> Result<Arc<CudaModule>> {
    let float = |value: f32| format!("{value:e}f");
    let constants = [
        ("MOTIF_UNITS", WIDTH_STEP.to_string()),
        ("STRETCH_POSITIONS", STRETCH_POSITIONS.to_string()),
        ("MEAN_DECAY", float(adam::MEAN_DECAY)),
        ("SQUARE_DECAY", float(adam::SQUARE_DECAY)),
        ("EPSILON", float(adam::EPSILON)),
        ("MOST_WEIGHT", float(MOST_WEIGHT)),
    ];
    card.compile(width, &constants, &[include_str!("kernels/train.cu")])
}
