//! The positions that self-play starts from.

use super::openings::{MOST_LEAD, OpeningKind};
use super::selfplay;
use crate::chess::{Game, Position};
use crate::engine::Engine;
use crate::random::Random;

/// An ending starts with so many pieces, drawn evenly.
const FEWEST_PIECES: usize = 8;
pub const MOST_PIECES: usize = 16;
/// For each move of the game that leads to it.
const QUICK_NODES: u64 = 60;
/// Such a game will not come back within the band.
const DECIDED_SCORE: i32 = 2 * MOST_LEAD;
/// An evaluator may never reach a close ending.
const MOST_QUICK_GAMES: usize = 50;

/// How the games start.
#[derive(Clone, Copy)]
pub struct Starts {
    /// Of the games.
    pub endings_percent: u64,
    /// Of the openings, those that lead to an ending too. The others are random.
    pub sound_percent: u64,
}

impl Starts {
    pub fn opening(self, engine: &mut Engine, random: &mut Random) -> Position {
        let kind = if happens(self.sound_percent, random) { OpeningKind::Sound } else { OpeningKind::Random };
        kind.play(engine, random)
    }

    /// `None` for a game that is to start from an opening.
    /// An ending is reached by a quick game, since pieces that are placed at random stand as they never do in play.
    pub fn ending(self, engine: &mut Engine, random: &mut Random) -> Option<Position> {
        if !happens(self.endings_percent, random) {
            return None;
        }
        let pieces = FEWEST_PIECES + random.below(MOST_PIECES - FEWEST_PIECES + 1);
        (0..MOST_QUICK_GAMES).find_map(|_| {
            let game = Game::new(self.opening(engine, random));
            play_down_to(pieces, game, engine)
        })
    }
}

/// A share of 0 draws no number, so a file that does not name that share goes on with the same games.
fn happens(percent: u64, random: &mut Random) -> bool {
    percent > 0 && (random.below(100) as u64) < percent
}

/// `None` if the game is over or lopsided by then.
fn play_down_to(pieces: usize, mut game: Game, engine: &mut Engine) -> Option<Position> {
    let limits = selfplay::limits(QUICK_NODES);
    while game.ending().is_none() {
        let report = engine.think(&game, &limits);
        let lead = report.score().centipawns().abs();
        if game.position().occupied().count() as usize <= pieces {
            return (lead <= MOST_LEAD).then(|| game.position().clone());
        }
        game.play(report.best_move().filter(|_| lead < DECIDED_SCORE)?);
    }
    None
}
