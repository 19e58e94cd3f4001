//! Games with scores from the lab's own runs, which are deep and already paid for.

use std::path::Path;

use anyhow::Result;

use super::games::{MOST_MOVES, PlayedGame, ScoredMove};
use super::pgn::score_before_depth;
use crate::chess::Position;
use crate::lab::games::game::Played;
use crate::lab::runs::LogReader;

/// `each` gets `None` for a forfeit, whose result says nothing of its positions.
pub fn each_game(folder: &Path, mut each: impl FnMut(Option<PlayedGame>) -> Result<()>) -> Result<()> {
    LogReader::open(folder)?.each_pair(|pair| {
        let start = pair.position()?;
        pair.games.iter().try_for_each(|game| each(scored(&start, game)))
    })
}

fn scored(start: &Position, game: &Played) -> Option<PlayedGame> {
    if game.ending.is_forfeit() {
        return None;
    }
    let scores = game.evaluations.split_whitespace().map(score_before_depth);
    let moves = game.replay(start).zip(scores).map(|((mv, _), score)| ScoredMove { mv, score });
    let moves = moves.take(MOST_MOVES).collect();
    Some(PlayedGame { start: start.clone(), white_half_points: game.white_half_points, moves })
}
