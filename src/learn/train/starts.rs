//! The positions that self-play starts from.

use super::selfplay;
use crate::chess::{Game, Position};
use crate::engine::Engine;
use crate::random::Random;

/// An opening has this many random plies, or one more.
const RANDOM_PLIES: usize = 8;
const CHESS960_SHARE: f64 = 0.25;
/// The most that a start may favour a side. It is more than in matches: lopsided positions must be learned too.
const SCORE_BAND: i32 = 400;

/// An ending starts with so many pieces, drawn evenly.
const FEWEST_PIECES: usize = 8;
pub const MOST_PIECES: usize = 16;
/// For each move of the game that leads to it.
const QUICK_NODES: u64 = 60;
/// Such a game will not come back within the band.
const DECIDED_SCORE: i32 = 2 * SCORE_BAND;
/// An evaluator may never reach a close ending.
const MOST_QUICK_GAMES: usize = 50;

/// Quiescence is the judge, since a search of each try would cost as much as several moves of the game.
pub fn opening(judge: &mut Engine, random: &mut Random) -> Position {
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

/// It is reached by a quick game, since pieces that are placed at random stand as they never do in play.
pub fn ending(engine: &mut Engine, random: &mut Random) -> Option<Position> {
    let pieces = FEWEST_PIECES + random.below(MOST_PIECES - FEWEST_PIECES + 1);
    (0..MOST_QUICK_GAMES).find_map(|_| {
        let game = Game::new(opening(engine, random));
        play_down_to(pieces, game, engine)
    })
}

/// `None` if the game is over or lopsided by then.
fn play_down_to(pieces: usize, mut game: Game, engine: &mut Engine) -> Option<Position> {
    let limits = selfplay::limits(QUICK_NODES);
    while game.ending().is_none() {
        let report = engine.think(&game, &limits);
        let lead = report.score().centipawns().abs();
        if game.position().occupied().count() as usize <= pieces {
            return (lead <= SCORE_BAND).then(|| game.position().clone());
        }
        game.play(report.best_move().filter(|_| lead < DECIDED_SCORE)?);
    }
    None
}
