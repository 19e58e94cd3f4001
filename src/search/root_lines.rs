//! The root's moves and the lines found for them, apart from any config, so that all variants share the code.

use std::cmp::Reverse;

use super::{Bound, Endings, Limits, Line, Progress};
use crate::chess::{Game, Move};

pub struct Root<'a> {
    pub game: &'a Game,
    /// The moves to choose among, in the tablebases' order, with the nodes that each has taken.
    pub moves: Vec<(Move, u64)>,
    /// The lines that this iteration has finished, best first. Their first moves are left out.
    pub finished: Vec<Line>,
    /// The move to try first.
    pub favourite: Option<Move>,
    /// The last line that raised alpha, in the search for the next line.
    pub candidate: Option<Line>,
    pub progress: &'a mut dyn FnMut(Progress),
}

impl<'a> Root<'a> {
    pub fn new(game: &'a Game, limits: &Limits, endings: &Endings, progress: &'a mut dyn FnMut(Progress)) -> Self {
        let mut moves: Vec<_> = game.position().legal_moves().into_iter().map(|mv| (mv, 0)).collect();
        let is_chosen = |(mv, _): &(Move, u64)| limits.only_moves.contains(mv);
        if moves.iter().any(is_chosen) {
            moves.retain(is_chosen);
        }
        moves.sort_by_key(|&(mv, _)| Reverse(endings.rank(mv)));
        Self { game, moves, finished: Vec::new(), favourite: None, candidate: None, progress }
    }

    pub fn is_taken(&self, mv: Move) -> bool {
        self.finished.iter().any(|line| line.moves[0] == mv)
    }

    pub fn finish(&mut self, line: Line) {
        let place = self.finished.partition_point(|other| other.score >= line.score);
        self.finished.insert(place, line);
    }

    /// The start of `moves` that is legal and does not run past the end of the game.
    pub fn playable(&self, moves: impl IntoIterator<Item = Move>) -> Vec<Move> {
        let (mut game, mut playable) = (self.game.clone(), Vec::new());
        for mv in moves {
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
        let is_news =
            |line: &Line| line.bound == Bound::Exact || lines.first().is_none_or(|best| best.moves[0] != line.moves[0]);
        if self.finished.is_empty() {
            self.finished.extend(self.candidate.take().filter(is_news));
        }
        lines.retain(|line| !self.is_taken(line.moves[0]));
        lines.splice(..0, self.finished.drain(..));
        lines.truncate(wanted);
    }
}
