//! One game of an engine against itself, decided by its seed.

use super::games::PlayedGame;
use crate::chess::{Color, Ending, Game, Position};
use crate::engine::Engine;
use crate::engine::openings;
use crate::random::Random;
use crate::search::Limits;

/// Wider than for matches: an evaluation must learn from lopsided positions too.
const SCORE_BAND: i32 = 400;
const CHESS960_SHARE: f64 = 0.25;
/// Games that are never adjudicated as won, so that the engine learns to finish.
const PLAYED_OUT_SHARE: f64 = 0.15;
const WON_SCORE: i32 = 900;
const WON_PLIES: usize = 4;
const DRAWN_SCORE: i32 = 10;
const DRAWN_PLIES: usize = 10;
const DRAWN_FROM_PLY: usize = 70;
const MAX_PLIES: usize = 320;
/// A move may take this many times its soft limit.
const HARD_LIMIT_FACTOR: u64 = 16;

/// Each move is searched until an iteration ends past `nodes`.
pub fn play(engine: &mut Engine, nodes: u64, random: &mut Random) -> PlayedGame {
    let first =
        if random.unit() < CHESS960_SHARE { Position::chess960_start(random.below(960)) } else { Position::start() };
    let start = openings::generate(&first, SCORE_BAND, engine, random).unwrap_or(first);
    let is_played_out = random.unit() < PLAYED_OUT_SHARE;
    let limits = Limits { soft_nodes: Some(nodes), ..Limits::nodes(nodes.saturating_mul(HARD_LIMIT_FACTOR)) };

    let (mut game, mut moves, mut white_scores) = (Game::new(start.clone()), Vec::new(), Vec::new());
    let white_half_points = loop {
        let is_white = game.position().side() == Color::White;
        let lately = |plies: usize, holds: fn(i32) -> bool| {
            white_scores.len() >= plies && white_scores.iter().rev().take(plies).all(|&score| holds(score))
        };
        match game.ending() {
            Some(Ending::Checkmate) => break 2 * u8::from(!is_white),
            Some(_) => break 1,
            None if !is_played_out && lately(WON_PLIES, |score| score >= WON_SCORE) => break 2,
            None if !is_played_out && lately(WON_PLIES, |score| score <= -WON_SCORE) => break 0,
            None if moves.len() >= DRAWN_FROM_PLY && lately(DRAWN_PLIES, |score| score.abs() <= DRAWN_SCORE) => {
                break 1;
            }
            None => {}
        }
        let report = engine.think(&game, &limits);
        let Some(mv) = report.best_move().filter(|_| moves.len() < MAX_PLIES) else { break 1 };
        let score = report.score().centipawns();
        moves.push((mv, score as i16));
        white_scores.push(if is_white { score } else { -score });
        game.play(mv);
    };
    PlayedGame { start, white_half_points, moves }
}
