//! Singular extensions: a line that hangs on one move deserves more depth.

use std::ops::ControlFlow::{self, Break, Continue};

use super::node::Node;
use crate::chess::Move;
use crate::search::table::Entry;
use crate::search::{Bound, Depth, Score, SearchConfig, Searcher, Window};

impl<C: SearchConfig> Searcher<C> {
    /// The extension that the table's move earns, or the node's score if other moves cut off as well.
    #[inline(always)]
    pub(in crate::search) fn singular_extension<const PV: bool>(
        &mut self,
        node: &Node,
        mv: Move,
    ) -> ControlFlow<Score, Depth> {
        let knobs = self.knobs().extensions;
        if !knobs.singular || node.table_move() != Some(mv) || !self.may_extend(node) {
            return Continue(Depth::ZERO);
        }
        if node.depth.whole() < knobs.singular_depth {
            let is_extended = knobs.shallow_singular && looks_singular(node, knobs.shallow_shortfall);
            return Continue(if is_extended { Depth::ONE } else { Depth::ZERO });
        }
        let least_depth = node.depth - Depth::plies(knobs.singular_slack);
        let Some(entry) = node.entry.filter(|entry| vouches_for_move(entry, least_depth)) else {
            return Continue(Depth::ZERO);
        };

        let singular_beta = entry.score - knobs.singular_margin * node.depth.whole() / 16;
        let depth = Depth::plies((node.depth.whole() - 1) / 2);
        self.stack[node.ply].excluded = Some(mv);
        let others =
            self.search::<false>(node.position, Window::reaching(singular_beta), depth, node.ply, node.expects_cutoff);

        if self.was_stopped() {
            Break(Score::DRAW)
        } else if others < singular_beta {
            let may_double =
                knobs.double && !PV && self.stack.before(node.ply, 1).double_extensions < knobs.most_doubles as u8;
            Continue(Depth::plies(1 + i32::from(may_double && others < singular_beta - knobs.double_margin)))
        } else if knobs.multi_cut && !PV && others >= node.window.beta && !others.is_decisive() {
            Break(others)
        } else if knobs.negative && entry.score >= node.window.beta {
            Continue(Depth::plies(-knobs.negative_plies))
        } else if knobs.negative && node.expects_cutoff {
            Continue(Depth::plies(-knobs.negative_cut_node_plies))
        } else {
            Continue(Depth::ZERO)
        }
    }
}

/// Whether the entry shows that its move is good, by a search that was deep enough.
#[inline(always)]
fn vouches_for_move(entry: &Entry, least_depth: Depth) -> bool {
    matches!(entry.bound, Some(Bound::Lower | Bound::Exact)) && !entry.score.is_decisive() && entry.depth >= least_depth
}

/// A move that cut off from a position that looks this poor is likely the only one to.
#[inline(always)]
fn looks_singular(node: &Node, shortfall: i32) -> bool {
    !node.position.in_check()
        && node.evaluation + shortfall <= node.window.alpha
        && node.entry.is_some_and(|entry| entry.bound == Some(Bound::Lower))
}
