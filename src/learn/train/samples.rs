//! The positions of stored games that are fit to learn from.

use std::path::Path;

use anyhow::{Context, Result};
use bulletformat::ChessBoard;

use super::games::{PlayedGame, Reader};
use super::labels::Labels;
use super::outlook;
use crate::chess::{Color, Move, PieceKind, Position};

/// One game in this many is held out. Splitting by position would leak, since neighbours are alike.
const HELD_OUT_EVERY: u64 = 40;
/// Mates say nothing about how good a position looks.
const MOST_CENTIPAWNS: i16 = 10_000;

pub struct Sample<'a> {
    pub position: &'a Position,
    pub white_score: i16,
    pub white_half_points: u8,
    pub is_held_out: bool,
}

impl Sample<'_> {
    /// In 32 bytes, from the mover's side, as GPU trainers read it.
    pub fn bullet_board(&self) -> ChessBoard {
        let [white, black] = Color::ALL.map(|color| self.position.colored(color).0);
        let [pawns, knights, bishops, rooks, queens, kings] = PieceKind::ALL.map(|kind| self.position.all(kind).0);
        let bitboards = [white, black, pawns, knights, bishops, rooks, queens, kings];
        let result = f32::from(self.white_half_points) / 2.0;
        ChessBoard::from_raw(bitboards, self.position.side() as usize, self.white_score, result)
            .expect("a position has two kings and at most 32 pieces")
    }
}

/// Whether a file's game of this number, from 0, only checks what was learned from the others.
pub fn is_held_out(game_number: u64) -> bool {
    game_number.is_multiple_of(HELD_OUT_EVERY)
}

/// In check, or before a capture, the score is quiescence's work and not the evaluation's.
fn is_quiet(position: &Position, best_move: Move) -> bool {
    !position.in_check() && !position.is_noisy(best_move)
}

pub fn each_in_file(path: &Path, labels: Labels, mut each: impl FnMut(&Sample) -> Result<()>) -> Result<()> {
    let name = || path.display().to_string();
    let mut reader = Reader::open(path).with_context(name)?;
    let mut game_number = 0;
    while let Some(game) = reader.next_game().with_context(name)? {
        each_in_game(&game, labels, is_held_out(game_number), &mut each)?;
        game_number += 1;
    }
    Ok(())
}

pub fn each_in_game(
    game: &PlayedGame,
    labels: Labels,
    is_held_out: bool,
    each: &mut impl FnMut(&Sample) -> Result<()>,
) -> Result<()> {
    let turns: Vec<_> = game.turns().collect();
    for ((position, played), outlook) in turns.iter().zip(outlook::scores(&turns, game.white_half_points, labels)) {
        let is_undecided = played.score.is_some_and(|score| (-MOST_CENTIPAWNS..MOST_CENTIPAWNS).contains(&score));
        if let Some(outlook) = outlook
            && is_undecided
            && is_quiet(position, played.mv)
        {
            let white_score = if position.side() == Color::White { outlook } else { -outlook };
            each(&Sample { position, white_score, white_half_points: game.white_half_points, is_held_out })?;
        }
    }
    Ok(())
}
