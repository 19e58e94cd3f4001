//! `learn`: the loop that improves the network.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::value_parser;

use super::Lab;
use super::self_play_flags::SelfPlayFlags;
use crate::lab::launch::flags::parse_duration;
use crate::lab::output::Output;
use crate::learn::origin::Origin;
use crate::learn::pause::Pause;
use crate::learn::recipe::ENDINGS_PERCENT;
use crate::learn::rounds::{self, Options};
use crate::learn::status;

/// Play, train, match the candidate against the champion, keep the winner, and go round again.
///
/// It runs at low priority until it is stopped. Run it again to continue.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab learn --budget 8h")]
pub struct Learn {
    /// The loop's folder.
    #[arg(long, value_name = "DIR", default_value = "learn")]
    out: PathBuf,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    self_play: SelfPlayFlags,
    #[command(flatten)]
    steering: Steering,
}

#[derive(clap::Args)]
struct Work {
    /// End after about this time, with a last round that fits: 90s, 10m, 2h.
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    budget: Option<Duration>,
    /// End after this many rounds.
    #[arg(long, value_name = "N")]
    rounds: Option<usize>,
    /// The first champion: a network's file, or `handcrafted` to start with no network [default: the shipped one].
    #[arg(long, value_name = "FILE", value_parser = |text: &str| Ok::<_, String>(Origin::from(text)))]
    from: Option<Origin>,
    /// Take in games from elsewhere: files from datagen, runs' folders, or OpenBench's PGN (.pgn, .pgn.bz2, .pgn.tar).
    #[arg(long, value_name = "FILE", num_args = 1..)]
    data: Vec<PathBuf>,
    /// In self-play, no iteration starts after this many nodes [default: 300, and 1500 once the champion has seen 200 million positions].
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// New positions for each candidate [default: a quarter of the champion's, from 2 million to what 30 million cost at 300 nodes].
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1000..))]
    positions: Option<u64>,
    /// The candidates' width, a multiple of 32 [default: it grows with the positions].
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Games in each match [default: what costs two fifths of the self-play, from 100 to 4000].
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(2..=1_000_000))]
    games: Option<u64>,
    /// Nodes a move in each match. A slower candidate plays on a clock that gives about as many, or at least 7000 [default: 20000].
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    match_nodes: Option<u64>,
    /// Decides the seeds of self-play, though none is ever used twice [default: drawn by the system].
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play and train on an NVIDIA card, with its own defaults for --nodes, --positions and --width. --budget then ends only self-play.
    #[cfg(feature = "gpu")]
    #[arg(long)]
    gpu: bool,
}

#[derive(clap::Args)]
#[group(multiple = false, conflicts_with_all = ["Work", "SelfPlayFlags"])]
#[command(next_help_heading = "From another terminal")]
struct Steering {
    /// Show the table of rounds.
    #[arg(long)]
    status: bool,
    /// Pause the loop, and return once it is at rest. The pause does not count against its budget.
    #[arg(long)]
    pause: bool,
    /// Let a paused loop go on.
    #[arg(long)]
    unpause: bool,
}

impl Learn {
    pub fn run(self, Lab { pool, .. }: &Lab) -> Result<Output> {
        let Self { out, work, self_play, steering } = self;
        if steering.pause || steering.unpause {
            // Fails if the folder is not the loop's.
            status::of(&out)?;
        }
        if steering.pause {
            Pause::of(&out).begin()?;
        } else if steering.unpause {
            Pause::of(&out).end()?;
        } else if !steering.status {
            rounds::run(&work.options(out.clone(), &self_play)?, pool)?;
        }
        status::of(&out)
    }
}

impl Work {
    fn options(self, folder: PathBuf, self_play: &SelfPlayFlags) -> Result<Options> {
        Ok(Options {
            folder,
            origin: self.from,
            data: self.data,
            budget_seconds: self.budget.map(|time| time.as_secs_f64()),
            rounds: self.rounds,
            round_positions: self.positions,
            nodes: self.nodes,
            endings_percent: self_play.endings.unwrap_or(ENDINGS_PERCENT),
            sound_percent: self_play.sound_openings,
            tablebases: self_play.tablebases()?,
            width: self.width,
            match_games: self.games,
            match_nodes: self.match_nodes,
            seed: self.seed,
            #[cfg(feature = "gpu")]
            uses_card: self.gpu,
        })
    }
}
