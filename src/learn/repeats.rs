//! Games that have been seen before. One that counted twice could also be both learned from and held out.

use std::collections::HashSet;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::{NamedTempFile, TempPath};

use crate::lab::system::pool::Pool;
use crate::learn::train::games::{self, Count, PlayedGame, Reader};

pub const WRITING: &str = "writing a temporary copy";

/// A hash for each game.
#[derive(Default)]
pub struct SeenGames(HashSet<u64>);

/// What one file adds.
pub struct Sifted {
    pub new: Count,
    pub repeated: u64,
    /// The file without its repeats, if it has any.
    pub copy: Option<TempPath>,
}

impl SeenGames {
    /// Returns whether the game is new.
    pub fn insert(&mut self, game: &PlayedGame) -> bool {
        self.0.insert(hash(game))
    }

    pub fn note_file(&mut self, path: &Path, pool: &Pool) -> Result<()> {
        each_game(path, pool, |game| {
            self.insert(game);
            Ok(())
        })
    }

    /// Takes a file of `datagen`'s format. Its own games were drawn one by one, so two that are alike both stay.
    pub fn sift(&mut self, path: &Path, pool: &Pool) -> Result<Sifted> {
        let mut sifted = Sifted { new: Count::default(), repeated: 0, copy: None };
        let mut hashes = Vec::new();
        each_game(path, pool, |game| {
            let hash = hash(game);
            if self.0.contains(&hash) {
                sifted.repeated += 1;
            } else {
                hashes.push(hash);
                sifted.new.add(game);
            }
            Ok(())
        })?;
        if sifted.repeated > 0 {
            let (mut output, copy) = temporary_games(&Reader::open(path)?.settings)?;
            each_game(path, pool, |game| match self.0.contains(&hash(game)) {
                true => Ok(()),
                false => output.write_all(&game.encode()).context(WRITING),
            })?;
            output.flush().context(WRITING)?;
            sifted.copy = Some(copy);
        }
        self.0.extend(hashes);
        Ok(sifted)
    }
}

/// A file that is ready for its first game.
pub fn temporary_games(settings: &str) -> Result<(BufWriter<File>, TempPath)> {
    let (file, path) = NamedTempFile::new().context(WRITING)?.into_parts();
    let mut output = BufWriter::new(file);
    output.write_all(games::header(settings).as_bytes()).context(WRITING)?;
    Ok((output, path))
}

fn each_game(path: &Path, pool: &Pool, mut each: impl FnMut(&PlayedGame) -> Result<()>) -> Result<()> {
    let mut reader = Reader::open(path)?;
    while let Some(game) = reader.next_game()? {
        pool.check_interrupt()?;
        each(&game)?;
    }
    Ok(())
}

fn hash(game: &PlayedGame) -> u64 {
    let mut hasher = DefaultHasher::new();
    game.encode().hash(&mut hasher);
    hasher.finish()
}
