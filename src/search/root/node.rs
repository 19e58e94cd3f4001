//! The root node, which prunes nothing, may be limited to some moves, and keeps its best line.

use std::time::Duration;

use super::lines::Root;
use crate::search::tree::Node;
use crate::search::{Bound, Depth, Line, Ply, Progress, Report, Score, SearchConfig, Searcher, Window};

/// From here on, root moves and bounds are announced.
const LONG_SEARCH: Duration = Duration::from_secs(2);

impl<C: SearchConfig> Searcher<C> {
    pub(super) fn search_root<const PV: bool>(&mut self, root: &mut Root, window: Window, depth: Depth) -> Score {
        let node = &mut Node::new(root.game.position(), window, depth, Ply::ROOT);
        self.root_width = window.beta - window.alpha;
        self.enter_node::<PV>(node);
        self.probe_node::<PV>(node);
        self.evaluate_node(node);

        let announces = self.is_long_search();
        // A move that the tablebases rank lower waits for a later line.
        let best_rank = root.first_open_move().and_then(|mv| self.endings.rank(mv));
        let mut picker = self.picker(node, root.first_move.or(node.table_move()));
        while let Some(mv) = self.next_move(&mut picker, node.position) {
            let is_open = !root.is_taken(mv) && self.endings.rank(mv) == best_rank;
            let Some(index) = root.index_of(mv).filter(|_| is_open) else {
                continue;
            };
            let candidate = self.candidate(node, mv);
            if announces {
                let number = (node.move_count as usize + root.finished.len()) as u32;
                (root.progress)(Progress::RootMove { depth: self.root_depth as u32, mv, number });
            }
            let nodes_before = self.nodes();
            let score = self.search_move::<PV>(node, candidate, Depth::ZERO);
            root.moves[index].nodes += self.nodes() - nodes_before;
            if self.was_stopped() {
                return Score::DRAW;
            }
            if node.record(mv, score) {
                let rest = if PV { self.stack.line(Ply::ROOT.next()) } else { &[] };
                root.candidate = Some(Line {
                    moves: root.playable(mv, rest),
                    score: self.endings.root_score(mv, score),
                    bound: window.bound_of(score),
                    depth: self.root_depth as u32,
                });
                root.first_move = Some(mv);
            }
            if node.has_cut_off() {
                break;
            }
        }
        // With moves left out, the result is not this position's.
        if root.finished.is_empty() && best_rank.is_none() && root.moves.len() == node.position.count_moves() {
            self.update_histories_and_table::<PV>(node, window);
        }
        node.best
    }

    /// Tells a waiting user that the best line's score has left its window.
    pub(super) fn announce_bound(&self, root: &mut Root, score: Score, bound: Bound) {
        if let Some(mv) = root.first_move.filter(|_| root.finished.is_empty() && self.is_long_search()) {
            let line = Line { moves: vec![mv], score, bound, depth: self.root_depth as u32 };
            (root.progress)(Progress::Bound(&self.report(vec![line])));
        }
    }

    pub(super) fn report(&self, lines: Vec<Line>) -> Report {
        Report {
            lines,
            selective_depth: self.selective_depth.0.into(),
            nodes: self.timer.total_nodes(),
            quiescence_nodes: self.quiescence_nodes,
            tablebase_hits: self.timer.tablebase_hits() + self.endings.ranked_moves() as u64,
            elapsed: self.timer.elapsed(),
        }
    }

    fn is_long_search(&self) -> bool {
        self.timer.elapsed() >= LONG_SEARCH
    }
}
