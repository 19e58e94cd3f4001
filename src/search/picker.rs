//! Hands out a node's moves, best first, generating and sorting no more than are asked for.
//!
//! The stages are the tiers, so they cannot overlap: the table's move, captures, promotions, killers,
//! the countermove, quiet moves by history, and then losing captures if they were put off.

use arrayvec::ArrayVec;

use super::history::{Context, History};
use super::{Config, see};
use crate::chess::movegen::{NOISY, QUIET, QUIET_CHECKS, Sink};
use crate::chess::{MAX_MOVES, Move, Position};
use crate::knobs::OrderingKnobs;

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

/// Moves in the low halves and their scores in the high ones, so that the largest number is the best move.
struct Scored(ArrayVec<i32, MAX_MOVES>);

impl Sink for Scored {
    #[inline(always)]
    fn single(&mut self, mv: Move) {
        self.0.push(mv.bits().into());
    }
}

#[inline(always)]
fn move_of(scored: i32) -> Move {
    Move::from_present_bits(scored as u16)
}

pub struct Picker {
    stage: Stage,
    wanted: Wanted,
    skips_quiets: bool,
    first: Option<Move>,
    /// The killers and the countermove.
    refutations: [Option<Move>; 3],
    context: Context,
    moves: Scored,
    /// Moves before this have been handed out, or put off.
    picked: usize,
    /// So many moves at the front of the list were put off.
    losing: usize,
}

impl Picker {
    /// Every legal move. `first` and the refutations need not be legal.
    #[inline(always)]
    pub fn all(first: Option<Move>, refutations: [Option<Move>; 3], context: Context) -> Self {
        let moves = Scored(ArrayVec::new());
        Self {
            stage: Stage::First,
            wanted: Wanted::All,
            skips_quiets: false,
            first,
            refutations,
            context,
            moves,
            picked: 0,
            losing: 0,
        }
    }

    /// Captures and promotions, then quiet checks if there is a context to order them by.
    #[inline(always)]
    pub fn forcing(first: Option<Move>, checks: Option<Context>) -> Self {
        let mut picker = Self::all(first, [None; 3], checks.unwrap_or_default());
        picker.wanted = if checks.is_some() { Wanted::NoisyAndChecks } else { Wanted::Noisy };
        picker
    }

    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.skips_quiets = true;
    }

    pub fn next(&mut self, config: &impl Config, position: &Position, history: &History) -> Option<Move> {
        let knobs = &config.knobs().ordering;
        loop {
            match self.stage {
                Stage::First => {
                    self.stage = Stage::GenerateNoisy;
                    self.first = self
                        .first
                        .filter(|&mv| (self.wanted == Wanted::All || position.is_noisy(mv)) && position.is_legal(mv));
                    if self.first.is_some() {
                        return self.first;
                    }
                }
                Stage::GenerateNoisy => {
                    position.generate::<NOISY>(&mut self.moves);
                    self.score(|mv| noisy_score(knobs, position, history, mv));
                    self.stage = Stage::Noisy;
                }
                Stage::Noisy => match (self.pick(), self.wanted) {
                    (Some(mv), _) if Some(mv) == self.first => {}
                    (Some(mv), Wanted::All) if knobs.losing_captures_last && is_losing(position, mv) => self.put_off(),
                    (Some(mv), _) => return Some(mv),
                    (None, Wanted::Noisy) => return None,
                    (None, _) => self.stage = Stage::Refutation(0),
                },
                Stage::Refutation(_) | Stage::GenerateQuiet | Stage::Quiet if self.skips_quiets => {
                    self.stage = Stage::Losing(0)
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
                    match self.wanted {
                        Wanted::All => position.generate::<QUIET>(&mut self.moves),
                        _ => position.generate::<QUIET_CHECKS>(&mut self.moves),
                    }
                    let context = self.context;
                    self.score(|mv| history.quiet(knobs, position, &context, mv) / 2);
                    self.stage = Stage::Quiet;
                }
                Stage::Quiet => match self.pick() {
                    None => self.stage = Stage::Losing(0),
                    mv if mv == self.first || self.refutations.contains(&mv) => {}
                    mv => return mv,
                },
                Stage::Losing(index) => {
                    self.stage = Stage::Losing(index + 1);
                    return (index < self.losing).then(|| move_of(self.moves.0[index]));
                }
            }
        }
    }

    /// Scores must fit in 16 bits.
    #[inline(always)]
    fn score(&mut self, score: impl Fn(Move) -> i32) {
        for entry in &mut self.moves.0[self.picked..] {
            *entry |= score(move_of(*entry)) << 16;
        }
    }

    /// One pass of a selection sort, with no branch that depends on the scores.
    #[inline(always)]
    fn pick(&mut self) -> Option<Move> {
        let (front, rest) = self.moves.0[self.picked..].split_first_mut()?;
        let mut best = *front;
        for entry in rest {
            (best, *entry) = (best.max(*entry), best.min(*entry));
        }
        *front = best;
        self.picked += 1;
        Some(move_of(best))
    }

    #[inline(always)]
    fn put_off(&mut self) {
        self.moves.0[self.losing] = self.moves.0[self.picked - 1];
        self.losing += 1;
    }
}

/// Captures by ten times the victim less the attacker, and below them promotions that capture nothing.
#[inline(always)]
fn noisy_score(knobs: &OrderingKnobs, position: &Position, history: &History, mv: Move) -> i32 {
    const CAPTURE: i32 = 4096;
    let promotion = mv.promotion().map_or(0, |piece| piece as i32);
    position.victim(mv).map_or(promotion, |victim| {
        let record = history.capture(knobs, position, mv, victim) / 8;
        CAPTURE + 10 * victim.value() - position.mover(mv).kind().value() + promotion + record
    })
}

#[inline(always)]
fn is_losing(position: &Position, mv: Move) -> bool {
    mv.is_underpromotion() || !see::swap(position, mv, 0)
}
