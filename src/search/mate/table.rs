//! What the prover remembers: mates, the depths to which there is none, and work in progress.

use std::num::NonZeroU32;

use crate::chess::Move;

/// Slots in each of the two tables, which together take 8 MiB.
const SLOTS: usize = 1 << 18;
/// Steps of mating lines, 8 bytes each.
const MOST_STEPS: usize = 1 << 22;

/// How many more positions must be solved, at least, to show that there is a mate, and that there is none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Numbers {
    pub proof: u32,
    pub disproof: u32,
}

/// A mate, by the place of its line's first step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mate(NonZeroU32);

/// A step never changes, so a line stays whole whatever the tables forget.
struct Step {
    /// `None` where the mate is on the board.
    mv: Option<Move>,
    plies: u8,
    rest: Mate,
}

#[derive(Clone, Copy, Default)]
struct Solved {
    key: u64,
    mate: Option<Mate>,
    /// There is no mate in fewer plies than this.
    least_plies: u8,
}

#[derive(Clone, Copy, Default)]
struct Open {
    /// With the plies that were left mixed in.
    key: u64,
    numbers: Numbers,
}

pub struct MateTable {
    solved: Vec<Solved>,
    open: Vec<Open>,
    steps: Vec<Step>,
}

impl Mate {
    pub const ON_THE_BOARD: Self = Self(NonZeroU32::MIN);
}

impl MateTable {
    pub fn new() -> Self {
        let checkmate = Step { mv: None, plies: 0, rest: Mate::ON_THE_BOARD };
        Self { solved: vec![Solved::default(); SLOTS], open: vec![Open::default(); SLOTS], steps: vec![checkmate] }
    }

    pub fn is_full(&self) -> bool {
        self.steps.len() >= MOST_STEPS
    }

    pub fn plies(&self, mate: Mate) -> u8 {
        self.step(mate).plies
    }

    pub fn line(&self, mut mate: Mate) -> Vec<Move> {
        let mut moves = Vec::new();
        while let Step { mv: Some(mv), rest, .. } = *self.step(mate) {
            moves.push(mv);
            mate = rest;
        }
        moves
    }

    pub fn mate_within(&self, key: u64, plies: u8) -> Option<Mate> {
        self.solved(key).mate.filter(|&mate| self.plies(mate) <= plies)
    }

    pub fn has_no_mate_within(&self, key: u64, plies: u8) -> bool {
        self.solved(key).least_plies > plies
    }

    pub fn numbers(&self, key: u64, plies: u8) -> Option<Numbers> {
        let key = with_plies(key, plies);
        let open = self.open[slot(key)];
        (open.key == key).then_some(open.numbers)
    }

    /// The mate that starts with `mv`.
    pub fn extend(&mut self, mv: Move, rest: Mate) -> Mate {
        self.steps.push(Step { mv: Some(mv), plies: self.plies(rest) + 1, rest });
        Mate(NonZeroU32::new(self.steps.len() as u32).expect("a step was just added"))
    }

    pub fn store_mate(&mut self, key: u64, mate: Mate) {
        self.solved[slot(key)] = Solved { mate: Some(mate), ..self.solved(key) };
    }

    pub fn store_no_mate(&mut self, key: u64, plies: u8) {
        self.solved[slot(key)] = Solved { least_plies: plies + 1, ..self.solved(key) };
    }

    pub fn store_numbers(&mut self, key: u64, plies: u8, numbers: Numbers) {
        let key = with_plies(key, plies);
        self.open[slot(key)] = Open { key, numbers };
    }

    fn solved(&self, key: u64) -> Solved {
        let solved = self.solved[slot(key)];
        if solved.key == key { solved } else { Solved { key, ..Solved::default() } }
    }

    fn step(&self, mate: Mate) -> &Step {
        &self.steps[mate.0.get() as usize - 1]
    }
}

fn slot(key: u64) -> usize {
    key as usize % SLOTS
}

fn with_plies(key: u64, plies: u8) -> u64 {
    key ^ u64::from(plies).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
