//! A player at the board, in this process or behind a pipe.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::outside::Outside;
use super::{Kind, Player};
use crate::chess::{Game, Move, Position, Rules};
use crate::engine::{DEFAULT_OVERHEAD, Engine};
use crate::lab::games::limit::Limit;
use crate::search::{Clock, Control, Limits, Progress, Report, Score};

/// A game so far, with what the players may spend on it.
pub struct Record {
    pub start: Position,
    pub moves: Vec<Move>,
    pub game: Game,
    pub limit: Limit,
    /// By colour. They run only under `Limit::Clock`.
    pub clocks: [Clock; 2],
}

impl Record {
    pub fn new(start: Position, limit: Limit) -> Self {
        let clock = match limit {
            Limit::Clock(control) => Clock {
                remaining: control.base(),
                increment: control.increment(),
                moves_to_go: control.moves.map(u32::from),
            },
            _ => Clock::default(),
        };
        Self { game: Game::new(start.clone()), start, moves: Vec::new(), limit, clocks: [clock; 2] }
    }

    pub fn own_clock(&self) -> Clock {
        self.clocks[self.game.position().side()]
    }

    /// Plays a legal move that took `elapsed`, unless the flag has fallen.
    pub fn play(&mut self, mv: Move, elapsed: Duration) -> Result<(), Fault> {
        if let Limit::Clock(control) = self.limit {
            let clock = &mut self.clocks[self.game.position().side()];
            clock.remaining = clock.remaining.checked_sub(elapsed).ok_or(Fault::Time)? + clock.increment;
            clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
            if clock.moves_to_go == Some(0) {
                (clock.remaining, clock.moves_to_go) = (clock.remaining + control.base(), control.moves.map(u32::from));
            }
        }
        self.moves.push(mv);
        self.game.play(mv);
        Ok(())
    }

    fn limits(&self) -> Limits {
        match self.limit {
            Limit::Nodes(nodes) => Limits::nodes(nodes),
            Limit::Depth(depth) => Limits::depth(depth),
            Limit::MoveTimeMs(time) => {
                Limits { move_time: Some(Duration::from_millis(time.into())), ..Limits::default() }
            }
            Limit::Clock(_) => {
                Limits { clock: Some(self.own_clock()), overhead: DEFAULT_OVERHEAD, ..Limits::default() }
            }
        }
    }
}

/// A player's choice, so far or in the end.
#[derive(Clone, Copy, Debug)]
pub struct Answer {
    pub mv: Move,
    pub score: Option<Score>,
    pub depth: u32,
    pub nodes: u64,
    /// When the nodes were counted. Some engines tell only those of their last whole iteration.
    pub counted_after: Duration,
    /// Outside engines do not say.
    pub quiescence_nodes: Option<u64>,
    pub elapsed: Duration,
}

impl Answer {
    fn of(report: &Report) -> Option<Self> {
        Some(Self {
            mv: report.best_move()?,
            score: Some(report.score()),
            depth: report.lines[0].depth,
            nodes: report.nodes,
            counted_after: report.elapsed,
            quiescence_nodes: Some(report.quiescence_nodes),
            elapsed: report.elapsed,
        })
    }
}

/// Why a player forfeits.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("ran out of time")]
    Time,
    #[error("crashed")]
    Crash,
    #[error("did not answer")]
    Hang,
    #[error("flooded its output")]
    Flood,
    #[error("played the illegal move {0}")]
    IllegalMove(String),
}

pub enum Contestant {
    Own(Engine),
    Outside(Box<Outside>),
}

impl Contestant {
    /// An outside engine starts with its first game. `patience` overrides how long it may take over a move.
    pub fn new(player: &Player, patience: Option<Duration>) -> Result<Self> {
        Ok(match &player.kind {
            Kind::Outside { command, arguments } => {
                Self::Outside(Box::new(Outside::new(command, arguments, &player.options, patience)))
            }
            _ => Self::Own(player.engine()?),
        })
    }

    pub fn new_game(&mut self, rules: Rules, control: &Control) -> Result<(), Fault> {
        match self {
            Self::Own(engine) => engine.clear(),
            Self::Outside(outside) => outside.new_game(rules, control)?,
        }
        Ok(())
    }

    /// The position must have a legal move. `watch` hears each change of mind.
    pub fn think(
        &mut self,
        record: &Record,
        control: &Control,
        watch: &mut dyn FnMut(Answer),
    ) -> Result<Answer, Fault> {
        match self {
            Self::Outside(outside) => outside.think(record, control, watch),
            Self::Own(engine) => {
                let start = Instant::now();
                let report = engine.search(&record.game, &record.limits(), control, &mut |progress| {
                    if let Progress::Lines(report) = progress {
                        Answer::of(report).into_iter().for_each(&mut *watch);
                    }
                });
                let answer = Answer::of(&report).ok_or_else(|| Fault::IllegalMove("0000".into()))?;
                Ok(Answer { elapsed: start.elapsed(), ..answer })
            }
        }
    }

    /// One search from cleared state.
    pub fn solve(
        &mut self,
        record: &Record,
        control: &Control,
        watch: &mut dyn FnMut(Answer),
    ) -> Result<Answer, Fault> {
        self.new_game(record.start.rules(), control)?;
        self.think(record, control, watch)
    }
}
