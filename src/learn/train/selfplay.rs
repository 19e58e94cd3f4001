//! One game of an engine against itself, decided by its seed.

use super::games::{PlayedGame, ScoredMove};
use crate::chess::{Game, Position};
use crate::engine::Engine;
use crate::lab::games::referee::{Adjudication, Referee};
use crate::random::Random;
use crate::search::{Bound, Limits};

/// An opening has this many random plies, or one more.
const RANDOM_PLIES: usize = 8;
const CHESS960_SHARE: f64 = 0.25;
/// The most that an opening may favour a side. It is more than in matches: lopsided positions must be learned too.
const SCORE_BAND: i32 = 400;
/// Games that are never adjudicated as won, so that the engine learns to finish.
const PLAYED_OUT_SHARE: f64 = 0.15;
const ADJUDICATION: Adjudication = Adjudication {
    resign_score: 900,
    resign_moves: 2,
    draw_score: 11,
    draw_moves: 5,
    draw_after: 35,
    max_moves: 160,
    ..Adjudication::USUAL
};
/// A move may take this many times its soft limit.
const HARD_LIMIT_FACTOR: u64 = 16;
/// A position that will not be learned from gets the soft limit divided by this.
const TACTICAL_DIVISOR: u64 = 4;

/// Each move is searched until an iteration ends past `nodes`.
pub fn play(engine: &mut Engine, nodes: u64, random: &mut Random) -> PlayedGame {
    engine.clear();
    let start = opening(engine, random);
    let is_played_out = random.unit() < PLAYED_OUT_SHARE;
    let rules = if is_played_out { Adjudication { resign_score: 0, ..ADJUDICATION } } else { ADJUDICATION };
    let limits = Limits {
        soft_nodes: Some(nodes),
        tactical_nodes: Some(nodes / TACTICAL_DIVISOR),
        ..Limits::nodes(nodes.saturating_mul(HARD_LIMIT_FACTOR))
    };

    let mut referee = Referee::new(start.clone(), rules);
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

/// Quiescence is the judge, since a search of each try would cost as much as several moves of the game.
fn opening(judge: &mut Engine, random: &mut Random) -> Position {
    let is_chess960 = random.unit() < CHESS960_SHARE;
    let first = if is_chess960 { Position::chess960_start(random.below(960)) } else { Position::start() };
    // The band widens with each try, so that any evaluator accepts an opening in the end.
    let mut band = SCORE_BAND;
    loop {
        let mut game = Game::new(first.clone());
        for _ in 0..RANDOM_PLIES + random.below(2) {
            if let Some(&mv) = random.pick(&game.position().legal_moves()) {
                game.play(mv);
            }
        }
        if game.ending().is_none() && judge.quiesce(&game).centipawns().abs() <= band {
            return game.position().clone();
        }
        band += 1;
    }
}
