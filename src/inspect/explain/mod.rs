//! One position's quiescence tree, for each of some players.

mod page;
mod text;
mod tree;
mod view;

use anyhow::{Context, Result};
use serde::Serialize;

use self::tree::Node;
pub use self::view::{parse_window, score_text, window_argument};
use super::tracer::Tracer;
use crate::chess::Position;
use crate::lab::players::Player;
use crate::search::{Score, Window};

pub const DEFAULT_NODES: u64 = 1000;
pub const MOST_NODES: u64 = 100_000;

#[derive(Serialize)]
pub struct Explanation {
    fen: String,
    #[serde(skip)]
    position: Position,
    players: Vec<PlayerTree>,
}

#[derive(Serialize)]
struct PlayerTree {
    name: String,
    /// `None` if the nodes ran out.
    score: Option<i32>,
    mate_in: Option<i32>,
    nodes: u64,
    best_line: Vec<String>,
    tree: Node,
}

impl Explanation {
    pub fn new(position: Position, window: Window, players: &[Player], most_nodes: u64) -> Result<Self> {
        let mut trees = Vec::new();
        for player in players {
            let trace = Tracer::new(&player.engine_spec()?)?.quiesce(&position, window, most_nodes);
            let tree = Node::read(&mut trace.events.into_iter()).context("the search told nothing")?;
            trees.push(PlayerTree {
                name: player.name.clone(),
                score: trace.score.map(Score::centipawns),
                mate_in: trace.score.and_then(Score::mate_in),
                nodes: trace.nodes,
                best_line: tree.best_line().map(|branch| branch.san.clone()).collect(),
                tree,
            });
        }
        Ok(Self { fen: position.to_string(), position, players: trees })
    }
}
