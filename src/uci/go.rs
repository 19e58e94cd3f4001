//! The arguments of `go`.

use std::time::Duration;

use crate::chess::Color;
use crate::search::{Clock, Limits};

const NUMBERED: [&str; 10] =
    ["wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime", "perft"];
const BARE: [&str; 3] = ["infinite", "ponder", "searchmoves"];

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
        let is_value = |word: &&str| !NUMBERED.contains(word) && !BARE.contains(word);
        let (mut go, mut words) = (Self::default(), words.peekable());
        while let Some(word) = words.next() {
            match word {
                "infinite" => go.infinite = true,
                "ponder" => go.ponder = true,
                "searchmoves" => {
                    go.searchmoves.extend(std::iter::from_fn(|| words.next_if(is_value)).map(String::from))
                }
                _ if is_value(&word) => go.faults.push(format!(
                    "go does not take {word:?}; it takes {}, {}",
                    NUMBERED.join(", "),
                    BARE.join(", ")
                )),
                _ => match words.next_if(is_value).and_then(whole_number) {
                    Some(number) => go.set(word, number),
                    None => go.faults.push(format!("go {word} needs a whole number")),
                },
            }
        }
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
        let (time, small) = (Duration::from_millis(number), u32::try_from(number).unwrap_or(u32::MAX));
        match name {
            "wtime" => self.times[Color::White] = Some(time),
            "btime" => self.times[Color::Black] = Some(time),
            "winc" => self.increments[Color::White] = time,
            "binc" => self.increments[Color::Black] = time,
            "movestogo" => self.moves_to_go = Some(small),
            "depth" => self.limits.depth = Some(small),
            "nodes" => self.limits.nodes = Some(number),
            "mate" => self.limits.mate = Some(small),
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
