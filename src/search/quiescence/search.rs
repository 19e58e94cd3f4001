//! A node's steps: draws and the table, standing pat, then captures.

use super::node::QuiescenceNode;
use crate::chess::{Color, Move, PieceKind, Position};
use crate::search::ordering::MovePicker;
use crate::search::table::Entry;
use crate::search::trace::{Event, Exit, Skip};
use crate::search::{Bound, Depth, Ply, Score, SearchConfig, Searcher, Window};

impl<C: SearchConfig> Searcher<C> {
    /// Quiescence from the horizon.
    #[inline(always)]
    pub fn quiesce<const PV: bool>(&mut self, position: &Position, window: Window, ply: Ply) -> Score {
        match position.side() {
            Color::White => self.quiesce_as::<PV, true, false>(position, window, ply, 0),
            Color::Black => self.quiesce_as::<PV, false, true>(position, window, ply, 0),
        }
    }

    /// Stable Rust cannot negate a const parameter, so both sides are passed.
    fn quiesce_as<const PV: bool, const WHITE: bool, const BLACK: bool>(
        &mut self,
        position: &Position,
        window: Window,
        ply: Ply,
        plies: i32,
    ) -> Score {
        self.config.observe(|| Event::Enter { position: position.clone(), window, plies });
        if PV {
            self.stack.clear_line(ply);
        }
        let node = &mut QuiescenceNode::new(position, window, ply, plies);
        let (score, exit) = match self.draw_or_table_cutoff::<PV>(node) {
            Some(result) => result,
            None => self.stand_pat_or_capture::<PV, WHITE, BLACK>(node),
        };
        self.config.observe(|| Event::Leave(score, exit));
        score
    }

    /// The result of a node that needs neither standing pat nor moves.
    #[inline(always)]
    fn draw_or_table_cutoff<const PV: bool>(&mut self, node: &mut QuiescenceNode) -> Option<(Score, Exit)> {
        if self.was_stopped() {
            return Some((Score::DRAW, Exit::Stopped));
        }
        if self.is_drawn(node.position, node.ply) {
            return Some((Score::DRAW, Exit::Draw));
        }
        if node.ply == Ply::LAST {
            return Some((self.evaluate(node.position), Exit::LastPly));
        }
        if self.is_stalemate_after_sacrifice(node.position, node.ply) {
            return Some((Score::DRAW, Exit::Stalemate));
        }
        if self.knobs().quiescence.table {
            self.prepare_evaluation(node.position, node.ply);
            node.entry = self.probe_table(node.position, node.ply);
        }
        let score = self.table_cutoff::<PV>(node.entry, self.table_depth(node), node.window)?;
        Some((score, Exit::Table))
    }

    /// What the table calls this node's depth. Each ply that uses up checks or the depth limit takes a step off
    /// it, so that a result is trusted only where no more would be searched.
    #[inline(always)]
    fn table_depth(&self, node: &QuiescenceNode) -> Depth {
        let knobs = &self.knobs().quiescence;
        match knobs.depth_limit.unwrap_or(knobs.check_plies) {
            0 => Depth::ZERO,
            plies_that_differ => Depth::quarters(-node.plies.min(plies_that_differ)),
        }
    }

    /// Most stalemates arise just as a side's last heavy piece is taken, so the look is cheap and pays there.
    #[inline(always)]
    fn is_stalemate_after_sacrifice(&self, position: &Position, ply: Ply) -> bool {
        self.knobs().stalemate.quiescence
            && position.non_pawn_pieces(position.side()).is_empty()
            && matches!(self.stack.before(ply, 1).victim, Some(PieceKind::Rook | PieceKind::Queen))
            && !position.in_check()
            && position.count_moves() == 0
    }

    #[inline(always)]
    fn stand_pat_or_capture<const PV: bool, const WHITE: bool, const BLACK: bool>(
        &mut self,
        node: &mut QuiescenceNode,
    ) -> (Score, Exit) {
        node.fifty_move_draws = self.table.fifty_move_draws();
        let exit = match self.stand_pat(node) {
            Some(exit) => exit,
            None => self.search_captures::<PV, WHITE, BLACK>(node),
        };
        self.damp(node);
        self.store_quiescence_node(node, exit);
        (node.best, exit)
    }

