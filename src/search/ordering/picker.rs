//! Hands out a node's moves, best first, generating and sorting no more than are asked for.
//!
//! The stages are the tiers, so they cannot overlap: the table's move, captures, promotions, killers,
//! the countermove, quiet moves by history, and then losing captures if they were put off.

use super::history::{History, HistoryContext, QuietHistories};
use super::queue::Queue;
use super::threats::Threats;
use crate::chess::movegen::{NOISY, QUIET, QUIET_CHECKS};
use crate::chess::{Move, MoveList, Position};
use crate::knobs::OrderingKnobs;
use crate::platform::cpu;
use crate::search::{SearchConfig, see};

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    First,
    GenerateNoisy,
    Noisy,
    Refutation(usize),
    GenerateQuiet,
    Quiet,
    Losing(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    All,
    NoisyAndChecks,
    Noisy,
}

pub struct MovePicker {
    stage: Stage,
    wanted: Wanted,
    skips_quiets: bool,
    only_checks: bool,
    first: Option<Move>,
    /// The killers and the countermove.
    refutations: [Option<Move>; 3],
    context: HistoryContext,
    moves: Queue,
    /// Captures that were put off.
    losing: MoveList,
}

impl MovePicker {
    /// Every legal move. `first` and the refutations need not be legal.
    #[inline(always)]
    pub fn all(first: Option<Move>, refutations: [Option<Move>; 3], context: HistoryContext) -> Self {
        Self {
            stage: Stage::First,
            wanted: Wanted::All,
            skips_quiets: false,
            only_checks: false,
            first,
            refutations,
            context,
            moves: Queue::new(),
            losing: MoveList::new(),
        }
    }

