//! Proof and disproof numbers, and how those of a position follow from those of its moves.

use std::num::NonZeroU32;

use crate::chess::Move;

/// The number of a goal that cannot be reached.
pub const NEVER: u32 = u32::MAX;

/// Estimates of the work that is left to show that there is a mate, and that there is none.
#[derive(Clone, Copy)]
pub struct Numbers {
    pub proof: u32,
    pub disproof: u32,
}

/// A mate, by the place of its line's first step in the table.
#[derive(Clone, Copy)]
pub struct Mate(pub NonZeroU32);

#[derive(Clone, Copy)]
pub enum Status {
    Mate(Mate),
    NoMate,
    Open(Numbers),
}

impl Status {
    pub fn numbers(self) -> Numbers {
        match self {
            Self::Mate(_) => Numbers { proof: 0, disproof: NEVER },
            Self::NoMate => Numbers { proof: NEVER, disproof: 0 },
            Self::Open(numbers) => numbers,
        }
    }
}

/// The two numbers as the side to move sees them: the work to reach its goal, and to see it fail.
#[derive(Clone, Copy)]
pub struct Work {
    pub to_win: u32,
    pub to_lose: u32,
}

impl Work {
    pub fn of(numbers: Numbers, is_attacker: bool) -> Self {
        match is_attacker {
            true => Self { to_win: numbers.proof, to_lose: numbers.disproof },
            false => Self { to_win: numbers.disproof, to_lose: numbers.proof },
        }
    }

    pub fn numbers(self, is_attacker: bool) -> Numbers {
        match is_attacker {
            true => Numbers { proof: self.to_win, disproof: self.to_lose },
            false => Numbers { proof: self.to_lose, disproof: self.to_win },
        }
    }
}

#[derive(Clone, Copy)]
pub struct Child {
    pub mv: Move,
    pub status: Status,
    /// Until an attacking move has been made, its numbers are a guess from the position before it.
    pub was_made: bool,
}

impl Child {
    pub fn unmade(mv: Move, guess: Numbers) -> Self {
        Self { mv, status: Status::Open(guess), was_made: false }
    }
}

/// What a node's children add up to, and which of them to work on.
pub struct Choice {
    pub work: Work,
    pub best: usize,
    /// The work to win by the next best.
    pub second_best: u32,
}

impl Choice {
    /// One good move is enough to win, and every move must fail to lose.
    pub fn among(children: &[Child], is_attacker: bool) -> Self {
        let mut choice = Self { work: Work { to_win: NEVER, to_lose: 0 }, best: 0, second_best: NEVER };
        for (index, child) in children.iter().enumerate() {
            let work = Work::of(child.status.numbers(), is_attacker);
            if work.to_win < choice.work.to_win {
                choice.second_best = choice.work.to_win;
                choice.work.to_win = work.to_win;
                choice.best = index;
            } else {
                choice.second_best = choice.second_best.min(work.to_win);
            }
            // Only a solved node may reach `NEVER`.
            choice.work.to_lose = choice.work.to_lose.saturating_add(work.to_lose).min(NEVER - 1);
        }
        choice
    }
}