    /// A side not in check need not capture, so the evaluation is a score that it can keep.
    #[inline(always)]
    fn stand_pat(&mut self, node: &mut QuiescenceNode) -> Option<Exit> {
        if node.position.in_check() {
            return None;
        }
        let raw = self.quiescence_evaluation(node.position, node.ply, node.entry);
        let corrected = self.corrected(node.position, raw, self.correction(node.position, node.ply));
        // A refined score can cut off too, so it must come from as full a search.
        let entry = node.entry.filter(|entry| entry.depth >= self.table_depth(node));
        let score = self.refined_by_table(corrected, entry);
        self.config.observe(|| Event::StandPat(score));
        node.raw_evaluation = Some(raw);
        node.stand_pat = Some(score);
        node.best = score;
        if score >= node.window.beta {
            return Some(Exit::StandPat);
        }
        if self.knobs().quiescence.depth_limit.is_some_and(|limit| node.plies >= limit) {
            return Some(Exit::DepthLimit);
        }
        node.window.alpha = node.window.alpha.max(score);
        node.best = self.hanging_cutoff(node, score)?;
        Some(Exit::HangingPiece)
    }

    /// With promotions and any quiet checks; in check, the evasions instead.
    #[inline(always)]
    fn search_captures<const PV: bool, const WHITE: bool, const BLACK: bool>(
        &mut self,
        node: &mut QuiescenceNode,
    ) -> Exit {
        let QuiescenceNode { position, ply, .. } = *node;
        let table_move = node.entry.and_then(|entry| entry.mv);
        let context = || self.history_context(position, ply);
        let mut picker = match position.in_check() {
            true => MovePicker::all(table_move, [None; 3], context()),
            false => MovePicker::forcing(table_move, self.searches_checks(node).then(context)),
        };
        while let Some(mv) = self.next_quiescence_move(&mut picker, position) {
            if let Some(skip) = self.reason_to_skip(node, mv) {
                self.config.observe(|| Event::Skip(mv, skip));
                match skip {
                    Skip::Delta(bound) => node.best = node.best.max(bound),
                    Skip::QuietEvasion => picker.skip_quiets(),
                    _ => {}
                }
                continue;
            }
            self.config.observe(|| Event::Try(mv));
            let child = &mut position.clone();
            child.make_as::<WHITE>(mv);
            self.push_move(position, mv, ply);
            self.quiescence_nodes += 1;
            node.moves_searched += 1;
            let score = -self.quiesce_as::<PV, BLACK, WHITE>(child, -node.window, ply.next(), node.plies + 1);
            self.pop_move();
            if self.was_stopped() {
                return Exit::Stopped;
            }
            if node.record(mv, score) && PV {
                self.stack.extend_line(ply, mv);
            }
            if score >= node.window.beta {
                return Exit::Cutoff;
            }
        }
        if node.best == -Score::INFINITE {
            node.best = Score::mated_at(ply);
            return Exit::Checkmate;
        }
        Exit::NoMoreMoves
    }

    /// Without the table there is nothing to prefetch.
    #[inline(always)]
    fn next_quiescence_move(&self, picker: &mut MovePicker, position: &Position) -> Option<Move> {
        if !self.knobs().quiescence.table {
            return picker.next(&self.config, position, &self.history, |_| ());
        }
        let mv = self.next_move(picker, position)?;
        self.prefetch_entry(position, mv);
        Some(mv)
    }

    /// Little search stands behind a score far above beta, so it is only half believed.
    #[inline(always)]
    fn damp(&self, node: &mut QuiescenceNode) {
        if self.knobs().quiescence.damping && node.window.is_overshot_by(node.best) {
            node.best = node.best.midpoint(node.window.beta);
        }
    }

    #[inline(always)]
    fn store_quiescence_node(&self, node: &QuiescenceNode, exit: Exit) {
        if !self.knobs().quiescence.table || !self.knobs().table.enabled {
            return;
        }
        let is_searched = node.entry.is_some_and(|entry| entry.bound.is_some());
        let (bound, depth) = match exit {
            Exit::StandPat if self.knobs().table.keeps_searched && is_searched => return,
            Exit::StandPat | Exit::HangingPiece | Exit::Cutoff => (Bound::Lower, self.table_depth(node)),
            Exit::NoMoreMoves => (Bound::Upper, self.table_depth(node)),
            Exit::Checkmate => (Bound::Exact, self.terminal_depth(Depth::ZERO)),
            _ => return,
        };
        let entry = Entry {
            mv: node.best_move,
            score: node.best,
            bound: Some(bound),
            evaluation: node.raw_evaluation,
            depth,
            was_pv: node.entry.is_some_and(|entry| entry.was_pv),
        };
        self.table.store(&self.knobs().table, node.position, node.ply, node.fifty_move_draws, entry);
    }
}
