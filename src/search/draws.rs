//! Draws by rule, and the trail of positions that shows repetitions.

use super::{Config, Ply, Score, Searcher, Window};
use crate::chess::{Bitboard, Game, Move, MoveKind, Position};

/// The positions before the current one: the game's, then the line's.
#[derive(Default)]
pub struct Trail {
    /// Keys, with the occupied squares of those in the tree.
    steps: Vec<(u64, Bitboard)>,
    /// Steps before this one lie behind a null move, and cannot really recur.
    pub horizon: usize,
}

impl Trail {
    pub fn start(&mut self, game: &Game, room: usize) {
        self.steps.clear();
        self.steps.extend(game.earlier_keys().iter().map(|&key| (key, Bitboard::EMPTY)));
        self.steps.reserve(room);
        self.horizon = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, position: &Position) {
        self.steps.push((position.key(), position.occupied()));
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.steps.pop();
    }

    /// Hides every step so far, and returns the horizon to restore.
    pub fn hide(&mut self) -> usize {
        std::mem::replace(&mut self.horizon, self.steps.len())
    }

    /// Every second step that could recur, from `nearest` plies back, with its distance.
    #[inline(always)]
    fn reversible(&self, position: &Position, nearest: usize) -> impl Iterator<Item = (usize, (u64, Bitboard))> {
        let reach = (position.halfmove_clock() as usize).min(self.steps.len() - self.horizon);
        (nearest..reach + 1).step_by(2).map(|distance| (distance, self.steps[self.steps.len() - distance]))
    }

    /// One earlier occurrence inside the tree is a draw, since the side that repeated can do so again.
    /// In the game's history, the root included, it takes two.
    #[inline(always)]
    fn repeats(&self, position: &Position, ply: Ply) -> bool {
        let mut seen_in_history = false;
        self.reversible(position, 4).any(|(distance, (key, _))| {
            key == position.key() && (distance < ply.index() || std::mem::replace(&mut seen_in_history, true))
        })
    }

    /// Whether one move leads back to a position inside the tree.
    #[inline(always)]
    fn can_repeat(&self, position: &Position, ply: Ply) -> bool {
        self.reversible(position, 3).take_while(|&(distance, _)| distance < ply.index()).any(|(_, (key, occupied))| {
            let (from, to) = (position.occupied() & !occupied, occupied & !position.occupied());
            let mv = Move::new(from.first(), to.first(), MoveKind::Normal);
            !from.several() && position.likely_key_after(mv) == key && position.is_legal(mv)
        })
    }
}

impl<C: Config> Searcher<C> {
    #[inline(always)]
    pub(super) fn is_drawn(&mut self, position: &Position, ply: Ply) -> bool {
        if position.is_fifty_move_draw() {
            self.fifty_move_draws += 1;
            return true;
        }
        self.trail.repeats(position, ply) || position.lacks_mating_material()
    }

    /// A side that can repeat has at least a draw, which is enough when beta is no higher.
    #[inline(always)]
    pub(super) fn upcoming_repetition(&self, position: &Position, window: Window, ply: Ply) -> Option<Score> {
        if !self.knobs().search.upcoming_repetition {
            return None;
        }
        (window.beta <= Score::DRAW && self.trail.can_repeat(position, ply)).then_some(Score::DRAW)
    }
}
