//! What the prover has solved: mates, and the depths to which there is none.
//!
//! It grows with use, since most searches give the prover only a few hundred nodes.

use std::num::NonZeroU32;

use rustc_hash::FxHashMap;

use super::numbers::Mate;
use crate::chess::Move;

/// These limits hold each of the two parts to about 16 to 32 MiB.
const MOST_SOLVED: usize = 800_000;
const MOST_STEPS: usize = 1 << 22;

pub const MATE_ON_THE_BOARD: Mate = Mate(NonZeroU32::MIN);

/// A step never changes, so a line stays whole whatever the map forgets.
struct Step {
    /// `None` where the mate is on the board.
    mv: Option<Move>,
    plies: u8,
    rest: Mate,
}

#[derive(Default)]
struct Solved {
    mate: Option<Mate>,
    /// There is no mate in fewer plies than this.
    least_plies: u8,
}

pub struct MateTable {
    solved: FxHashMap<u64, Solved>,
    steps: Vec<Step>,
}

impl MateTable {
    pub fn new() -> Self {
        let checkmate = Step { mv: None, plies: 0, rest: MATE_ON_THE_BOARD };
        Self { solved: FxHashMap::default(), steps: vec![checkmate] }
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
        self.solved.get(&key)?.mate.filter(|&mate| self.plies(mate) <= plies)
    }

    pub fn has_no_mate_within(&self, key: u64, plies: u8) -> bool {
        self.solved.get(&key).is_some_and(|solved| solved.least_plies > plies)
    }

    /// The mate that starts with `mv`.
    pub fn extend(&mut self, mv: Move, rest: Mate) -> Mate {
        self.steps.push(Step { mv: Some(mv), plies: self.plies(rest) + 1, rest });
        Mate(NonZeroU32::new(self.steps.len() as u32).expect("a step was just added"))
    }

    pub fn store_mate(&mut self, key: u64, mate: Mate) {
        self.solved_entry(key).mate = Some(mate);
    }

    pub fn store_no_mate(&mut self, key: u64, plies: u8) {
        self.solved_entry(key).least_plies = plies + 1;
    }

    /// Starting afresh loses little: an open node keeps the results of its own children.
    fn solved_entry(&mut self, key: u64) -> &mut Solved {
        if self.solved.len() >= MOST_SOLVED {
            self.solved.clear();
        }
        self.solved.entry(key).or_default()
    }

    fn step(&self, mate: Mate) -> &Step {
        &self.steps[mate.0.get() as usize - 1]
    }
}
