//! `odds`: training the network that judges late moves.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::lab::output::Output;
use crate::lab::system::console::Meter;
use crate::lab::system::files;
use crate::lab::system::pool::Pool;
use crate::platform::memory;
use crate::random::Random;
use crate::train::odds::lessons::{Lesson, Observer};
use crate::train::odds::model::{BATCH, Model};
use crate::train::samples::is_held_out;

/// What a game's lessons take, on average and rounded up.
const BYTES_PER_GAME: usize = 800_000;

/// Train the network of move odds on `default`'s own searches. It takes effect at the next build.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab odds --out networks/odds.bin")]
pub struct Odds {
    /// The file of weights, which is replaced.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Games, of each of which ten positions are searched. A thousand take 800 MB.
    #[arg(long, default_value_t = 6000, value_parser = clap::value_parser!(u32).range(2..))]
    games: u32,
    /// Passes over the searches' nodes.
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// Decides the games and the first weights.
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Odds {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        let bytes = BYTES_PER_GAME.saturating_mul(self.games as usize);
        ensure!(memory::can_spare(bytes), "this machine cannot spare {} MiB; use fewer --games", bytes >> 20);
        files::check_folder(&self.out)?;
        let [mut lessons, held_out] = self.watch_searches(pool)?;
        ensure!(!lessons.is_empty() && !held_out.is_empty(), "there are too few games to learn from");
        let model = self.train(&mut lessons, pool)?;
        files::replace_with(&self.out, model.to_file())?;

        let (nodes, loss) = (lessons.len(), model.loss(&held_out));
        let text = format!("Wrote {} from {nodes} nodes. The held-out loss is {loss:.6}.", self.out.display());
        Ok(Output::sentence(text, json!({"nodes": nodes, "held_out_loss": loss})))
    }

    /// The lessons to learn from, and those that are held out.
    fn watch_searches(&self, pool: &Pool) -> Result<[Vec<Lesson>; 2]> {
        let games = u64::from(self.games);
        let mut meter = Meter::new("games", 0, games);
        let watch = |observer: &mut Option<Observer>, number, _: &_| {
            Ok(observer.get_or_insert_with(Observer::new).watch(&mut Random::stream(self.seed, number)))
        };
        let mut sets = [Vec::new(), Vec::new()];
        for (number, lessons) in (0..).zip(pool.collect(0..games, watch, || meter.advance(1, String::new))?) {
            sets[usize::from(is_held_out(number))].extend(lessons);
        }
        Ok(sets)
    }

    fn train(&self, lessons: &mut [Lesson], pool: &Pool) -> Result<Model> {
        let mut random = Random::new(self.seed);
        let mut model = Model::random(&mut random);
        let mut meter = Meter::new("epochs", 0, self.epochs.into());
        let batches = lessons.len().div_ceil(BATCH);
        for epoch in 0..self.epochs {
            random.shuffle(lessons);
            for (number, batch) in lessons.chunks(BATCH).enumerate() {
                pool.check_interrupt()?;
                model.learn(batch, (epoch as f32 + number as f32 / batches as f32) / self.epochs as f32);
            }
            meter.advance(1, String::new);
        }
        Ok(model)
    }
}
