//! What a search tells its caller.

use std::time::Duration;

use super::{Bound, Score};
use crate::chess::Move;

/// A principal variation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// Legal moves, which stop where the game would end. Empty only if there is no legal move.
    pub moves: Vec<Move>,
    /// For the side to move.
    pub score: Score,
    /// Whether the score is exact.
    pub bound: Bound,
    /// The iteration that found it.
    pub depth: u32,
}

/// The state of a search, or its result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Best first, and never empty.
    pub lines: Vec<Line>,
    /// The longest line looked at, in plies.
    pub selective_depth: u32,
    /// Moves made by all threads, null moves among them.
    pub nodes: u64,
    /// How many of the main thread's were made in quiescence.
    pub quiescence_nodes: u64,
    /// Positions that the tablebases answered.
    pub tablebase_hits: u64,
    /// Time since the start.
    pub elapsed: Duration,
}

impl Report {
    /// The move to play, unless there is no legal one.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }

    /// The best line's score.
    pub fn score(&self) -> Score {
        self.lines.first().map_or(Score::DRAW, |line| line.score)
    }
}

/// News from a running search.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// An iteration has ended, or the search has. The last of these is the result.
    Lines(&'a Report),
    /// In a long search, the best line's score has left its window.
    Bound(&'a Report),
    /// In a long search, work on a root move begins.
    RootMove {
        /// The iteration.
        depth: u32,
        /// The move.
        mv: Move,
        /// Its place in the order of search, from 1.
        number: u32,
    },
}
