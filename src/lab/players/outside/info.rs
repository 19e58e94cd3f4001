//! Reading an engine's `info` lines.

use std::time::Instant;

use crate::chess::Move;
use crate::lab::players::Answer;
use crate::search::Score;

/// The latest that the engine has said of its best line.
#[derive(Default)]
pub struct Info {
    score: Option<Score>,
    depth: u32,
    nodes: u64,
    counted_at: Option<Instant>,
}

impl Info {
    /// Reads the words after `info`, and returns the first move of the line, if there is one.
    pub fn read<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Option<&'a str> {
        let words: Vec<&str> = words.take_while(|&word| word != "string").collect();
        let after = |key: &str| words.windows(2).find(|pair| pair[0] == key).map(|pair| pair[1]);
        let number = |key: &str| after(key).and_then(|text| text.parse::<i32>().ok());
        if let Some(nodes) = after("nodes").and_then(|text| text.parse().ok()) {
            self.nodes = nodes;
            self.counted_at = Some(Instant::now());
        }
        if number("multipv").is_some_and(|rank| rank > 1) {
            return None;
        }
        let is_bound = words.contains(&"lowerbound") || words.contains(&"upperbound");
        let score = number("cp").map(Score::estimate).or(number("mate").map(Score::mate_in_moves));
        if score.is_some() && !is_bound {
            self.score = score;
            self.depth = number("depth").map_or(self.depth, i32::unsigned_abs);
        }
        after("pv")
    }

    pub fn answer(&self, mv: Move, start: Instant) -> Answer {
        Answer {
            mv,
            score: self.score,
            depth: self.depth,
            nodes: self.nodes,
            counted_after: self.counted_at.map_or(start.elapsed(), |time| time - start),
            quiescence_nodes: None,
            elapsed: start.elapsed(),
        }
    }
}

#[test]
fn only_an_exact_score_of_the_best_line_counts() {
    let mut info = Info::default();
    for line in [
        "depth 5 score cp 20 nodes 10",
        "depth 6 score cp 900 upperbound",
        "depth 6 score lowerbound mate 3",
        "depth 6 multipv 2 score cp -50",
        "string score cp 70",
    ] {
        info.read(line.split(' '));
        assert_eq!((info.score, info.depth), (Some(Score::estimate(20)), 5), "{line}");
    }
}
