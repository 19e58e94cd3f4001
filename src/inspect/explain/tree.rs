//! A quiescence tree, put together from the events of a traced search.

use serde::{Serialize, Serializer};

use crate::chess::{Color, Move, Position};
use crate::search::trace::{Event, Exit, Skip};
use crate::search::{Score, Window};

/// Scores are for the side to move at the node, as the search has them.
#[derive(Serialize)]
pub struct Node {
    pub fen: String,
    #[serde(skip)]
    pub side: Color,
    #[serde(serialize_with = "as_centipawns")]
    pub alpha: Score,
    #[serde(serialize_with = "as_centipawns")]
    pub beta: Score,
    /// `None` in check, and where the node ended before it came to that.
    #[serde(serialize_with = "as_centipawns_or_null")]
    pub stand_pat: Option<Score>,
    pub moves: Vec<Branch>,
    #[serde(serialize_with = "as_centipawns")]
    pub score: Score,
    #[serde(serialize_with = "as_exit_words")]
    pub exit: Exit,
}

#[derive(Serialize)]
pub struct Branch {
    #[serde(rename = "move")]
    pub san: String,
    #[serde(skip)]
    pub mv: Move,
    pub reason: String,
    #[serde(skip)]
    pub skip: Option<Skip>,
    /// `None` for a move that was skipped.
    pub node: Option<Node>,
}

impl Node {
    /// Takes the events from a node's `Enter` to its `Leave`.
    pub fn read(events: &mut impl Iterator<Item = Event>) -> Option<Self> {
        let Event::Enter { position, window: Window { alpha, beta }, .. } = events.next()? else { return None };
        let mut stand_pat = None;
        let mut moves = Vec::new();
        loop {
            match events.next()? {
                Event::StandPat(score) => stand_pat = Some(score),
                Event::Try(mv) => {
                    let reason = why_searched(&position, mv).into();
                    moves.push(Branch { san: position.to_san(mv), mv, reason, skip: None, node: Self::read(events) });
                }
                Event::Skip(mv, skip) => {
                    let reason = why_skipped(skip);
                    moves.push(Branch { san: position.to_san(mv), mv, reason, skip: Some(skip), node: None });
                }
                Event::Leave(score, exit) => {
                    let fen = position.to_string();
                    return Some(Self { fen, side: position.side(), alpha, beta, stand_pat, moves, score, exit });
                }
                _ => return None,
            }
        }
    }

    /// The first of the moves that score most, if that is more than standing pat.
    pub fn best_branch(&self) -> Option<&Branch> {
        let mut best_score = self.stand_pat.unwrap_or(-Score::INFINITE);
        let mut best = None;
        for branch in self.moves.iter().filter(|_| self.exit != Exit::Stopped) {
            if let Some(child) = &branch.node
                && -child.score > best_score
            {
                best_score = -child.score;
                best = Some(branch);
            }
        }
        best
    }

    pub fn best_line(&self) -> impl Iterator<Item = &Branch> {
        std::iter::successors(self.best_branch(), |branch| branch.node.as_ref()?.best_branch())
    }

    pub fn is_best(&self, branch: &Branch) -> bool {
        self.best_branch().is_some_and(|best| best.mv == branch.mv)
    }
}

fn why_searched(position: &Position, mv: Move) -> &'static str {
    match mv.promotion() {
        _ if position.in_check() => "evasion",
        Some(_) => "promotion",
        None if position.is_noisy(mv) => "capture",
        None => "quiet check",
    }
}

fn why_skipped(skip: Skip) -> String {
    match skip {
        Skip::LosingCapture => "it loses material by SEE".into(),
        Skip::Delta(bound) => format!("delta pruning; it brings at most {}, below alpha", bound.centipawns()),
        Skip::LateCapture => "too late, and not a recapture".into(),
        Skip::Underpromotion => "an underpromotion".into(),
        Skip::UnsafeCheck => "the check loses material by SEE".into(),
        Skip::QuietEvasion => "mate is already avoided, so no more quiet evasions".into(),
    }
}

pub fn why_left(exit: Exit) -> &'static str {
    match exit {
        Exit::Draw => "a draw by rule",
        Exit::LastPly => "the deepest ply",
        Exit::Stalemate => "stalemate",
        Exit::Table => "from the table",
        Exit::StandPat => "stand pat reaches beta",
        Exit::DepthLimit => "the depth limit",
        Exit::HangingPiece => "a hanging piece reaches beta",
        Exit::Checkmate => "checkmate",
        Exit::Cutoff => "a move reaches beta",
        Exit::NoMoreMoves => "no more moves",
        Exit::Stopped => "stopped",
    }
}

fn as_centipawns<S: Serializer>(score: &Score, serializer: S) -> Result<S::Ok, S::Error> {
    score.centipawns().serialize(serializer)
}

fn as_centipawns_or_null<S: Serializer>(score: &Option<Score>, serializer: S) -> Result<S::Ok, S::Error> {
    score.map(Score::centipawns).serialize(serializer)
}

fn as_exit_words<S: Serializer>(exit: &Exit, serializer: S) -> Result<S::Ok, S::Error> {
    why_left(*exit).serialize(serializer)
}
