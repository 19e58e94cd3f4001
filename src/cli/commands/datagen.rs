//! `datagen`: self-play games to learn from.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::Lab;
use super::self_play_flags::SelfPlayFlags;
use crate::lab::output::Output;
use crate::lab::players::Player;
use crate::lab::runs::shard::Shard;
use crate::lab::system::console::{Meter, warn};
use crate::learn::datagen::{SelfPlay, stored_setting};
use crate::learn::recipe::{DEEP_NODES, ENDINGS_PERCENT, SOUND_PERCENT};
use crate::learn::train::selfplay::Style;
use crate::learn::train::starts::Starts;
use crate::random::Random;

/// Play self-play games to train on. Run it again to continue the file, or to add games.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab datagen --games 100000 --out round1.games")]
pub struct Datagen {
    /// A variant or a variant file.
    #[arg(default_value = "default")]
    player: String,
    /// Games in all shards together.
    #[arg(long, default_value_t = 10_000)]
    games: u64,
    /// No iteration starts after this many nodes [default: the file's own, or 1500].
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    #[command(flatten)]
    self_play: SelfPlayFlags,
    /// Decides the games [default: the file's own, or a fresh one].
    #[arg(long)]
    seed: Option<u64>,
    /// Play only every Nth game, from the Ith.
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// The file of games.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Datagen {
    pub fn run(self, Lab { family, pool }: &Lab) -> Result<Output> {
        let player = Player::parse(&self.player, family)?;
        for reason in &player.idle {
            warn(reason);
        }
        let setting = |flag: Option<u64>, key, usual| flag.or_else(|| stored_setting(&self.out, key)).unwrap_or(usual);
        let nodes = setting(self.nodes, "nodes", DEEP_NODES);
        let starts = Starts {
            endings_percent: setting(self.self_play.endings, "endings", ENDINGS_PERCENT),
            sound_percent: setting(self.self_play.sound_openings, "sound openings", SOUND_PERCENT),
        };
        let tablebases = self.self_play.tablebases()?;
        let style = Style { nodes, starts, tablebases: tablebases.as_ref() };
        let seed = self.seed.or(stored_setting(&self.out, "seed")).unwrap_or_else(Random::fresh_seed);
        let self_play = SelfPlay { player: &player, style, seed, shard: self.shard };
        let mut file = self_play.open(&self.out)?;
        let games = self.shard.share(self.games);
        let mut meter = Meter::new("games", file.count.games, games);
        self_play.play(&mut file, games, pool, |file| {
            meter.advance(1, || format!("{} positions", file.count.positions));
            Ok(ControlFlow::Continue(()))
        })?;
        let count = file.count;
        let text = format!(
            "{} holds {} games with {} positions, from seed {seed}.",
            self.out.display(),
            count.games,
            count.positions
        );
        Ok(Output::sentence(text, json!({"games": count.games, "positions": count.positions, "seed": seed})))
    }
}
