//! A node of quiescence.

use crate::chess::{Move, Position};
use crate::search::table::Entry;
use crate::search::{Ply, Score, Window};

pub struct QuiescenceNode<'a> {
    pub position: &'a Position,
    /// Alpha rises with standing pat, and as moves are searched.
    pub window: Window,
    pub ply: Ply,
    /// Plies below the main search's horizon.
    pub plies: i32,
    pub entry: Option<Entry>,
    /// The table's counter, before any move is searched.
    pub fifty_move_draws: u64,
    pub raw_evaluation: Option<Score>,
    /// `None` in check, where doing nothing is not an option.
    pub stand_pat: Option<Score>,
    pub best: Score,
    pub best_move: Option<Move>,
    /// Without those that were skipped.
    pub moves_searched: i32,
}

impl<'a> QuiescenceNode<'a> {
    #[inline(always)]
    pub fn new(position: &'a Position, window: Window, ply: Ply, plies: i32) -> Self {
        Self {
            position,
            window,
            ply,
            plies,
            entry: None,
            fifty_move_draws: 0,
            raw_evaluation: None,
            stand_pat: None,
            best: -Score::INFINITE,
            best_move: None,
            moves_searched: 0,
        }
    }

    /// Takes a move's score, and says whether it raised alpha.
    #[inline(always)]
    pub fn record(&mut self, mv: Move, score: Score) -> bool {
        self.best = self.best.max(score);
        let raises_alpha = score > self.window.alpha;
        if raises_alpha {
            self.window.alpha = score;
            self.best_move = Some(mv);
        }
        raises_alpha
    }
}
