//! Quiescence: playing out captures, so that no position is judged in the middle of an exchange.

use super::leaf::Leaf;
use super::picker::Picker;
use super::trace::{Event, Exit, Skip};
use super::{Config, Depth, Ply, Score, Searcher, Window};
use crate::chess::{Color, Position};

impl<C: Config> Searcher<C> {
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
        let leaf = &mut Leaf::new(position, window, ply, plies);
        let (score, exit) = match self.settled::<PV>(leaf) {
            Some(result) => result,
            None => self.resolve::<PV, WHITE, BLACK>(leaf),
        };
        self.config.observe(|| Event::Leave(score, exit));
        score
    }

    /// The result of a node that needs neither standing pat nor moves.
    #[inline(always)]
    fn settled<const PV: bool>(&mut self, leaf: &mut Leaf) -> Option<(Score, Exit)> {
        if self.stopped {
            return Some((Score::DRAW, Exit::Stopped));
        }
        if self.is_drawn(leaf.position, leaf.ply) {
            return Some((Score::DRAW, Exit::Draw));
        }
        if leaf.ply == Ply::LAST {
            return Some((self.evaluate(leaf.position), Exit::LastPly));
        }
        if self.is_stalemate_after_sacrifice(leaf.position, leaf.ply) {
            return Some((Score::DRAW, Exit::Stalemate));
        }
        if self.knobs().quiescence.table {
            self.anticipate(leaf.position, leaf.ply);
            leaf.entry = self.probe(leaf.position, leaf.ply);
        }
        self.table_cutoff::<PV>(leaf.entry, Depth::ZERO, leaf.window).map(|score| (score, Exit::Table))
    }

    #[inline(always)]
    fn resolve<const PV: bool, const WHITE: bool, const BLACK: bool>(&mut self, leaf: &mut Leaf) -> (Score, Exit) {
        leaf.fifty_move_draws = self.fifty_move_draws;
        let exit = match self.stand_pat(leaf) {
            Some(exit) => exit,
            None => self.play_out::<PV, WHITE, BLACK>(leaf),
        };
        self.damp(leaf);
        self.store_leaf(leaf, exit);
        (leaf.best, exit)
    }

    /// A side not in check need not capture, so the evaluation is a score that it can keep.
    #[inline(always)]
    fn stand_pat(&mut self, leaf: &mut Leaf) -> Option<Exit> {
        if leaf.position.in_check() {
            return None;
        }
        let raw = self.assess_leaf(leaf.position, leaf.ply, leaf.entry);
        let score = self.refined(self.corrected(leaf.position, leaf.ply, raw), leaf.entry);
        self.config.observe(|| Event::StandPat(score));
        (leaf.raw_evaluation, leaf.stand_pat, leaf.best) = (Some(raw), Some(score), score);
        if score >= leaf.window.beta {
            return Some(Exit::StandPat);
        }
        if self.knobs().quiescence.depth_limit.is_some_and(|limit| leaf.plies >= limit) {
            return Some(Exit::DepthLimit);
        }
        leaf.window.alpha = leaf.window.alpha.max(score);
        leaf.best = self.hanging_cutoff(leaf, score)?;
        Some(Exit::HangingPiece)
    }

    #[inline(always)]
    fn play_out<const PV: bool, const WHITE: bool, const BLACK: bool>(&mut self, leaf: &mut Leaf) -> Exit {
        let (position, ply, table_move) = (leaf.position, leaf.ply, leaf.entry.and_then(|entry| entry.mv));
        let mut picker = match position.in_check() {
            true => Picker::all(table_move, [None; 3], self.context(position, ply)),
            false => Picker::forcing(table_move, self.searches_checks(leaf).then(|| self.context(position, ply))),
        };
        while let Some(mv) = picker.next(&self.config, position, &self.history) {
            if self.knobs().quiescence.table {
                self.prefetch(position, mv);
            }
            if let Some(skip) = self.skips(leaf, mv) {
                self.config.observe(|| Event::Skip(mv, skip));
                match skip {
                    Skip::Delta(bound) => leaf.best = leaf.best.max(bound),
                    Skip::QuietEvasion => picker.skip_quiets(),
                    _ => {}
                }
                continue;
            }
            self.config.observe(|| Event::Try(mv));
            let child = &mut position.clone();
            child.make_as::<WHITE>(mv);
            self.descend(position, mv, ply);
            (self.quiescence_nodes, leaf.searched) = (self.quiescence_nodes + 1, leaf.searched + 1);
            let score = -self.quiesce_as::<PV, BLACK, WHITE>(child, -leaf.window, ply.next(), leaf.plies + 1);
            self.ascend();
            if self.stopped {
                return Exit::Stopped;
            }
            if leaf.record(mv, score) && PV {
                self.stack.extend_line(ply, mv);
            }
            if score >= leaf.window.beta {
                return Exit::Cutoff;
            }
        }
        if leaf.best == -Score::INFINITE {
            leaf.best = Score::mated_at(ply);
            return Exit::Checkmate;
        }
        Exit::NoMoreMoves
    }

    /// Little search stands behind a score far above beta, so it is only half believed.
    #[inline(always)]
    fn damp(&self, leaf: &mut Leaf) {
        let beta = leaf.window.beta;
        if self.knobs().quiescence.damping && leaf.best > beta && !leaf.best.is_decisive() && !beta.is_decisive() {
            leaf.best = leaf.best.midpoint(beta);
        }
    }
}
