//! One of several machines' shares of numbered work.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub number: u64,
    pub of: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    pub fn is_valid(self) -> bool {
        (1..=self.of).contains(&self.number)
    }

    pub fn holds(self, index: u64) -> bool {
        index % self.of == self.number - 1
    }

    /// The index of its `nth` piece of work, from 0.
    pub fn nth(self, nth: u64) -> u64 {
        nth.saturating_mul(self.of).saturating_add(self.number - 1)
    }

    /// How many of `0..total` it holds.
    pub fn share(self, total: u64) -> u64 {
        total.saturating_sub(self.number - 1).div_ceil(self.of)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(number, of)| number.parse().ok().zip(of.parse().ok()));
        let shard = numbers.map(|(number, of)| Self { number, of }).filter(|shard| shard.is_valid());
        shard.ok_or("a shard is I/N, with I from 1 to N")
    }
}
