//! The positions of stored games that are fit to learn from.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bulletformat::ChessBoard;

use super::games::{PlayedGame, Reader};
use super::outlook;
use crate::chess::{Color, PieceKind, Position};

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
    pub fn packed(&self) -> ChessBoard {
        let ([white, black], [pawns, knights, bishops, rooks, queens, kings]) = (
            Color::ALL.map(|color| self.position.colored(color).0),
            PieceKind::ALL.map(|kind| self.position.all(kind).0),
        );
        let (side, result) = (self.position.side() as usize, f32::from(self.white_half_points) / 2.0);
        ChessBoard::from_raw(
            [white, black, pawns, knights, bishops, rooks, queens, kings],
            side,
            self.white_score,
            result,
        )
        .expect("a position has two kings and at most 32 pieces")
    }
}

/// Samples for learning, and others for checking what was learned.
pub struct Split<T> {
    pub training: Vec<T>,
    pub held_out: Vec<T>,
}

pub fn load<T>(paths: &[PathBuf], foresight: f32, mut convert: impl FnMut(&Sample) -> T) -> Result<Split<T>> {
    let mut split = Split { training: Vec::new(), held_out: Vec::new() };
    for path in paths {
        each_in_file(path, foresight, |sample| {
            let part = if sample.is_held_out { &mut split.held_out } else { &mut split.training };
            part.try_reserve(1).context("the positions do not fit in memory")?;
            part.push(convert(sample));
            Ok(())
        })?;
    }
    ensure!(!split.training.is_empty() && !split.held_out.is_empty(), "there are too few games to learn from");
    Ok(split)
}

/// `foresight` is that of `outlook::scores`.
pub fn each_in_file(path: &Path, foresight: f32, mut each: impl FnMut(&Sample) -> Result<()>) -> Result<()> {
    let name = || path.display().to_string();
    let (mut reader, mut games) = (Reader::open(path).with_context(name)?, 0);
    while let Some(game) = reader.next_game().with_context(name)? {
        each_in_game(&game, foresight, games % HELD_OUT_EVERY == 0, &mut each)?;
        games += 1;
    }
    Ok(())
}

/// In check, or before a capture, the score is quiescence's work and not the evaluation's.
pub fn each_in_game(
    game: &PlayedGame,
    foresight: f32,
    is_held_out: bool,
    each: &mut impl FnMut(&Sample) -> Result<()>,
) -> Result<()> {
    let mut position = game.start.clone();
    for (&(mv, score), outlook) in game.moves.iter().zip(outlook::scores(game, foresight)) {
        if !position.in_check() && !position.is_noisy(mv) && (-MOST_CENTIPAWNS..MOST_CENTIPAWNS).contains(&score) {
            let white_score = if position.side() == Color::White { outlook } else { outlook.saturating_neg() };
            each(&Sample { position: &position, white_score, white_half_points: game.white_half_points, is_held_out })?;
        }
        position = position.play(mv);
    }
    Ok(())
}
