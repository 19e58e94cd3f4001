//! Scores improved by what came next in the game: the λ-return of temporal-difference learning (Richard Sutton).
//!
//! The next moves' scores see further than this move's, and are far less noisy than the game's result.

use super::games::PlayedGame;
use super::sigmoid;
use crate::chess::Color;
use crate::eval::network::SCALE;

/// Keeps a certain result's score finite.
const LEAST_CHANCE: f32 = 1e-5;

/// A score for each move, for its player. `foresight` is the share of the next move's outlook in each, λ.
pub fn scores(game: &PlayedGame, foresight: f32) -> Vec<i16> {
    let mut scores: Vec<i16> = game.moves.iter().map(|&(_, score)| score).collect();
    if foresight == 0.0 {
        return scores;
    }
    let white_result = f32::from(game.white_half_points) / 2.0;
    let ends_with_white_to_move = (game.start.side() == Color::White) == scores.len().is_multiple_of(2);
    let mut outlook = if ends_with_white_to_move { white_result } else { 1.0 - white_result };
    for score in scores.iter_mut().rev() {
        outlook = (1.0 - foresight) * sigmoid(f32::from(*score) / SCALE as f32) + foresight * (1.0 - outlook);
        let chance = outlook.clamp(LEAST_CHANCE, 1.0 - LEAST_CHANCE);
        *score = (SCALE as f32 * (chance / (1.0 - chance)).ln()).round() as i16;
    }
    scores
}

#[test]
fn a_win_shows_in_earlier_scores_less_and_less() {
    let start = crate::chess::Position::start();
    let game = PlayedGame { moves: vec![(start.legal_moves()[0], 0); 3], start, white_half_points: 2 };
    assert_eq!(scores(&game, 0.0), [0, 0, 0]);
    // White's chances are 9, 10 and 12 in 16.
    assert_eq!(scores(&game, 0.5), [50, -102, 220]);
}
