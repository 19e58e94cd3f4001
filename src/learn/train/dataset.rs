//! Files of games as a stream of shuffled examples, in memory that does not grow with them.
//!
//! One pass notes where each short block of games starts. An epoch shuffles those blocks, deals them into parts
//! that fit in memory, and shuffles each part. So every batch mixes positions from all the files.

use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, ensure};

use super::example::Example;
use super::games::Reader;
use super::labels::Labels;
use super::objective::{Objective, STRETCH_POSITIONS};
use super::samples::{self, Sample};
use crate::random::Random;
use crate::search::Control;

/// 256 MiB, from about 50,000 games.
pub const PART_EXAMPLES: usize = 1 << 22;
/// About 50 games. Their notes take 8 MiB for a billion positions.
const BLOCK_EXAMPLES: usize = 4096;
const MOST_HELD_OUT: usize = 1 << 19;

/// Games that follow one another in a file.
#[derive(Clone, Copy)]
struct Block {
    file: usize,
    offset: u64,
    first_game: u64,
    examples: usize,
}

pub struct Dataset {
    paths: Vec<PathBuf>,
    labels: Labels,
    blocks: Vec<Block>,
    part_examples: usize,
    /// How many there are to learn from.
    pub examples: usize,
    /// A random choice of the held-out games' examples, if they are many.
    pub held_out: Vec<Example>,
    held_out_seen: usize,
    /// Differs between different data.
    pub fingerprint: u64,
}

impl Dataset {
    /// Games that a file gains later are not used.
    pub fn open(paths: &[PathBuf], labels: Labels, part_examples: usize, interrupt: &Control) -> Result<Self> {
        let mut dataset = Self {
            paths: paths.into(),
            labels,
            blocks: Vec::new(),
            part_examples,
            examples: 0,
            held_out: Vec::new(),
            held_out_seen: 0,
            fingerprint: 0,
        };
        for (file, path) in paths.iter().enumerate() {
            dataset.scan(file, path, interrupt).with_context(|| path.display().to_string())?;
        }
        dataset.examples = dataset.blocks.iter().map(|block| block.examples).sum();
        ensure!(dataset.examples > 0, "there are too few games to learn from");
        Ok(dataset)
    }

    pub fn parts_per_epoch(&self) -> usize {
        self.examples.div_ceil(self.part_examples).min(self.blocks.len())
    }

    /// The examples of one part, counted from the first epoch's start, in an order that the seed decides.
    /// Each stretch stays together. The few that span two games do no harm: their errors are unrelated.
    pub fn read_part(&self, number: usize, objective: Objective, seed: u64, threads: usize) -> Result<Vec<Example>> {
        let parts = self.parts_per_epoch();
        let mut blocks = self.blocks.clone();
        Random::stream(seed, (number / parts) as u64).shuffle(&mut blocks);
        let mut blocks: Vec<Block> = blocks.into_iter().skip(number % parts).step_by(parts).collect();
        blocks.sort_by_key(|block| (block.file, block.offset));

        let mut examples = vec![Example::default(); count_examples(&blocks)];
        thread::scope(|scope| {
            let mut unread = &mut examples[..];
            let mut readers = Vec::new();
            for share in blocks.chunks(blocks.len().div_ceil(threads)) {
                let room = unread.split_off_mut(..count_examples(share)).unwrap_or_default();
                readers.push(thread::Builder::new().spawn_scoped(scope, || self.read_blocks(share, room))?);
            }
            readers.into_iter().try_for_each(|reader| reader.join().expect("reading does not panic"))
        })?;
        let mut random = Random::stream(!seed, number as u64);
        if objective.has_stretches() {
            random.shuffle(examples.as_chunks_mut::<STRETCH_POSITIONS>().0);
        } else {
            random.shuffle(&mut examples);
        }
        Ok(examples)
    }

    fn scan(&mut self, file: usize, path: &Path, interrupt: &Control) -> Result<()> {
        let mut reader = Reader::open(path)?;
        let mut block = Block { file, offset: reader.offset, first_game: 0, examples: 0 };
        let mut game_number = 0;
        while let Some(game) = reader.next_game()? {
            ensure!(!interrupt.is_stopped(), "interrupted");
            let is_held_out = samples::is_held_out(game_number);
            let labels = if is_held_out { self.labels } else { Labels::SCORES };
            samples::each_in_game(&game, labels, is_held_out, &mut |sample| {
                let essence = sample.position.key() ^ sample.white_score as u64;
                self.fingerprint = Random::new(self.fingerprint ^ essence).next();
                if is_held_out {
                    self.hold_out(sample);
                } else {
                    block.examples += 1;
                }
                Ok(())
            })?;
            game_number += 1;
            if block.examples >= BLOCK_EXAMPLES {
                self.blocks.push(block);
                block = Block { file, offset: reader.offset, first_game: game_number, examples: 0 };
            }
        }
        if block.examples > 0 {
            self.blocks.push(block);
        }
        Ok(())
    }

    /// Reservoir sampling: each held-out position is as likely as any other to stay.
    fn hold_out(&mut self, sample: &Sample) {
        let example = Example::new(sample, self.labels);
        self.held_out_seen += 1;
        if self.held_out.len() < MOST_HELD_OUT {
            self.held_out.push(example);
            return;
        }
        let place = Random::new(self.held_out_seen as u64).below(self.held_out_seen);
        if let Some(replaced) = self.held_out.get_mut(place) {
            *replaced = example;
        }
    }

    fn read_blocks(&self, blocks: &[Block], mut room: &mut [Example]) -> Result<()> {
        for blocks in blocks.chunk_by(|block, next| block.file == next.file) {
            let path = &self.paths[blocks[0].file];
            let room = room.split_off_mut(..count_examples(blocks)).unwrap_or_default();
            self.read_from_file(path, blocks, room).with_context(|| path.display().to_string())?;
        }
        Ok(())
    }

    fn read_from_file(&self, path: &Path, blocks: &[Block], room: &mut [Example]) -> Result<()> {
        const CHANGED: &str = "it was changed during the training";
        let mut reader = Reader::open(path)?;
        let mut filled = 0;
        for block in blocks {
            reader.seek(block.offset)?;
            let end = filled + block.examples;
            let mut game_number = block.first_game;
            while filled < end {
                let game = reader.next_game()?.context(CHANGED)?;
                if !samples::is_held_out(game_number) {
                    samples::each_in_game(&game, self.labels, false, &mut |sample| {
                        *room.get_mut(filled).context(CHANGED)? = Example::new(sample, self.labels);
                        filled += 1;
                        Ok(())
                    })?;
                }
                game_number += 1;
            }
        }
        Ok(())
    }
}

fn count_examples(blocks: &[Block]) -> usize {
    blocks.iter().map(|block| block.examples).sum()
}
