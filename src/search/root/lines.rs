//! The root's moves and the lines found for them, apart from any config, so that all variants share the code.

use std::cmp::Reverse;

use crate::chess::{Game, Move};
use crate::search::{Bound, Endings, Limits, Line, Progress};

pub struct RootMove {
    pub mv: Move,
    /// The nodes that it has taken, in all iterations.
    pub nodes: u64,
}

pub struct Root<'a> {
    pub game: &'a Game,
    /// The moves to choose among, in the tablebases' order.
    pub moves: Vec<RootMove>,
    /// The lines that this iteration has finished, best first. Their first moves are left out.
    pub finished: Vec<Line>,
    /// The move to try first.
    pub first_move: Option<Move>,
    /// The last line that raised alpha, in the search for the next line.
    pub candidate: Option<Line>,
    pub progress: &'a mut dyn FnMut(Progress),
}

impl<'a> Root<'a> {
    pub fn new(game: &'a Game, limits: &Limits, endings: &Endings, progress: &'a mut dyn FnMut(Progress)) -> Self {
        let mut moves = game.position().legal_moves().to_vec();
        let is_chosen = |mv: &Move| limits.only_moves.contains(mv);
        if moves.iter().any(is_chosen) {
            moves.retain(is_chosen);
        }
        moves.sort_by_key(|&mv| Reverse(endings.rank(mv)));
        let moves = moves.into_iter().map(|mv| RootMove { mv, nodes: 0 }).collect();
        Self { game, moves, finished: Vec::new(), first_move: None, candidate: None, progress }
    }

    pub fn index_of(&self, mv: Move) -> Option<usize> {
        self.moves.iter().position(|root_move| root_move.mv == mv)
    }

    /// Whether a finished line starts with it.
    pub fn is_taken(&self, mv: Move) -> bool {
        self.finished.iter().any(|line| line.moves[0] == mv)
    }

    /// The first of the moves that start no finished line.
    pub fn first_open_move(&self) -> Option<Move> {
        self.moves.iter().map(|root_move| root_move.mv).find(|&mv| !self.is_taken(mv))
    }

    pub fn finish(&mut self, line: Line) {
        let place = self.finished.partition_point(|other| other.score >= line.score);
        self.finished.insert(place, line);
    }

    /// `first`, and as much of `rest` as is legal and does not run past the end of the game.
    pub fn playable(&self, first: Move, rest: &[Move]) -> Vec<Move> {
        let mut game = self.game.clone();
        let mut playable = Vec::new();
        for &mv in [first].iter().chain(rest) {
            if !game.position().is_legal(mv) {
                break;
            }
            playable.push(mv);
            game.play(mv);
            if game.ending().is_some() {
                break;
            }
        }
        playable
    }

    /// Puts what an unfinished iteration has proved in front of the last one's lines.
    pub fn salvage(&mut self, lines: &mut Vec<Line>) {
        let wanted = lines.len().max(1);
        // A bound on the move that was best anyway says less than its full line does.
        let best_move = lines.first().map(|line| line.moves[0]);
        let is_news = |line: &Line| line.bound == Bound::Exact || Some(line.moves[0]) != best_move;
        if self.finished.is_empty() {
            self.finished.extend(self.candidate.take().filter(is_news));
        }
        lines.retain(|line| !self.is_taken(line.moves[0]));
        lines.splice(..0, self.finished.drain(..));
        lines.truncate(wanted);
    }
}
