//! How the search uses tablebases.

use std::sync::Arc;

use super::{Ply, Score};
use crate::chess::{Game, Move, Position};
use crate::tablebase::{Outcome, Rank, RankedMoves, Tablebases};

/// What one search may know of endings. The default knows nothing.
#[derive(Clone, Default)]
pub struct Endings {
    tables: Option<Arc<Tablebases>>,
    /// Positions in the tree are probed up to this many pieces.
    most_pieces: i32,
    /// Every move of the root, if it is in the tables.
    ranks: Vec<(Move, Rank)>,
    /// Those whose win or loss may come too late.
    doubtful: Vec<Move>,
}

impl Endings {
    pub fn new(tables: &Arc<Tablebases>, most_pieces: usize, game: &Game) -> Self {
        let most_pieces = most_pieces.min(tables.most_pieces) as i32;
        let is_covered = game.position().occupied().count() <= most_pieces;
        let probing = Self { tables: Some(tables.clone()), most_pieces, ..Self::default() };
        let Some(RankedMoves { ranks, has_distances, doubtful }) =
            is_covered.then(|| tables.rank_moves(game)).flatten()
        else {
            return probing;
        };
        // The ranks keep the outcome, so the search is free to look for a mate. But without distances, only
        // probes in the tree can lead a win on to its next capture or pawn move.
        let needs_probes = !has_distances && ranks.iter().any(|(_, rank)| rank.outcome == Outcome::Win);
        Self { ranks, doubtful, ..if needs_probes { probing } else { Self::default() } }
    }

    pub fn ranked_moves(&self) -> usize {
        self.ranks.len()
    }

    pub fn rank(&self, mv: Move) -> Option<Rank> {
        self.ranks.iter().find(|(ranked, _)| *ranked == mv).map(|&(_, rank)| rank)
    }

    /// The tables know better than a root move's search, unless that found a mate. In doubt they only say who may win.
    pub fn root_score(&self, mv: Move, searched: Score) -> Score {
        let Some(rank) = self.rank(mv).filter(|_| searched.mate_in().is_none()) else { return searched };
        match rank.outcome {
            Outcome::Win if self.doubtful.contains(&mv) => searched.max(Score::DRAW + 1),
            Outcome::Loss if self.doubtful.contains(&mv) => searched.min(Score::DRAW - 1),
            outcome => score(outcome, Ply::ROOT),
        }
    }

    /// The score of a position in the tree, if the tables have it.
    #[inline(always)]
    pub fn score(&self, position: &Position, ply: Ply) -> Option<Score> {
        self.tables.as_ref()?;
        Some(score(self.probe(position)?, ply))
    }

    /// The tables know no fifty-move count, so they are right only just after a capture or a pawn move.
    #[cold]
    fn probe(&self, position: &Position) -> Option<Outcome> {
        let is_covered = position.occupied().count() <= self.most_pieces && position.halfmove_clock() == 0;
        self.tables.as_ref().filter(|_| is_covered && !position.is_checkmate())?.outcome(position)
    }
}

fn score(outcome: Outcome, ply: Ply) -> Score {
    match outcome {
        Outcome::Win => Score::known_win_at(ply),
        Outcome::Loss => -Score::known_win_at(ply),
        Outcome::BlessedLoss | Outcome::Draw | Outcome::CursedWin => Score::DRAW,
    }
}
