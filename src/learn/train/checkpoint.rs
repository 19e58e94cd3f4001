//! A trainer's state as a file, so that an interrupted training goes on where it was.
//!
//! A line of text (the magic, the version, and what is trained on what, as JSON), then in little-endian order:
//! the parts done (32 bits), the steps taken (64 bits), and as 32-bit floats the weights, both of their moments,
//! and both moments of the shared factors; then the motifs' steps, their weights and both of their moments.
//! Version 2 ends before the motifs. Version 1 also counts epochs in place of parts, and has no steps or factors.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::model::Model;
use super::objective::Objective;
use super::trainer::{BATCH, Trainer};
use crate::lab::system::console::warn;

const MAGIC: &str = "standpat-checkpoint";
const DAMAGED: &str = "the checkpoint is damaged";

pub fn save(trainer: &Trainer) -> Vec<u8> {
    let mut bytes = format!("{MAGIC} 3 {}\n", description(trainer)).into_bytes();
    bytes.extend((trainer.parts_done as u32).to_le_bytes());
    bytes.extend(trainer.adam.steps.to_le_bytes());
    let (own, shared) = (&trainer.adam, &trainer.factors.adam);
    write_floats(&mut bytes, [&trainer.model.weights, &own.means, &own.squares, &shared.means, &shared.squares]);
    bytes.extend(trainer.motif_adam.steps.to_le_bytes());
    write_floats(&mut bytes, [&trainer.model.motifs, &trainer.motif_adam.means, &trainer.motif_adam.squares]);
    bytes
}

/// Fails, and spoils the trainer, unless the checkpoint is of the same start, data and settings.
pub fn restore(trainer: &mut Trainer, checkpoint: &[u8]) -> Result<()> {
    let line_end = checkpoint.iter().position(|&byte| byte == b'\n').context(DAMAGED)?;
    let line = String::from_utf8_lossy(&checkpoint[..line_end]);
    let [MAGIC, version, stored] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { bail!(DAMAGED) };
    ensure!(["1", "2", "3"].contains(&version), "the checkpoint has format version {version}; this build reads 1 to 3");
    check_description(trainer, &parse_description(stored.as_bytes()).context(DAMAGED)?)?;

    let (done, rest) = checkpoint[line_end + 1..].split_first_chunk().context(DAMAGED)?;
    let done = u32::from_le_bytes(*done) as usize;
    if version == "1" {
        return restore_version_1(trainer, done, rest);
    }
    let (steps, floats) = rest.split_first_chunk().context(DAMAGED)?;
    ensure!(done <= trainer.parts(), DAMAGED);
    trainer.parts_done = done;
    let (own, shared) = (&mut trainer.adam, &mut trainer.factors.adam);
    own.steps = u64::from_le_bytes(*steps);
    shared.steps = own.steps;
    let runs = [&mut trainer.model.weights, &mut own.means, &mut own.squares, &mut shared.means, &mut shared.squares];
    let mut rest = read_floats(floats, runs).context(DAMAGED)?;
    if version == "3" {
        rest = restore_motifs(trainer, rest).context(DAMAGED)?;
    }
    ensure!(rest.is_empty(), DAMAGED);
    Ok(())
}

fn restore_motifs<'a>(trainer: &mut Trainer, bytes: &'a [u8]) -> Option<&'a [u8]> {
    let (steps, floats) = bytes.split_first_chunk()?;
    let adam = &mut trainer.motif_adam;
    adam.steps = u64::from_le_bytes(*steps);
    read_floats(floats, [&mut trainer.model.motifs, &mut adam.means, &mut adam.squares])
}

/// The settings, and the hash of the `start`, that a checkpoint has recorded.
pub fn begun_with(checkpoint: &[u8]) -> Option<Map<String, Value>> {
    let line = checkpoint.split(|&byte| byte == b'\n').next()?;
    parse_description(line.splitn(3, |&byte| byte == b' ').nth(2)?)
}

/// A checkpoint that says nothing of endings labelled them as it did the rest. One that names no objective had the squared error.
fn parse_description(stored: &[u8]) -> Option<Map<String, Value>> {
    let mut description: Map<String, Value> = serde_json::from_slice(stored).ok()?;
    for (ending_key, key) in [("ending_lambda", "foresight"), ("ending_result_weight", "result_weight")] {
        if let Some(value) = description.get(key).cloned() {
            description.entry(ending_key).or_insert(value);
        }
    }
    for (key, value) in json!(Objective::SQUARED_ERROR).as_object()? {
        description.entry(key).or_insert(value.clone());
    }
    Some(description)
}

pub fn start_hash(start: &Model) -> String {
    format!("{:x}", Sha256::digest(start.to_file()))
}

fn description(trainer: &Trainer) -> Value {
    let mut description = json!({
        "start": start_hash(&trainer.start),
        "positions": trainer.data.examples,
        "data": format!("{:016x}", trainer.data.fingerprint),
    });
    for (key, value) in json!(trainer.settings).as_object().into_iter().flatten() {
        description[key] = value.clone();
    }
    description
}

/// Compares what the checkpoint has recorded, which in older versions is less.
fn check_description(trainer: &Trainer, stored: &Map<String, Value>) -> Result<()> {
    let current = description(trainer);
    let changed = stored.iter().filter(|&(key, was)| *was != current[key]);
    // The data's hash is of the held-out targets too, so a setting may be what has changed it.
    let Some((key, was)) = changed.min_by_key(|(key, _)| *key == "data") else { return Ok(()) };
    let setting = if key == "foresight" { "lambda" } else { key };
    match setting {
        "start" => bail!("the checkpoint began from another network"),
        "positions" | "data" => bail!("the checkpoint is from other games"),
        _ => bail!("the checkpoint is from other settings: {setting} was {was}, and is now {}", current[key]),
    }
}

fn restore_version_1(trainer: &mut Trainer, epochs_done: usize, floats: &[u8]) -> Result<()> {
    ensure!(epochs_done <= trainer.settings.epochs as usize, DAMAGED);
    let runs = [&mut trainer.model.weights, &mut trainer.adam.means, &mut trainer.adam.squares];
    let is_whole = read_floats(floats, runs).is_some_and(<[u8]>::is_empty);
    ensure!(is_whole, "the checkpoint is damaged, or of a network of another width");
    warn(
        "this checkpoint does not record the network that it began from, so the training goes on from its own weights",
    );
    trainer.parts_done = epochs_done * trainer.data.parts_per_epoch();
    trainer.adam.steps = (epochs_done * trainer.data.examples.div_ceil(BATCH)) as u64;
    Ok(())
}

fn write_floats<const N: usize>(bytes: &mut Vec<u8>, runs: [&Vec<f32>; N]) {
    bytes.extend(runs.into_iter().flatten().flat_map(|value| value.to_le_bytes()));
}

/// Fills the runs, and returns the bytes that are left. `None` if there are too few, or a number is not finite.
fn read_floats<'a, const N: usize>(mut bytes: &'a [u8], runs: [&mut Vec<f32>; N]) -> Option<&'a [u8]> {
    for value in runs.into_iter().flatten() {
        let (word, rest) = bytes.split_first_chunk()?;
        *value = Some(f32::from_le_bytes(*word)).filter(|value| value.is_finite())?;
        bytes = rest;
    }
    Some(bytes)
}
