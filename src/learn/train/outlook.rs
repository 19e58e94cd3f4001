//! Scores improved by what came next in the game: the λ-return of temporal-difference learning (Richard Sutton).
//!
//! The next moves' scores see further than this move's, and are far less noisy than the game's result.

use super::games::PlayedGame;
use super::labels::Labels;
use super::target::expected_result;
use crate::chess::Color;
use crate::eval::network::SCALE;

/// Keeps a certain result's score finite.
const LEAST_CHANCE: f32 = 1e-5;

/// A score for each move that has one, for its player. Lambda is the share of the next move's outlook.
pub fn scores(game: &PlayedGame, labels: Labels) -> Vec<Option<i16>> {
    let mut scores: Vec<Option<i16>> = game.moves.iter().map(|played| played.score).collect();
    if !labels.looks_ahead() {
        return scores;
    }
    let lambdas: Vec<f32> = game.turns().map(|(position, _)| labels.lambda_at(&position)).collect();
    let white_result = f32::from(game.white_half_points) / 2.0;
    let ends_with_white_to_move = (game.start.side() == Color::White) == scores.len().is_multiple_of(2);
    let mut outlook = if ends_with_white_to_move { white_result } else { 1.0 - white_result };
    for (score, lambda) in scores.iter_mut().zip(lambdas).rev() {
        // A move earlier, it is the other side's.
        outlook = 1.0 - outlook;
        if let Some(score) = score {
            outlook = (1.0 - lambda) * expected_result(*score) + lambda * outlook;
            *score = centipawns(outlook);
        }
    }
    scores
}

fn centipawns(expected_result: f32) -> i16 {
    let chance = expected_result.clamp(LEAST_CHANCE, 1.0 - LEAST_CHANCE);
    (SCALE as f32 * (chance / (1.0 - chance)).ln()).round() as i16
}

#[test]
fn a_win_shows_in_earlier_scores_less_and_less() {
    let start = crate::chess::Position::start();
    let mut position = start.clone();
    let level = |_| {
        let mv = position.legal_moves()[0];
        position = position.play(mv);
        super::games::ScoredMove { mv, score: Some(0) }
    };
    let mut game = PlayedGame { moves: (0..3).map(level).collect(), start, white_half_points: 2 };
    let scores = |game: &PlayedGame, lambda| scores(game, Labels::everywhere(lambda, 0.0));
    assert_eq!(scores(&game, 0.0), [Some(0); 3]);
    // White's chances are 9, 10 and 12 in 16.
    assert_eq!(scores(&game, 0.5), [Some(50), Some(-102), Some(220)]);
    game.moves[1].score = None;
    assert_eq!(scores(&game, 0.5), [Some(102), None, Some(220)]);
}
