//! The endless sequence of a run's openings, which depends on the seed and the book alone.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::chess::{Move, Position, Rules};
use crate::engine::Engine;
use crate::engine::openings::{SCORE_BAND, generate};
use crate::lab::games::book::Book;
use crate::lab::players::Player;
use crate::random::Random;
use crate::variants::Family;

/// It judges generated openings. Its search does not follow `default`, so stored runs keep their openings.
const JUDGE: &str = "chal,option.Hash=1";
/// The words of a bit set of keys. A collision only skips an opening, and the set never grows.
const SEEN_WORDS: usize = 1 << 19;
/// Past some thirty million openings the set is too full to find new ones quickly.
pub const MOST_GENERATED: u64 = 60 * SEEN_WORDS as u64;

/// The order in which a book's openings are played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// Shuffled by the seed.
    #[default]
    Random,
    /// As in the file.
    File,
}

/// Where a game begins. The players are told of its moves, and repetitions count from its start.
#[derive(Clone, Debug, PartialEq)]
pub struct Opening {
    pub start: Position,
    pub moves: Vec<Move>,
    pub rules: Rules,
}

impl Opening {
    pub fn at(start: Position) -> Self {
        Self { rules: start.rules(), start, moves: Vec::new() }
    }

    /// Other runners write Shredder-FEN for Chess960.
    pub fn fen_of(&self, position: &Position) -> String {
        if self.rules == Rules::Chess960 { format!("{position:#}") } else { position.to_string() }
    }

    pub fn has_usual_start(&self) -> bool {
        self.start == Position::start() && self.rules == Rules::Standard
    }

    /// After its moves.
    pub fn position(&self) -> Position {
        self.moves.iter().fold(self.start.clone(), |position, &mv| position.play(mv))
    }
}

pub enum Openings<'a> {
    Book { book: &'a Book, order: Vec<u32>, used: usize },
    Generated(Generator),
}

pub struct Generator {
    judge: Engine,
    random: Random,
    seen: Vec<u64>,
    count: u64,
}

pub fn judge() -> Result<Engine> {
    Player::parse(JUDGE, &Family::shipped())?.engine()
}

impl<'a> Openings<'a> {
    pub fn new(book: Option<&'a Book>, seed: u64) -> Result<Self> {
        Self::in_order(book, seed, Order::Random)
    }

    pub fn in_order(book: Option<&'a Book>, seed: u64, wanted: Order) -> Result<Self> {
        let mut random = Random::new(seed);
        let Some(book) = book else {
            return Ok(Self::Generated(Generator { judge: judge()?, random, seen: vec![0; SEEN_WORDS], count: 0 }));
        };
        let mut order: Vec<u32> = (0..book.len() as u32).collect();
        if wanted == Order::Random {
            random.shuffle(&mut order);
        }
        Ok(Self::Book { book, order, used: 0 })
    }
}

impl Iterator for Openings<'_> {
    type Item = Position;

    fn next(&mut self) -> Option<Position> {
        self.nth(0)
    }

    /// A book is skipped through at once; generated openings must all be made.
    fn nth(&mut self, skipped: usize) -> Option<Position> {
        match self {
            Self::Book { book, order, used } => {
                let place = (*used + skipped % order.len()) % order.len();
                *used = place + 1;
                Some(book.get(order[place] as usize))
            }
            Self::Generated(generator) => std::iter::from_fn(|| generator.generate()).nth(skipped),
        }
    }
}

impl Generator {
    fn generate(&mut self) -> Option<Position> {
        while self.count < MOST_GENERATED {
            let opening = generate(&Position::start(), SCORE_BAND, &mut self.judge, &mut self.random)?;
            let word = &mut self.seen[(opening.key() >> 6) as usize % SEEN_WORDS];
            let bit = 1 << (opening.key() % 64);
            if *word & bit == 0 {
                *word |= bit;
                self.count += 1;
                return Some(opening);
            }
        }
        None
    }
}
