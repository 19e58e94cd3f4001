//! A position with its answer, from EPD's `bm` (best move), `am` (avoid move) and `dm` (direct mate).

use std::path::Path;

use anyhow::{Result, ensure};

use crate::chess::{Epd, Move, Position};
use crate::lab::games::book::{self, Entry};
use crate::lab::players::Answer;

pub struct Problem {
    pub name: String,
    pub position: Position,
    best: Vec<Move>,
    avoid: Vec<Move>,
    /// Negative if the side to move is the one mated.
    pub mate_in: Option<i32>,
}

impl Problem {
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        let mut problems = Vec::new();
        for entry in book::read_epd(path)? {
            problems.push(Self::new(&entry).map_err(|cause| book::located(path, (entry.line, cause)))?);
        }
        ensure!(!problems.is_empty(), "{} has no position", path.display());
        Ok(problems)
    }

    fn new(Entry { line, epd, .. }: &Entry) -> Result<Self, String> {
        let position = epd.position.clone();
        let parse = |opcode: &str, word: &str| {
            position.parse_uci(word).or_else(|_| position.parse_san(word)).map_err(|error| format!("{opcode}: {error}"))
        };
        let best_moves = words(epd, "bm").filter(|word| marked_mate(word).is_none());
        let best: Vec<Move> = best_moves.map(|word| parse("bm", word)).collect::<Result<_, _>>()?;
        let avoid: Vec<Move> = words(epd, "am").map(|word| parse("am", word)).collect::<Result<_, _>>()?;
        let mate_in = read_mate(epd)?;
        if position.count_moves() == 0 {
            return Err("the position has no legal move".into());
        }
        if best.is_empty() && avoid.is_empty() && mate_in.is_none() {
            return Err("the position has no bm, am or dm".into());
        }
        let name = epd.operands("id").first().cloned().unwrap_or(format!("line {line}"));
        Ok(Self { name, position, best, avoid, mate_in })
    }

    /// Where a mate is known, the score decides: it must be a mate as short.
    pub fn is_solved_by(&self, answer: &Answer) -> bool {
        let Some(known) = self.mate_in else {
            return (self.best.is_empty() || self.best.contains(&answer.mv)) && !self.avoid.contains(&answer.mv);
        };
        let found = answer.score.and_then(|score| score.mate_in());
        found.is_some_and(|found| self.agrees_with_mate(found) && found.unsigned_abs() <= known.unsigned_abs())
    }

    /// Whether a mate in so many moves, however long, is for the side that is known to mate.
    pub fn agrees_with_mate(&self, moves: i32) -> bool {
        self.mate_in.is_some_and(|known| known.signum() == moves.signum())
    }
}

/// Some suites put commas between moves, and a space before a mark such as `+`, `!` or `e.p.`.
fn words<'a>(epd: &'a Epd, opcode: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let is_mark = |word: &str| word.trim_matches(['+', '#', '!', '?', '(', ')']).trim_start_matches("e.p.").is_empty();
    epd.operands(opcode).iter().flat_map(|operand| operand.split(',')).filter(move |word| !is_mark(word))
}

/// From `dm 3`, or from `bm #3` as the published mate suites have it.
fn read_mate(epd: &Epd) -> Result<Option<i32>, String> {
    let mut lengths: Vec<i32> = words(epd, "bm").filter_map(marked_mate).collect();
    if let Some(word) = words(epd, "dm").next() {
        let moves = marked_mate(word).or(word.parse().ok().filter(|&moves| moves != 0));
        lengths.push(moves.ok_or(format!("dm takes a number of moves, not {word:?}"))?);
    }
    lengths.dedup();
    if lengths.len() > 1 {
        return Err("the mate is given two lengths".into());
    }
    Ok(lengths.pop())
}

/// The moves in `#3` or `M3`. A minus may stand on either side of the mark.
fn marked_mate(word: &str) -> Option<i32> {
    let (sign, number) = word.split_once(['#', 'M'])?;
    format!("{sign}{number}").parse().ok().filter(|&moves| moves != 0 && ["", "+", "-"].contains(&sign))
}
