//! One thread's use of the table.
//!
//! A key says nothing of the fifty-move count, so three rules keep one count's mates and draws from
//! another: near the limit the count joins the key; a draw that the limit may have caused is stored
//! without its score; and a stored mate that the limit would forestall is not believed.

use std::sync::Arc;

use super::{Entry, Table};
use crate::chess::{Position, zobrist};
use crate::knobs::TableKnobs;
use crate::search::{Ply, Score};

/// The fifty-move count, in plies, from which it is part of the key.
const NEAR_FIFTY: i32 = 80;
/// Below that, the plies in a step of the count. The first two steps are one.
const STEP: i32 = 8;

pub struct ThreadTable {
    pub shared: Arc<Table>,
    /// Counts scores that the fifty-move rule decided, so that a node can tell if any lay below it.
    fifty_move_draws: u64,
}

impl ThreadTable {
    pub fn new(shared: Arc<Table>) -> Self {
        Self { shared, fifty_move_draws: 0 }
    }

    #[inline(always)]
    pub fn fifty_move_draws(&self) -> u64 {
        self.fifty_move_draws
    }

    #[inline(always)]
    pub fn count_fifty_move_draw(&mut self) {
        self.fifty_move_draws += 1;
    }

    #[inline(always)]
    pub fn probe(&mut self, knobs: &TableKnobs, position: &Position, ply: Ply) -> Option<Entry> {
        let mut entry = self.shared.probe(key(knobs, position), ply)?;
        let plies_left = 100 - position.halfmove_clock();
        if entry.score.plies_to_mate().is_some_and(|plies| plies - ply.index() as i32 > plies_left) {
            entry.bound = None;
        }
        let may_be_fifty_move_draw = position.halfmove_clock() >= NEAR_FIFTY && entry.score == Score::DRAW;
        self.fifty_move_draws += u64::from(may_be_fifty_move_draw);
        Some(entry)
    }

    /// `earlier_draws` is what `fifty_move_draws` gave when the node was entered.
    #[inline(always)]
    pub fn store(&self, knobs: &TableKnobs, position: &Position, ply: Ply, earlier_draws: u64, mut entry: Entry) {
        let may_be_fifty_move_draw = entry.score == Score::DRAW && self.fifty_move_draws != earlier_draws;
        if may_be_fifty_move_draw && position.halfmove_clock() < NEAR_FIFTY {
            entry.bound = None;
        }
        let key = key(knobs, position);
        if !self.shared.store(key, ply, entry)
            && knobs.newer_moves
            && let Some(mv) = entry.mv
        {
            self.shared.replace_move(key, mv);
        }
    }

    #[inline(always)]
    pub fn store_evaluation(&self, knobs: &TableKnobs, position: &Position, evaluation: Option<Score>) {
        self.shared.store_evaluation(key(knobs, position), evaluation);
    }
}

#[inline(always)]
fn key(knobs: &TableKnobs, position: &Position) -> u64 {
    match position.halfmove_clock() {
        // A step changes only the key's lowest bits, so that the entry stays in the bucket that was prefetched.
        count @ ..NEAR_FIFTY if knobs.fifty_move_steps => position.key() ^ ((count - STEP).max(0) / STEP) as u64,
        ..NEAR_FIFTY => position.key(),
        count => position.key() ^ zobrist::FIFTY_MOVE_COUNT[count as usize % 64],
    }
}
