//! The root node, which prunes nothing, may be limited to some moves, and keeps its best line.

use std::time::Duration;

use super::node::Node;
use super::root_lines::Root;
use super::{Bound, Config, Depth, Line, Ply, Progress, Report, Score, Searcher, Window};

/// From here on, root moves and bounds are announced.
const LONG_SEARCH: Duration = Duration::from_secs(2);

impl<C: Config> Searcher<C> {
    pub(super) fn search_root<const PV: bool>(&mut self, root: &mut Root, window: Window, depth: Depth) -> Score {
        let node = &mut Node::new(root.game.position(), window, depth, Ply::ROOT);
        self.open::<PV>(node);
        self.look_up::<PV>(node);
        self.assess(node);

        let announces = self.is_long_search();
        // A move that the tablebases rank lower waits for a later line.
        let best_rank =
            root.moves.iter().find(|&&(mv, _)| !root.is_taken(mv)).and_then(|&(mv, _)| self.endings.rank(mv));
        let mut picker = self.picker(node, root.favourite.or(node.table_move()));
        while let Some(mv) = picker.next(&self.config, node.position, &self.history) {
            let is_open = !root.is_taken(mv) && self.endings.rank(mv) == best_rank;
            let Some(index) = root.moves.iter().position(|&(allowed, _)| allowed == mv).filter(|_| is_open) else {
                continue;
            };
            let candidate = self.consider(node, mv);
            if announces {
                let number = (node.move_count as usize + root.finished.len()) as u32;
                (root.progress)(Progress::RootMove { depth: self.iteration as u32, mv, number });
            }
            let nodes_before = self.nodes;
            let score = self.search_move::<PV>(node, candidate, Depth::ZERO);
            root.moves[index].1 += self.nodes - nodes_before;
            if self.stopped {
                return Score::DRAW;
            }
            if node.record(mv, score) {
                let rest = if PV { self.stack.line(Ply::ROOT.next()) } else { &[] };
                let moves = root.playable([mv].into_iter().chain(rest.iter().copied()));
                let (bound, score) = (window.bound_of(score), self.endings.root_score(mv, score));
                root.candidate = Some(Line { moves, score, bound, depth: self.iteration as u32 });
                root.favourite = Some(mv);
            }
            if node.has_cut_off() {
                break;
            }
        }
        // With moves left out, the result is not this position's.
        if root.finished.is_empty() && best_rank.is_none() && root.moves.len() == node.position.count_moves() {
            self.conclude(node, window);
        }
        node.best
    }

    /// Tells a waiting user that the best line's score has left its window.
    pub(super) fn announce_bound(&self, root: &mut Root, score: Score, bound: Bound) {
        if let Some(mv) = root.favourite.filter(|_| root.finished.is_empty() && self.is_long_search()) {
            let line = Line { moves: vec![mv], score, bound, depth: self.iteration as u32 };
            (root.progress)(Progress::Bound(&self.report(vec![line])));
        }
    }

    pub(super) fn report(&self, lines: Vec<Line>) -> Report {
        Report {
            lines,
            selective_depth: self.deepest.0.into(),
            nodes: self.timer.total_nodes(self.nodes),
            quiescence_nodes: self.quiescence_nodes,
            tablebase_hits: self.timer.tablebase_hits() + self.endings.ranked_moves() as u64,
            elapsed: self.timer.elapsed(),
        }
    }

    fn is_long_search(&self) -> bool {
        self.timer.elapsed() >= LONG_SEARCH
    }
}
