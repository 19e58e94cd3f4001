//! One game of an engine against itself, decided by its seed.

use super::games::{PlayedGame, ScoredMove};
use super::starts::Starts;
use crate::engine::Engine;
use crate::lab::games::referee::{Adjudication, Referee};
use crate::random::Random;
use crate::search::{Bound, Limits};
use crate::tablebase::Tablebases;

/// Games that are never adjudicated as won, so that the engine learns to finish.
const PLAYED_OUT_SHARE: f64 = 0.15;
const FROM_OPENING: Adjudication = Adjudication {
    resign_score: 900,
    resign_moves: 2,
    draw_score: 11,
    draw_moves: 5,
    draw_after: 35,
    max_moves: 160,
    ..Adjudication::USUAL
};
const FROM_ENDING: Adjudication = Adjudication { draw_after: 0, ..FROM_OPENING };
/// A move may take this many times its soft limit.
const HARD_LIMIT_FACTOR: u64 = 16;
/// A position that will not be learned from gets the soft limit divided by this.
const TACTICAL_DIVISOR: u64 = 4;

/// How the games are played.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    /// Each move is searched until an iteration ends past so many.
    pub nodes: u64,
    pub starts: Starts,
    /// They give a game its result as soon as they know it.
    pub tablebases: Option<&'a Tablebases>,
}

pub fn play(engine: &mut Engine, style: Style, random: &mut Random) -> PlayedGame {
    engine.clear();
    let referee = begin(engine, style, random);
    finish(engine, referee, style.nodes)
}

/// A game with no moves yet, and the rules that will end it.
pub fn begin<'a>(engine: &mut Engine, style: Style<'a>, random: &mut Random) -> Referee<'a> {
    let ending = style.starts.ending(engine, random);
    let rules = if ending.is_some() { FROM_ENDING } else { FROM_OPENING };
    let start = ending.unwrap_or_else(|| style.starts.opening(engine, random));
    if random.unit() < PLAYED_OUT_SHARE {
        return Referee::new(start, Adjudication { resign_score: 0, ..rules });
    }
    Referee::new(start, rules).with_tablebases(style.tablebases)
}

/// `referee` has a game with no moves yet.
pub(super) fn finish(engine: &mut Engine, mut referee: Referee, nodes: u64) -> PlayedGame {
    let start = referee.game().position().clone();
    let limits = limits(nodes);
    let mut moves = Vec::new();
    loop {
        if let Some(decision) = referee.decision() {
            return PlayedGame { start, white_half_points: decision.white_half_points(), moves };
        }
        let report = engine.think(referee.game(), &limits);
        let line = &report.lines[0];
        let score = (line.bound == Bound::Exact && line.depth > 0).then_some(line.score);
        let mv = line.moves[0];
        referee.play(mv, score);
        moves.push(ScoredMove { mv, score: score.map(|score| score.centipawns() as i16) });
    }
}

pub(super) fn limits(nodes: u64) -> Limits {
    Limits {
        soft_nodes: Some(nodes),
        tactical_nodes: Some(nodes / TACTICAL_DIVISOR),
        ..Limits::nodes(nodes.saturating_mul(HARD_LIMIT_FACTOR))
    }
}
