//! Quiescence: playing out captures, so that no position is judged in the middle of an exchange.

use super::picker::Picker;
use super::table::Entry;
use super::trace::{Event, Exit, Skip};
use super::{Bound, Config, Depth, Ply, Score, Searcher, Window, see};
use crate::chess::{Color, Move, Position};
use crate::knobs::{Promotions, See};

struct Leaf<'a> {
    position: &'a Position,
    window: Window,
    ply: Ply,
    /// Plies below the main search's horizon.
    plies: i32,
    entry: Option<Entry>,
    raw_evaluation: Option<Score>,
    /// `None` in check, where doing nothing is not an option.
    stand_pat: Option<Score>,
    best: Score,
    best_move: Option<Move>,
    searched: i32,
}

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
        let best = -Score::INFINITE;
        let leaf = &mut Leaf {
            position,
            window,
            ply,
            plies,
            entry: None,
            raw_evaluation: None,
            stand_pat: None,
            best,
            best_move: None,
            searched: 0,
        };
        let (score, exit) = self.settled::<PV>(leaf).unwrap_or_else(
            #[inline(always)]
            || {
                let fifty_move_draws = self.fifty_move_draws;
                let exit = self.stand_pat(leaf).unwrap_or_else(
                    #[inline(always)]
                    || self.play_out::<PV, WHITE, BLACK>(leaf),
                );
                self.damp(leaf);
                self.store_leaf(leaf, exit, fifty_move_draws);
                (leaf.best, exit)
            },
        );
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
            leaf.best = leaf.best.max(score);
            if score > leaf.window.alpha {
                (leaf.window.alpha, leaf.best_move) = (score, Some(mv));
                if PV {
                    self.stack.extend_line(ply, mv);
                }
                if score >= leaf.window.beta {
                    return Exit::Cutoff;
                }
            }
        }
        if leaf.best == -Score::INFINITE {
            leaf.best = Score::mated_at(ply);
            return Exit::Checkmate;
        }
        Exit::NoMoreMoves
    }

    /// Checks need not ever end, so they are searched for a few plies only.
    #[inline(always)]
    fn searches_checks(&self, leaf: &Leaf) -> bool {
        let knobs = self.knobs();
        let is_king_unsafe = || self.signals(leaf.ply).king_danger[!leaf.position.side()] >= knobs.signals.unsafe_king;
        leaf.plies < knobs.quiescence.check_plies
            && knobs.quiescence.check_plies > 0
            && (!knobs.quiescence.checks_by_king_safety || is_king_unsafe())
    }

    #[inline(always)]
    fn skips(&self, leaf: &Leaf, mv: Move) -> Option<Skip> {
        let (knobs, position) = (&self.knobs().quiescence, leaf.position);
        let Some(stand_pat) = leaf.stand_pat else {
            return (knobs.evasion_pruning && !leaf.best.is_loss() && !position.is_noisy(mv))
                .then_some(Skip::QuietEvasion);
        };
        if mv.promotion().is_some() {
            return (knobs.promotions == Promotions::Queen && mv.is_underpromotion()).then_some(Skip::Underpromotion);
        }
        if knobs.check_plies > 0 && !position.is_noisy(mv) {
            return (knobs.safe_checks_only && !see::swap(position, mv, 0)).then_some(Skip::UnsafeCheck);
        }
        if knobs.move_limit.is_some_and(|limit| leaf.searched >= limit) && !self.recaptures(leaf, mv) {
            return Some(Skip::LateCapture);
        }
        if let Some(bound) = self.delta_bound(position, mv, stand_pat, leaf.window.alpha) {
            return Some(Skip::Delta(bound));
        }
        self.is_losing_capture(leaf, mv).then_some(Skip::LosingCapture)
    }

    #[inline(always)]
    fn recaptures(&self, leaf: &Leaf, mv: Move) -> bool {
        self.stack.before(leaf.ply, 1).mv.is_some_and(|last| last.to() == mv.to())
    }

    /// Standing pat is better than a capture that loses material, unless there is more to it than the exchange.
    #[inline(always)]
    fn is_losing_capture(&self, leaf: &Leaf, mv: Move) -> bool {
        let knobs = self.knobs();
        let flavour = match knobs.quiescence.see {
            See::Adaptive if self.signals(leaf.ply).complexity >= knobs.signals.wild => See::None,
            See::Adaptive if self.signals(leaf.ply).complexity >= knobs.signals.complicated => See::PinAware,
            See::Adaptive => See::AttackTable,
            fixed => fixed,
        };
        match flavour {
            See::AttackTable => !see::attack_table(leaf.position, mv, 0),
            See::Swap => !see::swap(leaf.position, mv, 0),
            See::PinAware => !see::pin_aware(leaf.position, mv, 0),
            See::None | See::Adaptive => false,
        }
    }

    /// In a simple position, a piece that hangs is as good as taken.
    #[inline(always)]
    fn hanging_cutoff(&self, leaf: &Leaf, stand_pat: Score) -> Option<Score> {
        if !self.knobs().quiescence.hanging_cutoff {
            return None;
        }
        let (knobs, signals, beta) = (self.knobs(), self.signals(leaf.ply), leaf.window.beta);
        let score = stand_pat + signals.hanging_loss[!leaf.position.side()] - knobs.quiescence.hanging_surplus;
        let is_simple = signals.complexity < knobs.signals.complicated;
        (is_simple && beta - stand_pat <= knobs.quiescence.hanging_shortfall && score >= beta).then_some(score)
    }

    #[inline(always)]
    fn damp(&self, leaf: &mut Leaf) {
        let beta = leaf.window.beta;
        if self.knobs().quiescence.damping && leaf.best > beta && !leaf.best.is_decisive() && !beta.is_decisive() {
            leaf.best = leaf.best.midpoint(beta);
        }
    }

    #[inline(always)]
    fn store_leaf(&self, leaf: &Leaf, exit: Exit, fifty_move_draws: u64) {
        if !self.knobs().quiescence.table {
            return;
        }
        let (bound, depth) = match exit {
            Exit::StandPat | Exit::HangingPiece | Exit::Cutoff => (Bound::Lower, Depth::ZERO),
            Exit::NoMoreMoves => (Bound::Upper, Depth::ZERO),
            Exit::Checkmate => (Bound::Exact, self.terminal_depth(Depth::ZERO)),
            _ => return,
        };
        let was_pv = leaf.entry.is_some_and(|entry| entry.was_pv);
        let entry = Entry {
            mv: leaf.best_move,
            score: leaf.best,
            bound: Some(bound),
            evaluation: leaf.raw_evaluation,
            depth,
            was_pv,
        };
        self.store(leaf.position, leaf.ply, fifty_move_draws, entry);
    }
}
