//! Reading an engine's `info` lines.

use std::ops::Range;
use std::time::Instant;

use crate::chess::Move;
use crate::lab::players::Answer;
use crate::search::Score;

/// A score as it was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Claim {
    Centipawns(i32),
    MateIn(i32),
}

/// A line that has a score.
pub struct Scored {
    /// Where it and its PV are in the text of `Info`. The PV runs on to the line's end.
    line: Range<usize>,
    pv_start: usize,
    /// `None` if it cannot be read.
    pub claim: Option<Claim>,
    pub is_bound: bool,
    /// Whether it is of the best move, and not a further one of MultiPV.
    pub is_best: bool,
    depth: Option<u32>,
}

/// What the engine has said in one search.
#[derive(Default)]
pub struct Info {
    text: String,
    pub scored: Vec<Scored>,
    /// The latest exact score of the best line, and its depth.
    exact: Option<Claim>,
    depth: u32,
    nodes: u64,
    counted_at: Option<Instant>,
    /// The time that it last said it had taken, in milliseconds.
    pub time: u64,
    /// Whether the engine's scores are the opposite of the mover's.
    is_inverted: bool,
}

impl Info {
    /// Keeps its memory for the next search.
    pub fn begin(&mut self, is_inverted: bool) {
        let Self { mut text, mut scored, .. } = std::mem::take(self);
        text.clear();
        scored.clear();
        *self = Self { text, scored, is_inverted, ..Self::default() };
    }

    /// Reads a line from its `info` on. Returns the first move of its PV, if that is the best line.
    pub fn read<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let place = self.text.len()..self.text.len() + line.len();
        let mut scored =
            Scored { pv_start: place.end, line: place, claim: None, is_bound: false, is_best: true, depth: None };
        let mut has_score = false;
        let mut first_move = None;
        let mut words = line.split_ascii_whitespace();
        let sign = if self.is_inverted { -1 } else { 1 };
        let signed = |word: Option<&str>| word?.parse::<i32>().ok()?.checked_mul(sign);
        while let Some(word) = words.next() {
            match word {
                "string" => break,
                "score" => has_score = true,
                "cp" => scored.claim = signed(words.next()).map(Claim::Centipawns),
                "mate" => scored.claim = signed(words.next()).map(Claim::MateIn),
                "lowerbound" | "upperbound" => scored.is_bound = true,
                "depth" => scored.depth = signed(words.next()).map(i32::unsigned_abs),
                "multipv" => scored.is_best = signed(words.next()).is_none_or(|rank| rank.unsigned_abs() <= 1),
                "time" => self.time = words.next().and_then(|text| text.parse().ok()).unwrap_or(self.time),
                "nodes" => {
                    if let Some(nodes) = words.next().and_then(|text| text.parse().ok()) {
                        self.nodes = nodes;
                        self.counted_at = Some(Instant::now());
                    }
                }
                "pv" => {
                    let offset = word.as_ptr().addr() - line.as_ptr().addr() + word.len();
                    scored.pv_start = scored.line.start + offset;
                    first_move = words.next();
                    // Nearly always the PV comes last, and a move has none of these letters.
                    if !line.as_bytes()[offset..].iter().fold(false, |found, byte| found | b"stp".contains(byte)) {
                        break;
                    }
                }
                _ => {}
            }
        }
        let is_best = scored.is_best;
        if is_best && !scored.is_bound && scored.claim.is_some() {
            self.exact = scored.claim;
            self.depth = scored.depth.unwrap_or(self.depth);
        }
        if has_score || scored.claim.is_some() {
            self.text += line;
            self.scored.push(scored);
        }
        first_move.filter(|_| is_best)
    }

    pub fn line(&self, scored: &Scored) -> &str {
        &self.text[scored.line.clone()]
    }

    /// Its words, as far as they have the form of moves.
    pub fn pv(&self, scored: &Scored) -> impl Iterator<Item = &str> {
        pv_words(&self.text[scored.pv_start..scored.line.end])
    }

    /// The line that the move rests on: the best one's last with an exact score, or else its last.
    pub fn last_word(&self) -> Option<&Scored> {
        let best = || self.scored.iter().rev().filter(|scored| scored.is_best);
        best().find(|scored| !scored.is_bound).or(best().next())
    }

    /// Lets a bound stand for the score, where the search gave nothing better.
    pub fn settle_for_bound(&mut self) {
        if let Some(&Scored { claim, depth, .. }) = self.last_word().filter(|_| self.exact.is_none()) {
            self.exact = claim;
            self.depth = depth.unwrap_or(0);
        }
    }

    pub fn answer(&self, mv: Move, start: Instant) -> Answer {
        let elapsed = start.elapsed();
        Answer {
            mv,
            score: self.exact.map(|claim| match claim {
                Claim::Centipawns(centipawns) => Score::estimate(centipawns),
                Claim::MateIn(moves) => Score::mate_in_moves(moves),
            }),
            depth: self.depth,
            nodes: self.nodes,
            counted_after: self.counted_at.map_or(elapsed, |time| time - start),
            quiescence_nodes: None,
            elapsed,
        }
    }
}

/// The first words of some text, as far as they have the form of moves.
pub fn pv_words(text: &str) -> impl Iterator<Item = &str> {
    text.split_ascii_whitespace().take_while(|word| has_form_of_move(word))
}

pub fn has_form_of_move(word: &str) -> bool {
    let has_squares = matches!(word.as_bytes(), [b'a'..=b'h', b'1'..=b'8', b'a'..=b'h', b'1'..=b'8', ..]);
    has_squares && matches!(word.as_bytes()[4..], [] | [b'n' | b'b' | b'r' | b'q'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exact_score_of_the_best_line_counts() {
        let mut info = Info::default();
        for line in [
            "info depth 5 score cp 20 nodes 10",
            "info depth 6 score cp 900 upperbound",
            "info depth 6 score lowerbound mate 3",
            "info depth 6 multipv 2 score cp -50",
            "info string score cp 70",
        ] {
            info.read(line);
            assert_eq!((info.exact, info.depth), (Some(Claim::Centipawns(20)), 5), "{line}");
        }
    }

    #[test]
    fn fields_may_follow_the_pv() {
        let mut info = Info::default();
        assert_eq!(info.read("info pv e2e4 a7a8q depth 3 score mate -2 nodes 9"), Some("e2e4"));
        assert_eq!((info.exact, info.depth, info.nodes), (Some(Claim::MateIn(-2)), 3, 9));
        assert_eq!(info.pv(&info.scored[0]).collect::<Vec<_>>(), ["e2e4", "a7a8q"]);
    }
}
