//! The main search: fail-soft alpha-beta, as a sequence of named steps.

use std::ops::ControlFlow;

use super::node::{Candidate, Node};
use crate::chess::{Move, Position};
use crate::search::ordering::MovePicker;
use crate::search::trace::Event;
use crate::search::{Depth, Ply, Score, SearchConfig, Searcher, Window};

/// From this depth on, every fail-high is damped alike.
const LEAST_DAMPED_DEPTH: i32 = 8;

impl<C: SearchConfig> Searcher<C> {
    /// Searches a position below the root. A `PV` node may be on the principal variation, and collects it.
    #[inline(always)]
    pub(in crate::search) fn search<const PV: bool>(
        &mut self,
        position: &Position,
        window: Window,
        depth: Depth,
        ply: Ply,
        expects_cutoff: bool,
    ) -> Score {
        if depth < Depth::ONE {
            return self.quiesce::<PV>(position, window, ply);
        }
        self.search_node::<PV>(&mut Node { expects_cutoff, ..Node::new(position, window, depth, ply) })
    }

    fn search_node<const PV: bool>(&mut self, node: &mut Node) -> Score {
        self.enter_node::<PV>(node);
        if let Some(score) = self.draw_or_mate_bound(node) {
            return score;
        }
        self.prepare_evaluation(node.position, node.ply);
        self.probe_node::<PV>(node);
        if let Some(score) = self.table_cutoff::<PV>(node.entry, node.depth, node.window) {
            return score;
        }
        if let Some(score) = self.probe_tablebases(node) {
            return score;
        }
        self.prefetch_first_child(node);
        self.evaluate_node(node);
        self.credit_evaluation_change(node);
        node.depth = (node.depth + self.hindsight(node)).max(Depth::ONE);
        if let Some(score) = self.prune_node::<PV>(node) {
            self.store_evaluation(node);
            return score;
        }
        node.improving |= self.stands_at_beta(node);
        node.depth = node.depth - self.internal_iterative_reduction::<PV>(node);

        let first_window = node.window;
        let mut picker = self.picker(node, node.table_move());
        while let Some(mv) = self.next_move(&mut picker, node.position) {
            if Some(mv) == node.excluded {
                continue;
            }
            let candidate = self.candidate(node, mv);
            if self.prunes_move(node, candidate, &mut picker) {
                continue;
            }
            let singular_extension = match self.singular_extension::<PV>(node, mv) {
                ControlFlow::Continue(extension) => extension,
                ControlFlow::Break(score) => return score,
            };
            let score = self.search_move::<PV>(node, candidate, singular_extension);
            if self.was_stopped() {
                return Score::DRAW;
            }
            if node.record(mv, score) && PV {
                self.stack.extend_line(node.ply, mv);
                node.depth = node.depth - self.reduction_after_alpha(node);
            }
            if node.has_cut_off() {
                break;
            }
        }
        if node.move_count == 0 {
            return self.without_moves(node);
        }
        node.best = self.damped(node);
        self.update_histories_and_table::<PV>(node, first_window);
        node.best
    }

    #[inline(always)]
    pub(in crate::search) fn enter_node<const PV: bool>(&mut self, node: &mut Node) {
        let after = self.stack.before(node.ply, 1).mv;
        self.config.observe(|| Event::Node { ply: node.ply, depth: node.depth, window: node.window, after });
        if PV {
            self.stack.clear_line(node.ply);
        }
        if self.knobs().extensions.singular {
            node.excluded = self.stack[node.ply].excluded.take();
        }
        node.fifty_move_draws = self.table.fifty_move_draws();
        self.stack[node.ply.next()].killers = [None; 2];
    }

    /// The score of a node that needs no search.
    #[inline(always)]
    fn draw_or_mate_bound(&mut self, node: &Node) -> Option<Score> {
        if self.was_stopped() || self.is_drawn(node.position, node.ply) {
            return Some(Score::DRAW);
        }
        if node.ply == Ply::LAST {
            return Some(self.evaluate(node.position));
        }
        self.mate_distance(node).or_else(|| self.upcoming_repetition(node))
    }

    /// Nothing here is better than mating with the next move, or worse than being mated now.
    #[inline(always)]
    fn mate_distance(&self, node: &Node) -> Option<Score> {
        if !self.knobs().search.mate_distance {
            return None;
        }
        let best = Score::mate_at(node.ply.next());
        if best <= node.window.alpha {
            return Some(best);
        }
        let worst = Score::mated_at(node.ply);
        (worst >= node.window.beta).then_some(worst)
    }

