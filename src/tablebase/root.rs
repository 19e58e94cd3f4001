//! Ranking the moves of a position that the tables hold, so that the search chooses only among the best.

use super::probe::FIFTY_MOVES;
use super::{Outcome, Tablebases};
use crate::chess::{Ending, Game, Move};

/// While a win is this many plies from its next capture or pawn move, counted from the last one, the
/// search may choose how to win. Beyond that it must take the shortest way.
const LEISURELY_PLIES: i32 = 60;

/// A higher rank is a better move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub outcome: Outcome,
    merit: i32,
}

impl Rank {
    fn of(outcome: Outcome) -> Self {
        Self { outcome, merit: 0 }
    }
}

/// Every legal move.
pub struct RankedMoves {
    pub ranks: Vec<(Move, Rank)>,
    /// Without distances the ranks keep a win, but do not lead towards its end.
    pub has_distances: bool,
}

impl Tablebases {
    /// By distance if the DTZ tables are there, and else by outcome alone. `None` if a WDL table is missing.
    pub fn rank_moves(&self, game: &Game) -> Option<RankedMoves> {
        let position = game.position();
        if !self.covers(position) {
            return None;
        }
        let by_distance = |mv| Some(rank_by_distance(game, self.dtz_of_move(position, mv)?));
        if let Some(ranks) = rank_all(game, by_distance) {
            return Some(RankedMoves { ranks, has_distances: true });
        }
        let by_outcome = |mv| Some(Rank::of(-self.probe_wdl(&position.play(mv))?));
        Some(RankedMoves { ranks: rank_all(game, by_outcome)?, has_distances: false })
    }
}

/// A move that ends the game needs no table, and the tables know nothing of repetition.
pub(super) fn rank_all(game: &Game, rank: impl Fn(Move) -> Option<Rank>) -> Option<Vec<(Move, Rank)>> {
    let mut ranks = Vec::new();
    for mv in game.position().legal_moves() {
        let mut after = game.clone();
        after.play(mv);
        let rank = match after.ending() {
            Some(Ending::Checkmate) => Rank::of(Outcome::Win),
            Some(_) => Rank::of(Outcome::Draw),
            None => rank(mv)?,
        };
        ranks.push((mv, rank));
    }
    Some(ranks)
}

pub(super) fn rank_by_distance(game: &Game, dtz: i32) -> Rank {
    let plies_in_all = game.position().halfmove_clock() + dtz.abs();
    // A zeroing move is in time whatever the count.
    let is_in_time = plies_in_all <= FIFTY_MOVES || dtz.abs() == 1;
    let outcome = match dtz {
        0 => Outcome::Draw,
        1.. if is_in_time => Outcome::Win,
        1.. => Outcome::CursedWin,
        _ if is_in_time => Outcome::Loss,
        _ => Outcome::BlessedLoss,
    };
    if outcome == Outcome::Win && plies_in_all <= LEISURELY_PLIES && !game.has_repeated() {
        return Rank::of(outcome);
    }
    Rank { outcome, merit: -dtz }
}
