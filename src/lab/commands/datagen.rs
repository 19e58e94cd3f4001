//! `datagen`: self-play games to learn from.

use std::fs::{File, OpenOptions};
use std::io::{BufReader, Seek, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::engine::Engine;
use crate::engine::bench;
use crate::lab::output::Output;
use crate::lab::player::Player;
use crate::lab::runner::shard::Shard;
use crate::lab::system::console::Meter;
use crate::lab::system::files;
use crate::lab::system::pool::{Pool, made_once};
use crate::random::Random;
use crate::train::games::{self, Reader};
use crate::train::selfplay;

/// Play self-play games to train on. Run it again to continue the file, or to add games.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab datagen --games 100000 --nodes 2000 --seed 7 --out round1.games")]
pub struct Datagen {
    /// A variant or a variant file.
    #[arg(default_value = "default")]
    player: String,
    /// Games in all shards together.
    #[arg(long, default_value_t = 10_000)]
    games: u64,
    /// No iteration starts after this many nodes.
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Decides the games. Give each file its own.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Play only every Nth game, from the Ith.
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// The file of games.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Datagen {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        let player = Player::parse(&self.player)?;
        let bench = bench::run(&mut player.engine()?, &bench::limits(None)).nodes;
        ensure!(player.threads() == 1, "self-play is repeatable only with one thread a game; use --jobs");
        let settings =
            json!({"player": player.name, "bench": bench, "nodes": self.nodes, "seed": self.seed, "shard": self.shard});
        let _lock = files::lock(&self.out)?;
        let (mut file, mut played, mut positions) =
            open(&self.out, &settings.to_string()).with_context(|| self.out.display().to_string())?;

        let wanted = self.shard.share(self.games);
        let mut meter = Meter::new("games", played, wanted);
        let play = |engine: &mut Option<Engine>, nth, _: &_| {
            let engine = made_once(engine, || small_engine(&player))?;
            Ok(selfplay::play(engine, self.nodes, &mut Random::stream(self.seed, self.shard.nth(nth))))
        };
        pool.run(played..wanted, play, |game| {
            file.write_all(&game.encode()).with_context(|| format!("writing {}", self.out.display()))?;
            (played, positions) = (played + 1, positions + game.moves.len());
            meter.advance(1, || format!("{positions} positions"));
            Ok(ControlFlow::Continue(()))
        })?;
        let text = format!("{} holds {played} games with {positions} positions.", self.out.display());
        Ok(Output::sentence(text, json!({"games": played, "positions": positions})))
    }
}

/// A table that stays in the processor's cache is much faster, and ample for such short searches.
fn small_engine(player: &Player) -> Result<Engine> {
    let mut engine = player.engine()?;
    if player.options.is_empty() {
        engine.set_hash(1)?;
    }
    Ok(engine)
}

/// The file, ready for its next game, with the games and positions that it has.
fn open(path: &Path, settings: &str) -> Result<(File, u64, usize)> {
    let mut file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
    if file.metadata()?.len() == 0 {
        file.write_all(games::header(settings).as_bytes())?;
        file.rewind()?;
    }
    let (mut reader, mut games, mut positions) = (Reader::new(BufReader::new(&file))?, 0, 0);
    ensure!(reader.settings == settings, "it was begun with {}, and now the settings are {settings}", reader.settings);
    while let Some(game) = reader.next_game()? {
        (games, positions) = (games + 1, positions + game.moves.len());
    }
    let end = reader.whole_bytes;
    file.set_len(end)?;
    file.seek(std::io::SeekFrom::Start(end))?;
    Ok((file, games, positions))
}
