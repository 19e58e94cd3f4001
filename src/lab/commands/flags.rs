//! Flags that several commands share.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::value_parser;

use crate::lab::games::game::Adjudication;
use crate::lab::games::limit::{Limit, TimeControl, parse_seconds};
use crate::lab::runner::shard::Shard;
use crate::lab::stats::{Model, Sprt};
use crate::search::MAX_DEPTH;

/// For games, unless a flag sets another.
pub const USUAL_LIMIT: Limit = Limit::Nodes(5000);
pub const MOST_GAMES: u64 = 1_000_000_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Thinking")]
pub struct LimitFlags {
    /// Nodes a move. Such games are repeatable, and do not mind a busy machine.
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), conflicts_with = "depth")]
    nodes: Option<u64>,
    /// Plies a move.
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_DEPTH as i64))]
    depth: Option<u32>,
    /// A clock, in seconds: 8+0.08, or 40/60 for 40 moves in a minute.
    #[arg(long, value_name = "TC", value_parser = TimeControl::parse, conflicts_with = "movetime")]
    tc: Option<TimeControl>,
    /// Milliseconds a move.
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    movetime: Option<u32>,
}

impl LimitFlags {
    pub fn fixed(&self) -> Option<Limit> {
        self.nodes.map(Limit::Nodes).or(self.depth.map(Limit::Depth))
    }

    pub fn timed(&self) -> Option<Limit> {
        self.tc.map(Limit::Clock).or(self.movetime.map(Limit::MoveTimeMs))
    }

    pub fn or(&self, usual: Limit) -> Result<Limit> {
        ensure!(self.fixed().and(self.timed()).is_none(), "give one of --nodes, --depth, --tc and --movetime, not two");
        Ok(self.fixed().or(self.timed()).unwrap_or(usual))
    }
}

// For commands that change the knobs with every pair, and keep no run.
#[derive(clap::Args)]
pub struct TrialFlags {
    /// Openings [default: generated].
    #[arg(long, value_name = "FILE")]
    pub book: Option<PathBuf>,
    /// Decides the openings, and how the knobs differ in each pair.
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub limit: LimitFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The run")]
pub struct RunFlags {
    /// Games in each pairing, rounded up to whole pairs.
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_GAMES))]
    pub games: Option<u64>,
    /// Play as many games as fit in about this time: 90s, 10m, 2h.
    #[arg(long, value_name = "TIME", value_parser = parse_seconds, conflicts_with_all = ["games", "shard"])]
    pub budget: Option<f64>,
    /// Openings as EPD, FEN or PGN, plain, gzipped or zipped [default: 8 or 9 random plies, within 150 centipawns of level].
    #[arg(long, value_name = "FILE")]
    pub book: Option<PathBuf>,
    /// Decides the openings and their order.
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// The run's folder [default: a new one in runs/].
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Play only every Nth opening, from the Ith; `merge` joins the shards.
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// How long an outside engine may take over a move that has no clock, before it counts as hung.
    #[arg(long, value_name = "TIME", value_parser = parse_seconds)]
    pub patience: Option<f64>,
    #[command(flatten)]
    pub adjudication: Adjudication,
    #[command(flatten)]
    pub limit: LimitFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sequential test")]
pub struct SprtFlags {
    /// Test whether the first player's lead is ELO1 rather than ELO0, with 5% of error each way.
    #[arg(long, value_name = "ELO0,ELO1", value_parser = Sprt::parse_bounds, allow_hyphen_values = true)]
    sprt: Option<(f64, f64)>,
    /// The kind of Elo that those bounds are in.
    #[arg(long, value_enum, default_value_t = Model::Normalized)]
    model: Model,
}

impl SprtFlags {
    pub fn sprt(&self) -> Option<Sprt> {
        self.sprt.map(|(elo0, elo1)| Sprt { elo0, elo1, model: self.model })
    }
}
