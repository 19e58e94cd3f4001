//! Repetitions, of positions in the game and in the tree.

use super::Ply;
use crate::chess::{Bitboard, Game, Move, MoveKind, Position};

/// The positions before the current one: the game's, then the line's.
#[derive(Default)]
pub struct Repetitions {
    earlier: Vec<Earlier>,
    /// Those before this index lie behind a null move, and cannot really recur.
    first_reachable: usize,
}

#[derive(Clone, Copy)]
struct Earlier {
    key: u64,
    /// Known only for positions in the tree.
    occupied: Bitboard,
}

/// What `hide_earlier` changed.
pub struct Hidden(usize);

impl Repetitions {
    pub fn start(&mut self, game: &Game, room: usize) {
        self.earlier.clear();
        self.earlier.extend(game.earlier_keys().iter().map(|&key| Earlier { key, occupied: Bitboard::EMPTY }));
        self.earlier.reserve(room);
        self.first_reachable = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, position: &Position) {
        self.earlier.push(Earlier { key: position.key(), occupied: position.occupied() });
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.earlier.pop();
    }

    /// For a null move, across which nothing repeats.
    #[inline(always)]
    pub fn hide_earlier(&mut self) -> Hidden {
        Hidden(std::mem::replace(&mut self.first_reachable, self.earlier.len()))
    }

    #[inline(always)]
    pub fn restore(&mut self, hidden: Hidden) {
        self.first_reachable = hidden.0;
    }

    /// Every second position that could recur, from `nearest` plies back, with its distance.
    #[inline(always)]
    fn reversible(&self, position: &Position, nearest: usize) -> impl Iterator<Item = (usize, Earlier)> {
        let reach = (position.halfmove_clock() as usize).min(self.earlier.len() - self.first_reachable);
        (nearest..reach + 1).step_by(2).map(|distance| (distance, self.earlier[self.earlier.len() - distance]))
    }

    /// One earlier occurrence inside the tree is a draw, since the side that repeated can do so again.
    /// In the game's history, the root included, it takes two.
    #[inline(always)]
    pub fn is_draw(&self, position: &Position, ply: Ply) -> bool {
        let mut seen_in_history = false;
        for (distance, earlier) in self.reversible(position, 4) {
            if earlier.key == position.key() {
                if distance < ply.index() || seen_in_history {
                    return true;
                }
                seen_in_history = true;
            }
        }
        false
    }

    /// Whether one move leads back to a position inside the tree.
    #[inline(always)]
    pub fn can_repeat(&self, position: &Position, ply: Ply) -> bool {
        let mut in_tree = self.reversible(position, 3).take_while(|&(distance, _)| distance < ply.index());
        in_tree.any(|(_, earlier)| {
            let from = position.occupied() & !earlier.occupied;
            let to = earlier.occupied & !position.occupied();
            let mv = Move::new(from.first(), to.first(), MoveKind::Normal);
            !from.several() && position.likely_key_after(mv) == earlier.key && position.is_legal(mv)
        })
    }
}
