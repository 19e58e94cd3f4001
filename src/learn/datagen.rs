//! Playing self-play games into a file that can always be continued.

use std::fs::File;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};

use crate::engine::{Engine, bench};
use crate::lab::players::Player;
use crate::lab::runs::shard::Shard;
use crate::lab::system::files::{self, Lock};
use crate::lab::system::pool::{Pool, made_once};
use crate::learn::train::games::{self, Count, PlayedGame, Reader};
use crate::learn::train::selfplay::{self, Style};
use crate::random::Random;
use crate::search::Limits;
use crate::variants::{Variant, stamped};

/// For each of the bench's positions: enough to tell two searches or networks apart, in a few milliseconds.
const FINGERPRINT_NODES: u64 = 2000;

/// All that decides the games.
pub struct SelfPlay<'a> {
    pub player: &'a Player,
    pub style: Style<'a>,
    pub seed: u64,
    pub shard: Shard,
}

/// A file of games, ready for its next one.
pub struct GamesFile {
    pub count: Count,
    path: PathBuf,
    file: File,
    _lock: Lock,
}

impl GamesFile {
    /// Begins the file, or has `check` compare its settings with these and drops a torn last game.
    pub fn open(path: &Path, settings: &Value, check: impl FnOnce(&str) -> Result<()>) -> Result<Self> {
        let lock = files::lock(path)?;
        if path.metadata().map_or(true, |file| file.len() == 0) {
            files::replace_with(path, games::header(&settings.to_string()))?;
        }
        let reopen = || {
            let mut reader = Reader::open(path)?;
            check(&reader.settings)?;
            let count = reader.count()?;
            File::options().write(true).open(path)?.set_len(reader.offset)?;
            let file = File::options().append(true).open(path)?;
            anyhow::Ok(Self { count, path: path.into(), file, _lock: lock })
        };
        reopen().with_context(|| path.display().to_string())
    }

    pub fn append(&mut self, game: &PlayedGame) -> Result<()> {
        let written = self.file.write_all(&game.encode());
        written.with_context(|| format!("writing {} (the same command continues)", self.path.display()))?;
        self.count.add(game);
        Ok(())
    }

    /// Makes the games so far survive a power cut too.
    pub fn sync(&self) -> Result<()> {
        self.file.sync_data().with_context(|| format!("writing {}", self.path.display()))
    }
}

/// What a file of games was begun with, if there is such a file.
pub fn stored_setting(path: &Path, key: &str) -> Option<u64> {
    parse_settings(&Reader::open(path).ok()?.settings).ok()?.get(key)?.as_u64()
}

/// A file that says nothing of endings, sound openings or tablebases was played without them.
fn parse_settings(stored: &str) -> Result<Map<String, Value>> {
    let mut settings: Map<String, Value> = serde_json::from_str(stored).context("its settings are damaged")?;
    for key in ["endings", "sound openings", "tablebase pieces"] {
        settings.entry(key).or_insert(0.into());
    }
    Ok(settings)
}

impl SelfPlay<'_> {
    /// A file that exists must be of these games.
    pub fn open(&self, path: &Path) -> Result<GamesFile> {
        ensure!(self.player.threads() == 1, "self-play is repeatable only with one thread a game; use --jobs");
        let settings = self.settings()?;
        GamesFile::open(path, &settings, |stored| self.check_settings(stored, settings.clone()))
    }

    /// Plays until the file has `games`, `after_game` breaks, or the pool is interrupted.
    pub fn play(
        &self,
        file: &mut GamesFile,
        games: u64,
        pool: &Pool,
        mut after_game: impl FnMut(&GamesFile) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let play_nth = |engine: &mut Option<Engine>, nth, _: &_| {
            let engine = made_once(engine, || engine_for(self.player))?;
            Ok(selfplay::play(engine, self.style, &mut Random::stream(self.seed, self.shard.nth(nth))))
        };
        pool.run(file.count.games..games, play_nth, |game| {
            file.append(&game)?;
            after_game(file)
        })?;
        file.sync()
    }

    fn settings(&self) -> Result<Value> {
        let limits = Limits { soft_nodes: Some(FINGERPRINT_NODES), ..Limits::nodes(10 * FINGERPRINT_NODES) };
        Ok(json!({
            "player": self.player.name,
            "fingerprint": bench::run(&mut engine_for(self.player)?, &limits).nodes,
            "nodes": self.style.nodes,
            "endings": self.style.starts.endings_percent,
            "sound openings": self.style.starts.sound_percent,
            "tablebase pieces": self.style.tablebases.map_or(0, |tables| tables.most_pieces),
            "seed": self.seed,
            "shard": self.shard,
        }))
    }

    fn check_settings(&self, stored: &str, mut current: Value) -> Result<()> {
        let stored = parse_settings(stored)?;
        // The first release knew a search by its full bench.
        if stored.contains_key("bench") {
            current["bench"] = bench::run(&mut self.player.engine()?, &bench::limits(None)).nodes.into();
        }
        for (key, was) in &stored {
            match key.as_str() {
                _ if *was == current[key] => {}
                "bench" | "fingerprint" => bail!(
                    "it was begun by another search or network, so it cannot be continued. \
                     Its games still train; play more with a new --out"
                ),
                _ => bail!("it was begun with {key} {was}, and now that is {}", current[key]),
            }
        }
        Ok(())
    }
}

/// One that suits short searches.
pub fn engine_for(player: &Player) -> Result<Engine> {
    if !player.options.is_empty() {
        return player.engine();
    }
    let spec = player.engine_spec()?;
    let is_default = spec.knobs == *Variant::DEFAULT.knobs;
    let stamped = is_default.then(|| stamped::default_with_network(&spec.network)).flatten();
    let mut engine = stamped.map_or_else(|| player.engine(), Ok)?;
    // A table that stays in the processor's cache is much faster, and ample for such short searches.
    engine.set_hash(1)?;
    Ok(engine)
}
