//! How the best move and its score have changed from one iteration to the next.

use crate::chess::Move;
use crate::search::Score;

#[derive(Clone, Copy, Default)]
pub struct Trend {
    best_move: Option<Move>,
    /// Of the iterations so far, the later ones counting more.
    average: Option<Score>,
    /// The iterations that have kept the best move.
    pub stable_iterations: usize,
    /// How far the last score is below the average of those before it.
    pub fall: i32,
}

impl Trend {
    /// Takes an iteration's result.
    pub fn note(&mut self, mv: Move, score: Score) {
        self.stable_iterations = if self.best_move == Some(mv) { self.stable_iterations + 1 } else { 0 };
        self.best_move = Some(mv);
        let average = self.average.unwrap_or(score);
        self.fall = average - score;
        self.average = Some(average.toward(score, 33));
    }
}
