//! One thread's search state, and stepping along a line.

use std::sync::Arc;

use super::correction::Corrections;
use super::depth::MAX_PLY;
use super::draws::Trail;
use super::history::{History, Slot};
use super::stack::Stack;
use super::{Config, Depth, Endings, Ply, Table, Timer};
use crate::chess::{Game, Move, Position};
use crate::eval::Evaluator;
use crate::knobs::Knobs;

/// Aligned, so that threads whose searchers lie side by side share no cache line.
#[repr(align(128))]
pub struct Searcher<C: Config> {
    pub config: C,
    pub table: Arc<Table>,
    pub evaluator: C::Evaluator,
    pub endings: Endings,
    pub(super) history: History,
    pub(super) corrections: Corrections,
    pub(super) stack: Stack,
    pub(super) trail: Trail,
    pub(super) timer: Timer,
    /// Once set, every score on the way back up is meaningless.
    pub(super) stopped: bool,
    pub(super) nodes: u64,
    next_poll: u64,
    pub(super) quiescence_nodes: u64,
    /// Counts scores that the fifty-move rule decided, so that a node can tell if any lay below it.
    pub(super) fifty_move_draws: u64,
    pub(super) deepest: Ply,
    /// The depth of the current iteration.
    pub(super) iteration: i32,
    /// While a null-move cutoff is verified, no null move is tried before this ply.
    pub(super) first_null_ply: Ply,
}

impl<C: Config> Searcher<C> {
    pub fn new(config: C, evaluator: C::Evaluator, table: Arc<Table>) -> Self {
        Self {
            config,
            table,
            evaluator,
            endings: Endings::default(),
            history: History::new(),
            corrections: Corrections::new(),
            stack: Stack::new(),
            trail: Trail::default(),
            timer: Timer::unlimited(),
            stopped: false,
            nodes: 0,
            next_poll: 0,
            quiescence_nodes: 0,
            fifty_move_draws: 0,
            deepest: Ply::ROOT,
            iteration: 0,
            first_null_ply: Ply::ROOT,
        }
    }

    #[inline(always)]
    pub(super) fn knobs(&self) -> &Knobs {
        self.config.knobs()
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    pub fn was_stopped(&self) -> bool {
        self.stopped
    }

    /// Forgets all that earlier searches taught this thread.
    pub fn clear(&mut self) {
        self.history.clear(&self.config.knobs().ordering);
        if self.knobs().evaluation.correction_history {
            self.corrections.clear();
        }
    }

    /// Gets ready to search the game's current position.
    pub fn begin(&mut self, game: &Game, timer: Timer) {
        self.evaluator.start(game.position());
        self.trail.start(game, MAX_PLY);
        self.stack.start();
        if self.knobs().reductions.spare_history {
            self.history.forget_cutoffs();
        }
        (self.timer, self.nodes, self.quiescence_nodes, self.deepest) = (timer, 0, 0, Ply::ROOT);
        self.poll();
    }

    /// Notes that `mv` is being played from `position`, which counts as a node.
    #[inline(always)]
    pub(super) fn descend(&mut self, position: &Position, mv: Move, ply: Ply) {
        self.evaluator.push(position, mv);
        self.step(position, Some(mv), ply);
    }

    #[inline(always)]
    pub(super) fn ascend(&mut self) {
        self.evaluator.pop();
        self.trail.pop();
    }

    /// The part of `descend` that a null move shares.
    #[inline(always)]
    pub(super) fn step(&mut self, position: &Position, mv: Option<Move>, ply: Ply) {
        self.trail.push(position);
        let double_extensions = self.stack.before(ply, 1).double_extensions;
        let frame = &mut self.stack[ply];
        frame.mv = mv;
        frame.victim = mv.and_then(|mv| position.victim(mv));
        frame.slot = mv.map_or(Slot::default(), |mv| Slot::of(position, mv));
        (frame.extended, frame.reduction, frame.double_extensions) = (false, Depth::ZERO, double_extensions);
        self.deepest = self.deepest.max(ply.next());
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    pub(super) fn poll(&mut self) {
        let more = self.timer.poll(self.nodes);
        self.stopped = more.is_none();
        self.next_poll = more.map_or(u64::MAX, |nodes| self.nodes + nodes);
    }
}
