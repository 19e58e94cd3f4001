//! What a player is asked, and what it answers.

use std::num::NonZeroU64;
use std::time::Duration;

use super::limit::Limit;
use crate::chess::{Game, Move, Position};
use crate::search::{Clock, Score};

/// A position to move in, with how the game came there and what the move may cost.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub start: &'a Position,
    pub moves: &'a [Move],
    pub game: &'a Game,
    pub limit: Limit,
    /// By colour, for the sides that have one.
    pub clocks: [Option<Clock>; 2],
    /// On a virtual clock, the nodes a second at which the player is charged.
    pub virtual_nps: Option<NonZeroU64>,
    /// How far past its clock a move is still accepted.
    pub time_margin: Duration,
}

impl<'a> Turn<'a> {
    /// The first move of a game.
    pub fn first(game: &'a Game, limit: Limit) -> Self {
        Self {
            start: game.position(),
            moves: &[],
            game,
            limit,
            clocks: [full_clock(limit); 2],
            virtual_nps: None,
            time_margin: Duration::ZERO,
        }
    }

    pub fn own_clock(&self) -> Option<Clock> {
        self.clocks[self.game.position().side()]
    }
}

/// A clock as it stands when a game begins.
pub fn full_clock(limit: Limit) -> Option<Clock> {
    let control = limit.clock?;
    Some(Clock {
        remaining: control.first_clock(),
        increment: control.increment(),
        moves_to_go: control.moves.map(u32::from),
    })
}

/// A player's choice, so far or in the end.
#[derive(Clone, Copy, Debug)]
pub struct Answer {
    pub mv: Move,
    /// The latest exact score. A bound is not one.
    pub score: Option<Score>,
    /// The depth of that score.
    pub depth: u32,
    pub nodes: u64,
    /// When the nodes were counted. Some engines tell only those of their last whole iteration.
    pub counted_after: Duration,
    /// Outside engines do not say.
    pub quiescence_nodes: Option<u64>,
    /// What the move is charged.
    pub elapsed: Duration,
}

/// Why a player forfeits.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("ran out of time, by {} ms", overrun.as_micros().div_ceil(1000))]
    Time { overrun: Duration },
    #[error("crashed")]
    Crash,
    #[error("did not answer")]
    Hang,
    #[error("flooded its output")]
    Flood,
    #[error("played the illegal move {0}")]
    IllegalMove(String),
}
