//! What is known of a game while it is fresh, beyond what the log keeps.

use std::time::{Duration, SystemTime};

use crate::chess::{Color, Move};
use crate::lab::players::Fault;
use crate::lab::players::outside::{Objection, Remarks};
use crate::search::Score;

/// It is empty for a game that was read from a log.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Account {
    /// Those after the opening.
    pub moves: Vec<MoveAccount>,
    pub objections: Vec<RaisedObjection>,
    pub fault: Option<Fault>,
    /// A clause that quotes the standard error of the engine that forfeited, if it wrote any.
    pub last_words: String,
    pub began: Option<SystemTime>,
    pub duration: Duration,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MoveAccount {
    pub mv: Move,
    pub score: Option<Score>,
    pub depth: u32,
    pub elapsed: Duration,
    /// On the mover's clock, with its increment.
    pub time_left: Duration,
    pub remarks: Remarks,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RaisedObjection {
    pub objection: Objection,
    pub against: Color,
    /// How many moves had been played since the opening.
    pub ply: usize,
}
