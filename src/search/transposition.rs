//! How the search uses the table.
//!
//! A key says nothing of the fifty-move count, so three rules keep one count's mates and draws from
//! another: near the limit the count joins the key; a draw that the limit may have caused is stored
//! without its score; and a stored mate that the limit would forestall is not believed.

use super::leaf::Leaf;
use super::node::Node;
use super::table::Entry;
use super::trace::Exit;
use super::{Bound, Config, Depth, Ply, Score, Searcher, Window};
use crate::chess::{Position, zobrist};

/// The fifty-move count, in plies, from which it is part of the key.
const NEAR_FIFTY: i32 = 80;

#[inline(always)]
fn table_key(position: &Position) -> u64 {
    match position.halfmove_clock() {
        ..NEAR_FIFTY => position.key(),
        count => position.key() ^ zobrist::FIFTY_MOVE_COUNT[count as usize % 64],
    }
}

impl<C: Config> Searcher<C> {
    #[inline(always)]
    pub(super) fn probe(&mut self, position: &Position, ply: Ply) -> Option<Entry> {
        if !self.knobs().table.enabled {
            return None;
        }
        let mut entry = self.table.probe(table_key(position), ply)?;
        let plies_left = 100 - position.halfmove_clock();
        if entry.score.plies_to_mate().is_some_and(|plies| plies - ply.index() as i32 > plies_left) {
            entry.bound = None;
        }
        self.fifty_move_draws += u64::from(position.halfmove_clock() >= NEAR_FIFTY && entry.score == Score::DRAW);
        Some(entry)
    }

    /// `fifty_move_draws` is what that counter read when the node was entered.
    #[inline(always)]
    pub(super) fn store(&self, position: &Position, ply: Ply, fifty_move_draws: u64, mut entry: Entry) {
        if !self.knobs().table.enabled {
            return;
        }
        if entry.score == Score::DRAW
            && self.fifty_move_draws != fifty_move_draws
            && position.halfmove_clock() < NEAR_FIFTY
        {
            entry.bound = None;
        }
        self.table.store(table_key(position), ply, entry);
    }

    #[inline(always)]
    pub(super) fn store_node(&self, node: &Node, score: Score, bound: Bound, depth: Depth) {
        // With a move left out, the result is not this position's.
        if node.excluded.is_none() {
            let entry = Entry {
                mv: node.best_move,
                score,
                bound: Some(bound),
                evaluation: node.raw_evaluation,
                depth,
                was_pv: node.was_pv,
            };
            self.store(node.position, node.ply, node.fifty_move_draws, entry);
        }
    }

    #[inline(always)]
    pub(super) fn store_leaf(&self, leaf: &Leaf, exit: Exit) {
        if !self.knobs().quiescence.table {
            return;
        }
        let (bound, depth) = match exit {
            Exit::StandPat | Exit::HangingPiece | Exit::Cutoff => (Bound::Lower, Depth::ZERO),
            Exit::NoMoreMoves => (Bound::Upper, Depth::ZERO),
            Exit::Checkmate => (Bound::Exact, self.terminal_depth(Depth::ZERO)),
            _ => return,
        };
        let was_pv = leaf.entry.is_some_and(|entry| entry.was_pv);
        let entry = Entry {
            mv: leaf.best_move,
            score: leaf.best,
            bound: Some(bound),
            evaluation: leaf.raw_evaluation,
            depth,
            was_pv,
        };
        self.store(leaf.position, leaf.ply, leaf.fifty_move_draws, entry);
    }

    /// A stored score that is deep enough and outside the window. Never on the principal variation,
    /// which would end there.
    #[inline(always)]
    pub(super) fn table_cutoff<const PV: bool>(
        &self,
        entry: Option<Entry>,
        depth: Depth,
        window: Window,
    ) -> Option<Score> {
        if !self.knobs().table.cutoffs || PV {
            return None;
        }
        let entry = entry.filter(|entry| entry.depth >= depth)?;
        let bound = entry.bound?;
        (bound == Bound::Exact || bound == window.bound_of(entry.score)).then_some(entry.score)
    }

    /// A search, however shallow, knows better than the evaluation.
    #[inline(always)]
    pub(super) fn refined(&self, evaluation: Score, entry: Option<Entry>) -> Score {
        if !self.knobs().table.refines_evaluation {
            return evaluation;
        }
        match entry {
            Some(Entry { score, bound: Some(bound), .. })
                if !score.is_decisive() && bound.settles(score, evaluation) =>
            {
                score
            }
            _ => evaluation,
        }
    }
}
