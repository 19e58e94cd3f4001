//! Files of games as a stream of shuffled examples, in memory that does not grow with them.
//!
//! One pass notes where each short run of games starts. An epoch shuffles those runs, deals them into parts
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
const RUN_EXAMPLES: usize = 4096;
const MOST_HELD_OUT: usize = 1 << 19;

/// Games that follow one another in a file.
#[derive(Clone, Copy)]
struct Run {
    file: usize,
    offset: u64,
    first_game: u64,
    examples: usize,
}

pub struct Dataset {
    paths: Vec<PathBuf>,
    labels: Labels,
    runs: Vec<Run>,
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
            runs: Vec::new(),
            part_examples,
            examples: 0,
            held_out: Vec::new(),
            held_out_seen: 0,
            fingerprint: 0,
        };
        for (file, path) in paths.iter().enumerate() {
            dataset.scan(file, path, interrupt).with_context(|| path.display().to_string())?;
        }
        dataset.examples = dataset.runs.iter().map(|run| run.examples).sum();
        ensure!(dataset.examples > 0, "there are too few games to learn from");
        Ok(dataset)
    }

    pub fn parts_per_epoch(&self) -> usize {
        self.examples.div_ceil(self.part_examples).min(self.runs.len())
    }

    /// The examples of one part, counted from the first epoch's start, in an order that the seed decides.
    /// Each stretch stays together. The few that span two games do no harm: their errors are unrelated.
    pub fn read_part(&self, number: usize, objective: Objective, seed: u64, threads: usize) -> Result<Vec<Example>> {
        let parts = self.parts_per_epoch();
        let mut runs = self.runs.clone();
        Random::stream(seed, (number / parts) as u64).shuffle(&mut runs);
        let mut runs: Vec<Run> = runs.into_iter().skip(number % parts).step_by(parts).collect();
        runs.sort_by_key(|run| (run.file, run.offset));

        let mut examples = vec![Example::default(); count_examples(&runs)];
        thread::scope(|scope| {
            let mut unread = &mut examples[..];
            let mut readers = Vec::new();
            for share in runs.chunks(runs.len().div_ceil(threads)) {
                let room = unread.split_off_mut(..count_examples(share)).unwrap_or_default();
                readers.push(thread::Builder::new().spawn_scoped(scope, || self.read_runs(share, room))?);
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
        let mut run = Run { file, offset: reader.offset, first_game: 0, examples: 0 };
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
                    run.examples += 1;
                }
                Ok(())
            })?;
            game_number += 1;
            if run.examples >= RUN_EXAMPLES {
                self.runs.push(run);
                run = Run { file, offset: reader.offset, first_game: game_number, examples: 0 };
            }
        }
        if run.examples > 0 {
            self.runs.push(run);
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

    fn read_runs(&self, runs: &[Run], mut room: &mut [Example]) -> Result<()> {
        for runs in runs.chunk_by(|run, next| run.file == next.file) {
            let path = &self.paths[runs[0].file];
            let room = room.split_off_mut(..count_examples(runs)).unwrap_or_default();
            self.read_from_file(path, runs, room).with_context(|| path.display().to_string())?;
        }
        Ok(())
    }

    fn read_from_file(&self, path: &Path, runs: &[Run], room: &mut [Example]) -> Result<()> {
        const CHANGED: &str = "it was changed during the training";
        let mut reader = Reader::open(path)?;
        let mut filled = 0;
        for run in runs {
            reader.seek(run.offset)?;
            let end = filled + run.examples;
            let mut game_number = run.first_game;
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

fn count_examples(runs: &[Run]) -> usize {
    runs.iter().map(|run| run.examples).sum()
}
