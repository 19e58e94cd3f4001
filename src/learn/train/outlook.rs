//! Scores improved by what came next in the game: the λ-return of temporal-difference learning (Richard Sutton).
//!
//! The next moves' scores see further than this move's, and are far less noisy than the game's result.

use super::games::ScoredMove;
use super::labels::Labels;
use super::target::expected_result;
use crate::chess::{Color, Position};
use crate::eval::network::SCALE;

/// Keeps a certain result's score finite.
const LEAST_CHANCE: f32 = 1e-5;

/// A score for each turn that has one, for its player. Lambda is the share of the next move's outlook.
pub fn scores(turns: &[(Position, ScoredMove)], white_half_points: u8, labels: Labels) -> Vec<Option<i16>> {
    let mut scores: Vec<Option<i16>> = turns.iter().map(|(_, played)| played.score).collect();
    let Some((last, _)) = turns.last().filter(|_| labels.looks_ahead()) else { return scores };
    let white_result = f32::from(white_half_points) / 2.0;
    // It starts as that of the side that is to move at the end.
    let mut outlook = if last.side() == Color::Black { white_result } else { 1.0 - white_result };
    for (score, (position, _)) in scores.iter_mut().zip(turns).rev() {
        // A move earlier, it is the other side's.
        outlook = 1.0 - outlook;
        if let Some(score) = score {
            let lambda = labels.lambda_at(position);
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
    use super::games::PlayedGame;
    let start = Position::start();
    let mut position = start.clone();
    let level = |_| {
        let mv = position.legal_moves()[0];
        position = position.play(mv);
        ScoredMove { mv, score: Some(0) }
    };
    let mut game = PlayedGame { moves: (0..3).map(level).collect(), start, white_half_points: 2 };
    let scores = |game: &PlayedGame, lambda| {
        scores(&Vec::from_iter(game.turns()), game.white_half_points, Labels::everywhere(lambda, 0.0))
    };
    assert_eq!(scores(&game, 0.0), [Some(0); 3]);
    // White's chances are 9, 10 and 12 in 16.
    assert_eq!(scores(&game, 0.5), [Some(50), Some(-102), Some(220)]);
    game.moves[1].score = None;
    assert_eq!(scores(&game, 0.5), [Some(102), None, Some(220)]);
}
