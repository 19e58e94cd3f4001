//! Openings made of random moves, for games that need no book.

use crate::chess::{Game, Position};
use crate::engine::Engine;
use crate::random::Random;
use crate::search::Limits;

/// An opening has this many random plies, or one more.
pub const RANDOM_PLIES: usize = 8;
/// The most that an opening may favour either side, in centipawns.
pub const SCORE_BAND: i32 = 150;
/// The search that judges that.
pub const JUDGING_NODES: u64 = 1_000;

/// The length of a random opening, so that either side may be the first to move.
pub fn random_plies(random: &mut Random) -> usize {
    RANDOM_PLIES + random.below(2)
}

/// Plays random moves from `start` until they lead to a position within `band` of level.
///
/// A lopsided `start` may lead to none, so the band widens after many tries. `None` if its games end at once.
pub fn generate(start: &Position, band: i32, judge: &mut Engine, random: &mut Random) -> Option<Position> {
    const TRIES_PER_BAND: i32 = 100;
    (0..10 * TRIES_PER_BAND).find_map(|tries| {
        let mut game = Game::new(start.clone());
        for _ in 0..random_plies(random) {
            game.play(*random.pick(&game.position().legal_moves())?);
        }
        judge.clear();
        let score = judge.think(&game, &Limits::nodes(JUDGING_NODES)).score();
        (game.ending().is_none() && score.centipawns().abs() <= band << (tries / TRIES_PER_BAND))
            .then(|| game.position().clone())
    })
}