    /// A side that can repeat has at least a draw, which is enough when beta is no higher.
    #[inline(always)]
    fn upcoming_repetition(&self, node: &Node) -> Option<Score> {
        if !self.knobs().search.upcoming_repetition {
            return None;
        }
        (node.window.beta <= Score::DRAW && self.repetitions.can_repeat(node.position, node.ply)).then_some(Score::DRAW)
    }

    #[inline(always)]
    fn probe_tablebases(&self, node: &Node) -> Option<Score> {
        let score = self.endings.score(node.position, node.ply)?;
        self.timer.count_tablebase_hit();
        Some(score)
    }

    /// The replies were searched only for whether they reach beta, so a lead beyond it is partly luck.
    #[inline(always)]
    pub(in crate::search) fn damped(&self, node: &Node) -> Score {
        if !self.knobs().search.damping || !node.window.is_overshot_by(node.best) {
            return node.best;
        }
        node.best.toward(node.window.beta, 100 / (node.depth.whole().min(LEAST_DAMPED_DEPTH) + 1))
    }

    /// The table's move comes first, so its entry can travel while this node is evaluated.
    #[inline(always)]
    fn prefetch_first_child(&self, node: &Node) {
        if let Some(mv) = node.table_move() {
            self.prefetch_entry(node.position, mv);
        }
    }

    /// Fills in the node's evaluations.
    #[inline(always)]
    pub(in crate::search) fn evaluate_node(&mut self, node: &mut Node) {
        let Node { position, ply, .. } = *node;
        let with_signals = self.knobs().main_search_reads_signals().then(|| self.evaluate_with_signals(position, ply));
        if position.in_check() {
            self.stack[ply].evaluation = None;
            return;
        }
        let raw = with_signals.unwrap_or_else(|| self.stored_or_fresh_evaluation(position, node.entry));
        node.raw_evaluation = Some(raw);
        node.correction = self.correction(position, ply);
        node.evaluation = self.corrected(position, raw, node.correction);
        node.estimate = self.refined_by_table(node.evaluation, node.entry);
        node.improving = self.is_improving(node);
        self.stack[ply].evaluation = Some(node.evaluation);
    }

    /// Whether the evaluation has risen since this side was last to move and not in check.
    #[inline(always)]
    fn is_improving(&self, node: &Node) -> bool {
        if !self.knobs().pruning.improving {
            return false;
        }
        let earlier = self.stack.before(node.ply, 2).evaluation.or(self.stack.before(node.ply, 4).evaluation);
        earlier.is_none_or(|earlier| node.evaluation > earlier)
    }

    /// Such a node should cut off, so its moves deserve the care of an improving one.
    #[inline(always)]
    pub(in crate::search) fn stands_at_beta(&self, node: &Node) -> bool {
        self.knobs().pruning.improving_at_beta && !node.position.in_check() && node.evaluation >= node.window.beta
    }

    #[inline(always)]
    pub(in crate::search) fn probe_node<const PV: bool>(&mut self, node: &mut Node) {
        if node.excluded.is_none() {
            node.entry = self.probe_table(node.position, node.ply);
        }
        node.was_pv = PV || node.entry.is_some_and(|entry| entry.was_pv);
        if self.knobs().table.inherits_pv {
            // A search that leaves a move out is of the node that has just set the flag.
            node.was_pv |= node.excluded.is_some() && self.stack[node.ply].was_pv;
            self.stack[node.ply].was_pv = node.was_pv;
        }
    }

    #[inline(always)]
    pub(in crate::search) fn picker(&self, node: &mut Node, first: Option<Move>) -> MovePicker {
        node.context = self.history_context(node.position, node.ply);
        let [killer, older_killer] = self.stack[node.ply].killers;
        let countermove = self.history.countermove(&self.knobs().ordering, &node.context);
        MovePicker::all(first, [killer, older_killer, countermove], node.context)
    }

    /// Not every move is foreseen, so its entry in the table is asked for here too.
    #[inline(always)]
    pub(in crate::search) fn candidate(&self, node: &mut Node, mv: Move) -> Candidate {
        self.prefetch_entry(node.position, mv);
        node.move_count += 1;
        let is_quiet = !node.position.is_noisy(mv);
        let history = match is_quiet {
            true => self.history.quiet(&self.knobs().ordering, node.position, &node.context, mv),
            false => self.capture_merit(node, mv),
        };
        Candidate { mv, is_quiet, history }
    }

    /// Doubled, since a quiet move's history is a sum of several.
    #[inline(always)]
    fn capture_merit(&self, node: &Node, mv: Move) -> i32 {
        let knobs = self.knobs();
        if !(knobs.reductions.by_capture_history && knobs.reductions.by_history && self.is_logarithmic()) {
            return 0;
        }
        node.position
            .victim(mv)
            .map_or(0, |victim| 2 * self.history.capture(&knobs.ordering, node.position, mv, victim))
    }
}