    /// Captures and promotions, then quiet checks if there is a context to order them by.
    #[inline(always)]
    pub fn forcing(first: Option<Move>, checks: Option<HistoryContext>) -> Self {
        let mut picker = Self::all(first, [None; 3], checks.unwrap_or_default());
        picker.wanted = if checks.is_some() { Wanted::NoisyAndChecks } else { Wanted::Noisy };
        picker
    }

    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.skips_quiets = true;
    }

    /// Of the quiet moves that have not come yet, only checks will.
    #[inline(always)]
    pub fn skip_quiets_but_checks(&mut self, position: &Position) {
        if self.only_checks {
            return;
        }
        self.only_checks = true;
        if self.stage == Stage::Quiet {
            let checks = position.checking_squares();
            self.moves.retain(|mv| checks[position.mover(mv).kind()].contains(mv.to()));
        }
    }

    /// Whether the last move was among the captures and promotions that are not put off.
    #[inline(always)]
    pub fn is_before_quiets(&self) -> bool {
        self.stage == Stage::Noisy
    }

    /// `foresee` hears of moves that are likely to come soon, some of which may be illegal.
    pub fn next(
        &mut self,
        config: &impl SearchConfig,
        position: &Position,
        history: &History,
        foresee: impl Fn(Move),
    ) -> Option<Move> {
        cpu::accelerated(
            #[inline(always)]
            || self.advance(&config.knobs().ordering, position, history, foresee),
        )
    }

    #[inline(always)]
    fn advance(
        &mut self,
        knobs: &OrderingKnobs,
        position: &Position,
        history: &History,
        foresee: impl Fn(Move),
    ) -> Option<Move> {
        loop {
            match self.stage {
                Stage::First => {
                    self.stage = Stage::GenerateNoisy;
                    let is_wanted = |mv| self.wanted == Wanted::All || position.is_noisy(mv);
                    self.first = self.first.filter(|&mv| is_wanted(mv) && position.is_legal(mv));
                    if self.first.is_some() {
                        return self.first;
                    }
                }
                Stage::GenerateNoisy => {
                    self.generate_noisy(knobs, position, history, &foresee);
                    self.stage = Stage::Noisy;
                }
                Stage::Noisy => match (self.moves.pop(), self.wanted) {
                    (Some(mv), _) if Some(mv) == self.first => {}
                    (Some(mv), Wanted::All)
                        if knobs.losing_captures_last && self.is_losing(knobs, position, history, mv) =>
                    {
                        self.losing.push(mv)
                    }
                    (Some(mv), _) => return Some(mv),
                    (None, Wanted::Noisy) => return None,
                    (None, _) => self.stage = Stage::Refutation(0),
                },
                Stage::Refutation(_) | Stage::GenerateQuiet | Stage::Quiet if self.skips_quiets => {
                    self.stage = Stage::Losing(0)
                }
                Stage::Refutation(_) if self.only_checks || !(knobs.killers || knobs.countermoves) => {
                    self.stage = Stage::GenerateQuiet
                }
                Stage::Refutation(index) => {
                    self.stage = if index < 2 { Stage::Refutation(index + 1) } else { Stage::GenerateQuiet };
                    let refutation = self.refutations[index];
                    let is_new = refutation != self.first && !self.refutations[..index].contains(&refutation);
                    if refutation.is_some_and(|mv| is_new && !position.is_noisy(mv) && position.is_legal(mv)) {
                        return refutation;
                    }
                }
                Stage::GenerateQuiet => {
                    self.generate_quiets(knobs, position, history);
                    self.stage = Stage::Quiet;
                }
                Stage::Quiet => match self.moves.pop() {
                    None => self.stage = Stage::Losing(0),
                    mv if mv == self.first || self.refutations.contains(&mv) => {}
                    mv => {
                        if let Some(next) = self.moves.peek() {
                            foresee(next);
                        }
                        return mv;
                    }
                },
                Stage::Losing(index) => {
                    self.stage = Stage::Losing(index + 1);
                    return self.losing.get(index).copied();
                }
            }
        }
    }

    #[inline(always)]
    fn generate_noisy(
        &mut self,
        knobs: &OrderingKnobs,
        position: &Position,
        history: &History,
        foresee: &impl Fn(Move),
    ) {
        position.generate::<NOISY>(&mut self.moves);
        self.moves.score(
            #[inline(always)]
            |mv| {
                foresee(mv);
                noisy_score(knobs, position, history, mv)
            },
        );
        if let Some(killer) = self.refutations[0] {
            foresee(killer);
        }
    }

    #[inline(always)]
    fn generate_quiets(&mut self, knobs: &OrderingKnobs, position: &Position, history: &History) {
        let histories = history.of_quiets(position, self.context);
        self.moves.clear();
        if self.wanted == Wanted::All && !self.only_checks {
            histories.prefetch(knobs, position.side());
            position.generate::<QUIET>(&mut self.moves);
        } else {
            position.generate::<QUIET_CHECKS>(&mut self.moves);
        }
        // There is often no check, and then the threats need not be worked out.
        if !self.moves.is_empty() {
            self.score_quiets(knobs, position, histories);
        }
    }

    #[inline(always)]
    fn score_quiets(&mut self, knobs: &OrderingKnobs, position: &Position, histories: QuietHistories) {
        let threats = knobs.by_threats.then(|| Threats::new(knobs, position, self.context.threats));
        let checks = knobs.checks_early.then(|| position.checking_squares());
        let attacked = self.context.threats;
        self.moves.score(
            #[inline(always)]
            |mv| {
                let piece = position.mover(mv);
                let kind = piece.kind();
                let mut is_safe_check = checks.is_some_and(|checks| checks[kind].contains(mv.to()));
                is_safe_check &= !threats.as_ref().is_some_and(|threats| threats.endangers(kind, mv));
                if is_safe_check & (attacked.contains(mv.to()) | !mv.is_normal()) {
                    is_safe_check = see::swap(position, mv, 0);
                }
                histories.order(knobs, piece, mv) / 2
                    + knobs.check_bonus * i32::from(is_safe_check)
                    + threats.as_ref().map_or(0, |threats| threats.merit(knobs, kind, mv))
            },
        );
    }

    #[inline(always)]
    fn is_losing(&self, knobs: &OrderingKnobs, position: &Position, history: &History, mv: Move) -> bool {
        !self.context.is_unopposed(mv)
            && (mv.is_underpromotion() || !see::swap(position, mv, -allowed_loss(knobs, position, history, mv)))
    }
}

/// An exchange knows only material, and a capture that has often cut off has more to it.
#[inline(always)]
fn allowed_loss(knobs: &OrderingKnobs, position: &Position, history: &History, mv: Move) -> i32 {
    let Some(victim) = position.victim(mv).filter(|_| knobs.lenient_captures) else { return 0 };
    victim.value() * knobs.lenience / 100 + history.capture(knobs, position, mv, victim) / knobs.history_per_lenience
}

/// MVV-LVA: captures by ten times the victim less the attacker, and below them promotions that capture nothing.
#[inline(always)]
fn noisy_score(knobs: &OrderingKnobs, position: &Position, history: &History, mv: Move) -> i32 {
    const CAPTURE: i32 = 4096;
    let promotion = mv.promotion().map_or(0, |piece| piece as i32);
    position.victim(mv).map_or(promotion, |victim| {
        let record = history.capture(knobs, position, mv, victim) * knobs.capture_history_weight / 128;
        CAPTURE + 10 * victim.value() - position.mover(mv).kind().value() + promotion + record
    })
}
