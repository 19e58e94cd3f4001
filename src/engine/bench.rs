//! A fixed workload, whose node count identifies a search and whose time gives its speed.

use std::time::Duration;

use crate::chess::{Game, Position, Rules};
use crate::engine::Engine;
use crate::search::Limits;

/// Each position is deepened until this many nodes are spent, so that a bench takes about as long
/// for any variant, however little it prunes.
const NODES_PER_POSITION: u64 = 80_000;

/// From the engine's own games: openings, middlegames and endings.
const FENS: &str = include_str!("bench.fen");

#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub nodes: u64,
    pub quiescence_nodes: u64,
    pub elapsed: Duration,
}

/// What the bench searches.
pub fn positions() -> Vec<Position> {
    FENS.lines().map(|fen| Position::from_fen(fen, Rules::Standard).expect("the bench's positions are legal")).collect()
}

/// The standard limits, or a fixed depth.
pub fn limits(depth: Option<u32>) -> Limits {
    let standard = Limits { soft_nodes: Some(NODES_PER_POSITION), ..Limits::nodes(50 * NODES_PER_POSITION) };
    depth.map_or(standard, Limits::depth)
}

/// Clearing the engine between positions is not timed.
pub fn run(engine: &mut Engine, limits: &Limits) -> Totals {
    let mut totals = Totals::default();
    for position in positions() {
        engine.clear();
        let report = engine.think(&Game::new(position), limits);
        totals.nodes += report.nodes;
        totals.quiescence_nodes += report.quiescence_nodes;
        totals.elapsed += report.elapsed;
    }
    totals
}

pub fn per_second(nodes: u64, elapsed: Duration) -> u64 {
    (nodes as f64 / elapsed.as_secs_f64().max(1e-6)) as u64
}
