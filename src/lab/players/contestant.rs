//! A player at the board, in this process or behind a pipe.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::limit::Limit;
use super::outside::{Outside, Remarks};
use super::{Answer, Fault, Kind, Player, Turn};
use crate::chess::{Game, Position, Rules};
use crate::engine::{DEFAULT_OVERHEAD, Engine};
use crate::lab::system::processor_time::ThreadTime;
use crate::lab::system::stalls;
use crate::search::{Bound, Control, Limits, Progress, Report};

pub enum Contestant {
    /// With the processor time of its searches so far.
    Own(Engine, Duration),
    Outside(Box<Outside>),
}

impl Contestant {
    /// An outside engine starts with its first game. `patience` overrides how long it may take to answer.
    pub fn new(player: &Player, patience: Option<Duration>) -> Result<Self> {
        Ok(match &player.kind {
            Kind::Outside(program) => Self::Outside(Box::new(Outside::new(program, &player.options, patience))),
            _ => Self::Own(player.engine()?, Duration::ZERO),
        })
    }

    pub fn new_game(&mut self, rules: Rules, control: &Control) -> Result<(), Fault> {
        match self {
            Self::Own(engine, _) => engine.clear(),
            Self::Outside(outside) => outside.new_game(rules, control)?,
        }
        Ok(())
    }

    /// The position must have a legal move. `watch` hears each change of mind.
    pub fn think(&mut self, turn: &Turn, control: &Control, watch: &mut dyn FnMut(Answer)) -> Result<Answer, Fault> {
        match self {
            Self::Own(engine, worked) => {
                let started = ThreadTime::now();
                let answer = search(engine, turn, control, watch);
                *worked += started.elapsed();
                answer
            }
            Self::Outside(outside) => outside.think(turn, control, watch),
        }
    }

    /// What it said beside its last move.
    pub fn take_remarks(&mut self) -> Remarks {
        match self {
            Self::Own(..) => Remarks::default(),
            Self::Outside(outside) => outside.take_remarks(),
        }
    }

    /// It has just moved. Only an outside engine can think on its opponent's time.
    pub fn ponder(&mut self, turn: &Turn) {
        if let Self::Outside(outside) = self {
            outside.ponder(turn);
        }
    }

    pub fn end_game(&mut self, control: &Control) {
        if let Self::Outside(outside) = self {
            outside.end_game(control);
        }
    }

    /// How long it has had a core, since some fixed time. It begins again when an outside engine is restarted.
    pub fn processor_time(&self) -> Duration {
        match self {
            Self::Own(_, worked) => *worked,
            Self::Outside(outside) => outside.processor_time(),
        }
    }

    pub fn is_outside(&self) -> bool {
        matches!(self, Self::Outside(_))
    }

    /// One search from cleared state.
    pub fn solve(
        &mut self,
        position: &Position,
        limit: Limit,
        control: &Control,
        watch: &mut dyn FnMut(Answer),
    ) -> Result<Answer, Fault> {
        self.new_game(position.rules(), control)?;
        self.think(&Turn::first(&Game::new(position.clone()), limit), control, watch)
    }

    /// How long it has been ready to run with no core to run on, since some fixed time.
    pub fn time_without_core(&self) -> Duration {
        match self {
            Self::Own(..) => stalls::thread_waited(),
            Self::Outside(outside) => outside.time_without_core(),
        }
    }

    pub fn outside(&self) -> Option<&Outside> {
        if let Self::Outside(outside) = self { Some(outside) } else { None }
    }
}

fn search(engine: &mut Engine, turn: &Turn, control: &Control, watch: &mut dyn FnMut(Answer)) -> Result<Answer, Fault> {
    let start = Instant::now();
    let mut latest = None;
    let report = engine.search(turn.game, &limits(turn), control, &mut |progress| {
        if let Progress::Lines(report) = progress
            && let Some(answer) = answer(report, latest)
        {
            latest = Some(answer);
            watch(answer);
        }
    });
    let answer = answer(&report, latest).ok_or_else(|| Fault::IllegalMove("0000".into()))?;
    Ok(Answer { elapsed: start.elapsed(), ..answer })
}

fn limits(turn: &Turn) -> Limits {
    let clock = turn.own_clock();
    let mut limits = Limits {
        nodes: turn.limit.nodes,
        depth: turn.limit.depth,
        move_time: turn.limit.move_time(),
        clock,
        overhead: if clock.is_some() { DEFAULT_OVERHEAD } else { Duration::ZERO },
        virtual_nps: turn.virtual_nps,
        ..Limits::default()
    };
    // A search looks at its clock only now and then, but keeps to a node limit exactly.
    if let Some((nps, time)) = turn.virtual_nps.zip(limits.move_time) {
        let nodes = ((time.as_secs_f64() * nps.get() as f64) as u64).max(1);
        limits.nodes = Some(nodes.min(limits.nodes.unwrap_or(u64::MAX)));
    }
    limits
}

/// A line that is only a bound keeps the score of the answer before it.
fn answer(report: &Report, earlier: Option<Answer>) -> Option<Answer> {
    let line = report.lines.first()?;
    let (score, depth) = match line.bound {
        Bound::Exact => (Some(line.score), line.depth),
        _ => earlier.map_or((None, 0), |earlier| (earlier.score, earlier.depth)),
    };
    Some(Answer {
        mv: report.best_move()?,
        score,
        depth,
        nodes: report.nodes,
        counted_after: report.elapsed,
        quiescence_nodes: Some(report.quiescence_nodes),
        elapsed: report.elapsed,
    })
}
