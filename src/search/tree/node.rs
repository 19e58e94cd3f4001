//! A node of the main search, and a move being tried at one.

use arrayvec::ArrayVec;

use crate::chess::{Move, Position};
use crate::search::ordering::HistoryContext;
use crate::search::table::Entry;
use crate::search::{Depth, Ply, Score, Window};

pub struct Node<'a> {
    pub position: &'a Position,
    /// Alpha rises as moves are searched.
    pub window: Window,
    pub depth: Depth,
    pub ply: Ply,
    /// A cut node: the parent expects it to fail high.
    pub expects_cutoff: bool,
    /// Left out, to learn whether it is singular.
    pub excluded: Option<Move>,
    pub entry: Option<Entry>,
    /// The node is on the principal variation, or has been.
    pub was_pv: bool,
    /// The table's counter on entry.
    pub fifty_move_draws: u64,

    /// The evaluator's own score; `None` in check.
    pub raw_evaluation: Option<Score>,
    /// That score, corrected. Like `estimate`, it means nothing in check.
    pub evaluation: Score,
    /// What correction history added to it.
    pub correction: i32,
    /// The best guess at the result, before any move is searched.
    pub estimate: Score,
    pub improving: bool,
    pub context: HistoryContext,

    /// Legal moves met so far, pruned ones too.
    pub move_count: i32,
    pub best: Score,
    pub best_move: Option<Move>,
    /// The first moves that were searched and did not cut off.
    pub tried: ArrayVec<Move, 32>,
}

impl<'a> Node<'a> {
    #[inline(always)]
    pub fn new(position: &'a Position, window: Window, depth: Depth, ply: Ply) -> Self {
        Self {
            position,
            window,
            depth,
            ply,
            expects_cutoff: false,
            excluded: None,
            entry: None,
            was_pv: false,
            fifty_move_draws: 0,
            raw_evaluation: None,
            evaluation: Score::DRAW,
            correction: 0,
            estimate: Score::DRAW,
            improving: false,
            context: HistoryContext::default(),
            move_count: 0,
            best: -Score::INFINITE,
            best_move: None,
            tried: ArrayVec::new(),
        }
    }

    #[inline(always)]
    pub fn table_move(&self) -> Option<Move> {
        self.entry?.mv
    }

    #[inline(always)]
    pub fn has_noisy_table_move(&self) -> bool {
        self.table_move().is_some_and(|mv| self.position.is_noisy(mv))
    }

    /// Takes a move's score, and says whether it raised alpha.
    #[inline(always)]
    pub fn record(&mut self, mv: Move, score: Score) -> bool {
        self.best = self.best.max(score);
        if score < self.window.beta {
            let _ = self.tried.try_push(mv);
        }
        let raises_alpha = score > self.window.alpha;
        if raises_alpha {
            self.window.alpha = score;
            self.best_move = Some(mv);
        }
        raises_alpha
    }

    #[inline(always)]
    pub fn has_cut_off(&self) -> bool {
        self.best >= self.window.beta
    }
}

#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    /// Neither a capture nor a promotion. Known before the move is made, which removes the victim.
    pub is_quiet: bool,
    pub history: i32,
}
