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

        let singular_beta = entry.score - self.singular_margin::<PV>(node, &entry);
        let depth = Depth::plies((node.depth.whole() - 1) / 2);
        self.stack[node.ply].excluded = Some(mv);
        let others =
            self.search::<false>(node.position, Window::reaching(singular_beta), depth, node.ply, node.expects_cutoff);

        if self.was_stopped() {
            Break(Score::DRAW)
        } else if others < singular_beta {
            Continue(self.singular_plies::<PV>(node, singular_beta - others))
        } else if knobs.multi_cut && !PV && others >= node.window.beta && !others.is_decisive() {
            Break(others.toward(node.window.beta, knobs.multi_cut_damping))
        } else if knobs.negative && entry.score >= node.window.beta {
            Continue(Depth::plies(-knobs.negative_plies))
        } else if knobs.negative && node.expects_cutoff {
            Continue(Depth::plies(-knobs.negative_cut_node_plies))
        } else {
            Continue(Depth::ZERO)
        }
    }

    /// How far below the entry's score every other move must stay.
    #[inline(always)]
    pub(in crate::search) fn singular_margin<const PV: bool>(&self, node: &Node, entry: &Entry) -> i32 {
        let knobs = &self.knobs().extensions;
        let mut quarters = 4;
        if knobs.singular_by_entry {
            quarters -= 3 * i32::from(entry.bound == Some(Bound::Exact));
            quarters += 4 * i32::from(node.was_pv && !PV);
        }
        knobs.singular_margin * node.depth.whole() * quarters / 64
    }

    /// The extension of a singular move, when the others are `gap` below that.
    #[inline(always)]
    pub(in crate::search) fn singular_plies<const PV: bool>(&self, node: &Node, gap: i32) -> Depth {
        let knobs = &self.knobs().extensions;
        let has_room = self.stack.before(node.ply, 1).double_extensions < knobs.most_doubles as u8;
        let margin = knobs.double_margin + knobs.pv_margin * i32::from(PV);
        let is_double = knobs.double && (!PV || knobs.double_on_pv) && has_room && gap > margin;
        let is_triple = is_double && knobs.triple && gap > margin + knobs.triple_margin;
        Depth::plies(1 + i32::from(is_double) + i32::from(is_triple))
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
