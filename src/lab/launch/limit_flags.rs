//! The flags that say how long a player thinks.

use anyhow::{Result, ensure};
use clap::value_parser;

use crate::lab::players::limit::{Limit, TimeControl};
use crate::search::MAX_DEPTH;

const MOST_SIZES: usize = 16;
const HEADING: &str = "Thinking (a search ends at the first limit that it reaches)";

/// For any search.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = HEADING)]
pub struct LimitFlags {
    /// Nodes a move, the same for every player. Such games are repeatable. Commands that weigh a change take a list.
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), value_delimiter = ',')]
    pub nodes: Vec<u64>,
    /// Plies a move.
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_DEPTH as i64))]
    pub depth: Option<u32>,
    /// A clock, in seconds: 8+0.08, 1:30+1, or 40/60 for 40 moves in a minute.
    #[arg(long, value_name = "TC", value_parser = TimeControl::parse, conflicts_with = "movetime")]
    pub tc: Option<TimeControl>,
    /// Milliseconds a move.
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    pub movetime: Option<u32>,
}

/// For games, which can also be at equal time.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = HEADING)]
pub struct GameLimitFlags {
    /// Equal time: what the first player, or the base, takes for this many nodes. Commands that weigh a change take a list
    /// [default: 5000].
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1 << 40), value_delimiter = ',')]
    #[arg(conflicts_with_all = ["nodes", "depth", "tc", "movetime"])]
    pub time_of_nodes: Vec<u64>,
    #[command(flatten)]
    pub search: LimitFlags,
}

impl LimitFlags {
    pub fn or(&self, usual: Limit) -> Result<Limit> {
        only_size(self.sizes()?, usual)
    }

    /// None, one limit, or one for each size in a list of nodes.
    pub fn sizes(&self) -> Result<Vec<Limit>> {
        let others = Limit { depth: self.depth, move_time_ms: self.movetime, clock: self.tc, ..Limit::NONE };
        if self.nodes.len() < 2 {
            let limit = Limit { nodes: self.nodes.first().copied(), ..others };
            return Ok((limit != Limit::NONE).then_some(limit).into_iter().collect());
        }
        ensure!(others == Limit::NONE, "a list of --nodes cannot go with --depth, --tc or --movetime");
        Ok(ascending(&self.nodes, "--nodes")?.into_iter().map(Limit::nodes).collect())
    }
}

impl GameLimitFlags {
    pub fn or(&self, usual: Limit) -> Result<Limit> {
        only_size(self.sizes()?, usual)
    }

    /// Smallest first.
    pub fn sizes_or(&self, usual: &[Limit]) -> Result<Vec<Limit>> {
        let sizes = self.sizes()?;
        Ok(if sizes.is_empty() { usual.into() } else { sizes })
    }

    /// The clock that was given, and the flags without it.
    pub fn split_off_clock(&self) -> (Option<Limit>, Self) {
        let clock = Limit { move_time_ms: self.search.movetime, clock: self.search.tc, ..Limit::NONE };
        let search = LimitFlags { tc: None, movetime: None, ..self.search.clone() };
        (clock.is_timed().then_some(clock), Self { search, ..self.clone() })
    }

    fn sizes(&self) -> Result<Vec<Limit>> {
        let at_equal_time = ascending(&self.time_of_nodes, "--time-of-nodes")?.into_iter().map(Limit::time_of_nodes);
        Ok(at_equal_time.chain(self.search.sizes()?).collect())
    }
}

fn only_size(sizes: Vec<Limit>, usual: Limit) -> Result<Limit> {
    ensure!(
        sizes.len() < 2,
        "--nodes and --time-of-nodes take one number here; `scale` plays a question at several sizes"
    );
    Ok(sizes.first().copied().unwrap_or(usual))
}

fn ascending(sizes: &[u64], flag: &str) -> Result<Vec<u64>> {
    ensure!(sizes.len() <= MOST_SIZES, "{flag} may have at most {MOST_SIZES} sizes");
    let mut sizes = sizes.to_vec();
    sizes.sort_unstable();
    ensure!(sizes.windows(2).all(|pair| pair[0] < pair[1]), "{flag} has a size twice");
    Ok(sizes)
}
