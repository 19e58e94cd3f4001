//! The examples that are learned from, in the card's memory. Once that is full, the oldest give way.
#![allow(unsafe_code)]

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cudarc::driver::{CudaSlice, DeviceRepr, ValidAsZeroBits};

use super::card::Card;
use crate::lab::system::pool::Pool;
use crate::learn::train::example::Example;
use crate::learn::train::games::{PlayedGame, Reader};
use crate::learn::train::labels::Labels;
use crate::learn::train::objective::STRETCH_POSITIONS;
use crate::learn::train::samples;
use crate::random::Random;

/// Of the memory that is free.
const MEMORY_PERCENT: usize = 85;
const GAMES_PER_TASK: usize = 1000;
const MOST_HELD_OUT: usize = 1 << 18;
/// A stretch is drawn at this power of an even share of the way from the oldest to the newest. Later games are by better networks.
const RECENCY_POWER: f64 = 0.7;

// SAFETY: it is laid out as in kernels/train.cu, and zeros are an empty board.
unsafe impl DeviceRepr for Example {}
// SAFETY: as above.
unsafe impl ValidAsZeroBits for Example {}

pub struct Examples<'a> {
    card: &'a Card,
    labels: Labels,
    pub ring: CudaSlice<Example>,
    added: usize,
    /// From the latest games.
    pub held_out: Vec<Example>,
}

impl<'a> Examples<'a> {
    pub fn new(card: &'a Card, labels: Labels) -> Result<Self> {
        let room = card.free_bytes()? / 100 * MEMORY_PERCENT / size_of::<Example>();
        Ok(Self { card, labels, ring: card.stream.alloc_zeros(room)?, added: 0, held_out: Vec::new() })
    }

    pub fn add_files(&mut self, paths: &[PathBuf], pool: &Pool) -> Result<()> {
        for paths in paths.chunks(pool.jobs) {
            for games in pool.map(paths, |path, _| read_games(path).with_context(|| path.display().to_string()))? {
                self.add(&games, pool)?;
            }
        }
        Ok(())
    }

    /// All the games of one file.
    pub fn add(&mut self, games: &[PlayedGame], pool: &Pool) -> Result<()> {
        let labels = self.labels;
        let tasks = (0..).step_by(GAMES_PER_TASK).zip(games.chunks(GAMES_PER_TASK));
        pool.run(
            tasks,
            |(): &mut (), (first_number, games), _| examples_of(games, first_number, labels),
            |[learned, held_out]| {
                self.held_out.extend(held_out);
                self.append(&learned).map(ControlFlow::Continue)
            },
        )?;
        self.held_out.drain(..self.held_out.len().saturating_sub(MOST_HELD_OUT));
        pool.check_interrupt()
    }

    /// Where each of so many random stretches starts.
    pub fn draw_stretches(&self, count: usize, random: &mut Random) -> Result<Vec<u64>> {
        let kept = self.added.min(self.ring.len());
        ensure!(kept > STRETCH_POSITIONS, "there are too few games to learn from");
        let draw = |_| {
            let nth = self.added - kept + (random.unit().powf(RECENCY_POWER) * kept as f64) as usize;
            (nth % self.ring.len()).min(kept - STRETCH_POSITIONS) as u64
        };
        Ok((0..count).map(draw).collect())
    }

    fn append(&mut self, mut examples: &[Example]) -> Result<()> {
        while !examples.is_empty() {
            let place = self.added % self.ring.len();
            let (fitting, rest) = examples.split_at(examples.len().min(self.ring.len() - place));
            self.card.stream.memcpy_htod(fitting, &mut self.ring.slice_mut(place..place + fitting.len()))?;
            self.added += fitting.len();
            examples = rest;
        }
        Ok(())
    }
}

fn read_games(path: &Path) -> Result<Vec<PlayedGame>> {
    let mut reader = Reader::open(path)?;
    std::iter::from_fn(|| reader.next_game().transpose()).collect()
}

/// Those to learn from, and those that are held out.
fn examples_of(games: &[PlayedGame], first_number: u64, labels: Labels) -> Result<[Vec<Example>; 2]> {
    let mut examples = [Vec::new(), Vec::new()];
    for (number, game) in (first_number..).zip(games) {
        samples::each_in_game(game, labels, samples::is_held_out(number), &mut |sample| {
            examples[usize::from(sample.is_held_out)].push(Example::new(sample, labels));
            Ok(())
        })?;
    }
    Ok(examples)
}
