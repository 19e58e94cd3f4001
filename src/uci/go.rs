//! The arguments of `go`.

use std::time::Duration;

use crate::chess::Color;
use crate::search::{Clock, Limits};

const WITH_NUMBER: [&str; 10] =
    ["wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime", "perft"];
const WITHOUT_NUMBER: [&str; 3] = ["infinite", "ponder", "searchmoves"];

#[derive(Default)]
pub struct Go {
    pub infinite: bool,
    pub ponder: bool,
    pub perft: Option<u64>,
    pub searchmoves: Vec<String>,
    /// What could not be read. The rest still counts, since every `go` must get its `bestmove`.
    pub faults: Vec<String>,
    limits: Limits,
    times: [Option<Duration>; 2],
    increments: [Duration; 2],
    moves_to_go: Option<u32>,
}

impl Go {
    pub fn parse<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let is_keyword = |word: &&str| WITH_NUMBER.contains(word) || WITHOUT_NUMBER.contains(word);
        let mut go = Self::default();
        let mut words = words.peekable();
        while let Some(word) = words.next() {
            match word {
                "infinite" => go.infinite = true,
                "ponder" => go.ponder = true,
                "searchmoves" => {
                    while let Some(mv) = words.next_if(|word| !is_keyword(word)) {
                        go.searchmoves.push(mv.into());
                    }
                }
                _ if is_keyword(&word) => match words.next_if(|word| !is_keyword(word)).and_then(whole_number) {
                    Some(number) => go.set(word, number),
                    None => go.faults.push(format!("go {word} needs a whole number")),
                },
                _ => {
                    let keywords = [&WITH_NUMBER[..], &WITHOUT_NUMBER].concat().join(", ");
                    go.faults.push(format!("go does not take {word:?}; it takes {keywords}"));
                }
            }
        }
        // The limit may be what was misspelt, and then the search would never end.
        if !go.faults.is_empty() && !go.infinite && !go.has_limit() {
            go.limits.depth = Some(1);
        }
        go
    }

    /// Whether the search will end by itself.
    pub fn has_limit(&self) -> bool {
        !self.infinite && (self.limits != Limits::default() || self.times != [None; 2] || self.perft.is_some())
    }

    pub fn limits(&self, side: Color) -> Limits {
        // With only the opponent's clock given, that is the best guide to our own.
        let time = self.times[side].or(self.times[!side]).filter(|_| !self.infinite);
        let clock =
            time.map(|remaining| Clock { remaining, increment: self.increments[side], moves_to_go: self.moves_to_go });
        Limits { clock, ..self.limits.clone() }
    }

    fn set(&mut self, name: &str, number: u64) {
        let time = Duration::from_millis(number);
        let count = u32::try_from(number).unwrap_or(u32::MAX);
        match name {
            "wtime" => self.times[Color::White] = Some(time),
            "btime" => self.times[Color::Black] = Some(time),
            "winc" => self.increments[Color::White] = time,
            "binc" => self.increments[Color::Black] = time,
            "movestogo" => self.moves_to_go = Some(count),
            "depth" => self.limits.depth = Some(count),
            "nodes" => self.limits.nodes = Some(number),
            "mate" => self.limits.mate = Some(count),
            "movetime" => self.limits.move_time = Some(time),
            _ => self.perft = Some(number),
        }
    }
}

/// Clients send negative clocks, which count as zero. A number too large for 64 bits saturates.
fn whole_number(text: &str) -> Option<u64> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| if text.starts_with('-') { 0 } else { digits.parse().unwrap_or(u64::MAX) })
}
