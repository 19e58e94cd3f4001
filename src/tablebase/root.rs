//! Ranking the moves of a position that the tables hold, so that the search chooses only among the best.

use super::probe::FIFTY_MOVES;
use super::{Outcome, Tablebases};
use crate::chess::{Ending, Game, Move, Position};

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
    /// Those whose win or loss the fifty-move rule may draw, for all that the tables can tell.
    pub doubtful: Vec<Move>,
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
            let doubtful = decisive_moves(&ranks, |_, rank| may_be_a_ply_late(position, rank));
            return Some(RankedMoves { ranks, has_distances: true, doubtful });
        }
        let by_outcome = |mv| Some(Rank::of(-self.probe_wdl(&position.play(mv))?));
        let ranks = rank_all(game, by_outcome)?;
        // An outcome holds only for a count that starts afresh.
        let doubtful = decisive_moves(&ranks, |mv, _| {
            let after = position.play(mv);
            position.halfmove_clock() > 0 && after.halfmove_clock() > 0 && !after.is_checkmate()
        });
        Some(RankedMoves { ranks, has_distances: false, doubtful })
    }
}

fn decisive_moves(ranks: &[(Move, Rank)], is_wanted: impl Fn(Move, Rank) -> bool) -> Vec<Move> {
    ranks.iter().filter(|&&(mv, rank)| !rank.outcome.is_draw() && is_wanted(mv, rank)).map(|&(mv, _)| mv).collect()
}

/// Most tables round a distance down to whole moves, so one that just fits may be a ply too long. They round none
/// that would matter from a fresh count.
pub(super) fn may_be_a_ply_late(position: &Position, rank: Rank) -> bool {
    let plies = rank.merit.abs();
    let count = position.halfmove_clock();
    plies > 1 && count > 0 && count + plies == FIFTY_MOVES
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
