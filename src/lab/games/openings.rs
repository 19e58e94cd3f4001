//! The endless sequence of a run's openings, which depends on the seed and the book alone.

use anyhow::Result;

use crate::chess::Position;
use crate::engine::Engine;
use crate::engine::openings::{SCORE_BAND, generate};
use crate::lab::games::book::Book;
use crate::lab::player::Player;
use crate::random::Random;

/// It judges generated openings. Its search does not follow `default`, so stored runs keep their openings.
const JUDGE: &str = "chal,option.Hash=1";
/// The words of a bit set of keys. A collision only skips an opening, and the set never grows.
const SEEN_WORDS: usize = 1 << 19;

pub enum Openings<'a> {
    Book { book: &'a Book, order: Vec<u32>, used: usize },
    Generated { judge: Engine, random: Random, seen: Vec<u64>, count: usize },
}

impl<'a> Openings<'a> {
    pub fn new(book: Option<&'a Book>, seed: u64) -> Result<Self> {
        let mut random = Random::new(seed);
        let Some(book) = book else {
            return Ok(Self::Generated {
                judge: Player::parse(JUDGE)?.engine()?,
                random,
                seen: vec![0; SEEN_WORDS],
                count: 0,
            });
        };
        let mut order: Vec<u32> = (0..book.len() as u32).collect();
        random.shuffle(&mut order);
        Ok(Self::Book { book, order, used: 0 })
    }
}

impl Iterator for Openings<'_> {
    type Item = Position;

    fn next(&mut self) -> Option<Position> {
        match self {
            Self::Book { book, order, used } => {
                *used += 1;
                Some(book.get(order[(*used - 1) % order.len()] as usize))
            }
            // Past some thirty million openings the set is too full to find new ones quickly.
            Self::Generated { count, .. } if *count >= 60 * SEEN_WORDS => None,
            Self::Generated { judge, random, seen, count } => loop {
                let opening = generate(&Position::start(), SCORE_BAND, judge, random)?;
                let (word, bit) = (&mut seen[(opening.key() >> 6) as usize % SEEN_WORDS], 1 << (opening.key() % 64));
                if *word & bit == 0 {
                    (*word, *count) = (*word | bit, *count + 1);
                    return Some(opening);
                }
            },
        }
    }
}
