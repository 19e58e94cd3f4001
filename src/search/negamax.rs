//! The main search: fail-soft alpha-beta, as a sequence of named steps.

use std::ops::ControlFlow;

use super::node::{Candidate, Node};
use super::picker::Picker;
use super::trace::Event;
use super::{Config, Depth, Ply, Score, Searcher, Window};
use crate::chess::{Move, Position};

impl<C: Config> Searcher<C> {
    /// Searches a position below the root. A `PV` node may be on the principal variation, and collects it.
    #[inline(always)]
    pub(super) fn search<const PV: bool>(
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
        self.open::<PV>(node);
        if let Some(score) = self.decided(node) {
            return score;
        }
        self.anticipate(node.position, node.ply);
        self.look_up::<PV>(node);
        if let Some(score) = self.table_cutoff::<PV>(node.entry, node.depth, node.window) {
            return score;
        }
        if let Some(score) = self.known_ending(node) {
            return score;
        }
        self.assess(node);
        node.depth = (node.depth + self.hindsight(node)).max(Depth::ONE);
        if let Some(score) = self.prune_node::<PV>(node) {
            return score;
        }
        node.depth = node.depth - self.internal_iterative_reduction::<PV>(node);

        let first_window = node.window;
        let mut picker = self.picker(node, node.table_move());
        while let Some(mv) = picker.next(&self.config, node.position, &self.history) {
            if Some(mv) == node.excluded {
                continue;
            }
            let candidate = self.consider(node, mv);
            if self.prunes_move(node, candidate, &mut picker) {
                continue;
            }
            let singular_extension = match self.singularity::<PV>(node, mv) {
                ControlFlow::Continue(extension) => extension,
                ControlFlow::Break(score) => return score,
            };
            let score = self.search_move::<PV>(node, candidate, singular_extension);
            if self.stopped {
                return Score::DRAW;
            }
            if node.record(mv, score) && PV {
                self.stack.extend_line(node.ply, mv);
            }
            if node.has_cut_off() {
                break;
            }
        }
        if node.move_count == 0 {
            return self.without_moves(node);
        }
        self.conclude(node, first_window);
        node.best
    }

    /// Plays a move and searches it, as cheaply as will show whether it raises alpha.
    #[inline(always)]
    pub(super) fn search_move<const PV: bool>(
        &mut self,
        node: &Node,
        candidate: Candidate,
        singular_extension: Depth,
    ) -> Score {
        let child = &mut node.position.clone();
        child.make(candidate.mv);
        self.descend(node.position, candidate.mv, node.ply);
        let extension = self.extend(node, candidate, child, singular_extension);
        let mut depth = node.depth - Depth::ONE + extension;
        let (ply, alpha) = (node.ply.next(), node.window.alpha);

        // The first move is expected to be the best, so it gets the node's whole window at once.
        let is_first = node.move_count == 1;
        let mut score = Score::INFINITE;
        if !is_first {
            let scout = self.scout_window(node);
            let reduced = (depth - self.reduction::<PV>(node, candidate, child)).max(Depth::ONE);
            if reduced < depth {
                self.stack[node.ply].reduction = depth - reduced;
                score = -self.search::<false>(child, -scout, reduced, ply, true);
                self.stack[node.ply].reduction = Depth::ZERO;
                depth = depth + self.research_adjustment(node, score);
            }
            if score > alpha && (score == Score::INFINITE || reduced < depth) {
                score = -self.search::<false>(child, -scout, depth, ply, !node.expects_cutoff);
            }
        }
        if is_first || (PV && score > alpha) {
            score = -self.search::<PV>(child, -node.window, depth, ply, !PV && !node.expects_cutoff);
        }
        self.ascend();
        score
    }

    /// Principal variation search: later moves need only be shown to be no better than alpha.
    #[inline(always)]
    fn scout_window(&self, node: &Node) -> Window {
        if self.knobs().search.zero_window { Window::reaching(node.window.alpha + 1) } else { node.window }
    }

    #[inline(always)]
    pub(super) fn open<const PV: bool>(&mut self, node: &mut Node) {
        let after = self.stack.before(node.ply, 1).mv;
        self.config.observe(|| Event::Node { ply: node.ply, depth: node.depth, window: node.window, after });
        if PV {
            self.stack.clear_line(node.ply);
        }
        if self.knobs().extensions.singular {
            node.excluded = self.stack[node.ply].excluded.take();
        }
        node.fifty_move_draws = self.fifty_move_draws;
        self.stack[node.ply.next()].killers = [None; 2];
        if self.knobs().reductions.by_refutations {
            self.stack[node.ply.next().next()].cutoffs = 0;
        }
    }

    /// The score of a node that needs no search.
    #[inline(always)]
    fn decided(&mut self, node: &Node) -> Option<Score> {
        if self.stopped || self.is_drawn(node.position, node.ply) {
            return Some(Score::DRAW);
        }
        if node.ply == Ply::LAST {
            return Some(self.evaluate(node.position));
        }
        self.mate_distance(node).or_else(|| self.upcoming_repetition(node.position, node.window, node.ply))
    }

    /// Nothing here is better than mating with the next move, or worse than being mated now.
    #[inline(always)]
    fn mate_distance(&self, node: &Node) -> Option<Score> {
        if !self.knobs().search.mate_distance {
            return None;
        }
        let (best, worst) = (Score::mate_at(node.ply.next()), Score::mated_at(node.ply));
        (best <= node.window.alpha).then_some(best).or((worst >= node.window.beta).then_some(worst))
    }

    #[inline(always)]
    pub(super) fn look_up<const PV: bool>(&mut self, node: &mut Node) {
        if node.excluded.is_none() {
            node.entry = self.probe(node.position, node.ply);
        }
        node.was_pv = PV || node.entry.is_some_and(|entry| entry.was_pv);
    }

    #[inline(always)]
    pub(super) fn picker(&self, node: &mut Node, first: Option<Move>) -> Picker {
        node.context = self.context(node.position, node.ply);
        let [killer, older_killer] = self.stack[node.ply].killers;
        let countermove = self.history.countermove(&self.knobs().ordering, &node.context);
        Picker::all(first, [killer, older_killer, countermove], node.context)
    }

    /// The table's entry is asked for here, so that it travels while the move is judged and made.
    #[inline(always)]
    pub(super) fn consider(&self, node: &mut Node, mv: Move) -> Candidate {
        self.prefetch(node.position, mv);
        node.move_count += 1;
        let is_quiet = !node.position.is_noisy(mv);
        let history =
            if is_quiet { self.history.quiet(&self.knobs().ordering, node.position, &node.context, mv) } else { 0 };
        Candidate { mv, is_quiet, history }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, position: &Position, mv: Move) {
        if self.knobs().table.enabled {
            self.table.prefetch(position.likely_key_after(mv));
        }
    }
}
