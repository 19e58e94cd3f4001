//! One thread's search state, and stepping along a line.

use std::sync::Arc;

use super::correction::Corrections;
use super::depth::MAX_PLY;
use super::ordering::{History, HistoryContext, MovePicker, PieceTo};
use super::repetition::Repetitions;
use super::stack::Stack;
use super::table::{Entry, ThreadTable};
use super::{Depth, Endings, Ply, Score, SearchConfig, Table, Timer, Window};
use crate::chess::{Bitboard, Game, Move, Position};
use crate::eval::Evaluator;
use crate::knobs::Knobs;

/// How much deeper than it was searched a mate or stalemate is stored.
const TERMINAL_BONUS: Depth = Depth::plies(6);

/// Aligned, so that threads whose searchers lie side by side share no cache line.
#[repr(align(128))]
pub struct Searcher<C: SearchConfig> {
    pub config: C,
    pub evaluator: C::Evaluator,
    pub endings: Endings,
    pub(super) table: ThreadTable,
    pub(super) history: History,
    pub(super) corrections: Corrections,
    pub(super) stack: Stack,
    pub(super) repetitions: Repetitions,
    pub(super) timer: Timer,
    pub(super) quiescence_nodes: u64,
    pub(super) selective_depth: Ply,
    /// The depth of the current iteration.
    pub(super) root_depth: i32,
    /// The width of the root's window.
    pub(super) root_width: i32,
    /// While a null-move cutoff is verified, no null move is tried before this ply.
    pub(super) first_null_ply: Ply,
}

impl<C: SearchConfig> Searcher<C> {
    pub fn new(config: C, evaluator: C::Evaluator, table: Arc<Table>) -> Self {
        Self {
            config,
            evaluator,
            endings: Endings::default(),
            table: ThreadTable::new(table),
            history: History::new(),
            corrections: Corrections::new(),
            stack: Stack::new(),
            repetitions: Repetitions::default(),
            timer: Timer::unlimited(),
            quiescence_nodes: 0,
            selective_depth: Ply::ROOT,
            root_depth: 0,
            root_width: 1,
            first_null_ply: Ply::ROOT,
        }
    }

    /// A searcher for another thread, with the same table and nothing learned yet.
    pub fn helper(&self) -> Self
    where
        C: Clone,
        C::Evaluator: Clone,
    {
        Self::new(self.config.clone(), self.evaluator.clone(), self.table.shared.clone())
    }

    #[inline(always)]
    pub(super) fn knobs(&self) -> &Knobs {
        self.config.knobs()
    }

    pub fn nodes(&self) -> u64 {
        self.timer.nodes()
    }

    /// Once it is, every score on the way back up is meaningless.
    #[inline(always)]
    pub fn was_stopped(&self) -> bool {
        self.timer.has_stopped()
    }

    pub fn set_table(&mut self, table: &Arc<Table>) {
        self.table.shared = table.clone();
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
        self.repetitions.start(game, MAX_PLY);
        self.stack.start();
        self.history.fade(&self.config.knobs().ordering);
        if self.knobs().reductions.spare_history {
            self.history.forget_cutoffs();
        }
        self.quiescence_nodes = 0;
        self.selective_depth = Ply::ROOT;
        self.timer = timer;
        self.timer.poll();
    }

    /// Notes that `mv` is being played from `position`, which counts as a node.
    #[inline(always)]
    pub(super) fn push_move(&mut self, position: &Position, mv: Move, ply: Ply) {
        self.evaluator.push(position, mv);
        self.push_ply(position, Some(mv), ply);
    }

    #[inline(always)]
    pub(super) fn pop_move(&mut self) {
        self.evaluator.pop();
        self.repetitions.pop();
    }

    /// The part of `push_move` that a null move shares.
    #[inline(always)]
    pub(super) fn push_ply(&mut self, position: &Position, mv: Option<Move>, ply: Ply) {
        self.repetitions.push(position);
        let double_extensions = self.stack.before(ply, 1).double_extensions;
        let frame = &mut self.stack[ply];
        frame.mv = mv;
        frame.victim = mv.and_then(|mv| position.victim(mv));
        frame.piece_to = mv.map_or(PieceTo::default(), |mv| PieceTo::of(position, mv));
        frame.extended = false;
        frame.reduction = Depth::ZERO;
        frame.double_extensions = double_extensions;
        self.selective_depth = self.selective_depth.max(ply.next());
        self.timer.count_node();
    }

    /// By the fifty-move rule, repetition or lack of material.
    #[inline(always)]
    pub(super) fn is_drawn(&mut self, position: &Position, ply: Ply) -> bool {
        if position.is_fifty_move_draw() {
            self.table.count_fifty_move_draw();
            return true;
        }
        self.repetitions.is_draw(position, ply) || position.lacks_mating_material()
    }

    #[inline(always)]
    pub(super) fn history_context(&self, position: &Position, ply: Ply) -> HistoryContext {
        let threats = if self.knobs().ordering.threat_history { position.threats() } else { Bitboard::FULL };
        let distant = [self.stack.before(ply, 4).piece_to, self.stack.before(ply, 6).piece_to];
        HistoryContext { earlier: self.stack.last_moves(ply), distant, threats }
    }

    /// An entry of the table takes longer to come from memory than a move takes to make, so it is asked for early.
    #[inline(always)]
    pub(super) fn next_move(&self, picker: &mut MovePicker, position: &Position) -> Option<Move> {
        picker.next(
            &self.config,
            position,
            &self.history,
            #[inline(always)]
            |mv| self.prefetch_entry(position, mv),
        )
    }

    #[inline(always)]
    pub(super) fn prefetch_entry(&self, position: &Position, mv: Move) {
        if self.knobs().table.enabled {
            self.table.shared.prefetch(position.likely_key_after(mv));
        }
    }

    #[inline(always)]
    pub(super) fn probe_table(&mut self, position: &Position, ply: Ply) -> Option<Entry> {
        if self.knobs().table.enabled { self.table.probe(&self.config.knobs().table, position, ply) } else { None }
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
        entry?.cutoff(depth, window)
    }

    /// A mate or stalemate holds at any depth, so it should outlast shallower results and not be found again.
    #[inline(always)]
    pub(super) fn terminal_depth(&self, searched: Depth) -> Depth {
        if self.knobs().stalemate.deep_entries { searched + TERMINAL_BONUS } else { searched }
    }
}
