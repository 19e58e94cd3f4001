//! Mating with bishop and knight, which quick self-play never manages, and so cannot teach a network.

use crate::chess::{Bitboard, Color, PieceKind, Position};

const WON: i32 = 400;
const PER_STEP_TO_CORNER: i32 = 100;
const PER_STEP_OF_KINGS: i32 = 10;

/// Centipawns for the side to move, if the position is that ending.
#[inline(always)]
pub fn score(position: &Position) -> Option<i32> {
    let bare = Color::ALL.into_iter().find(|&side| !position.colored(side).several())?;
    against(position, bare)
}

#[cold]
fn against(position: &Position, bare: Color) -> Option<i32> {
    let bishops = position.all(PieceKind::Bishop);
    let knights = position.all(PieceKind::Knight);
    if position.occupied().count() != 4 || bishops.is_empty() || knights.is_empty() {
        return None;
    }
    // Only the corners of the bishop's colour allow a mate: the further from the other long diagonal, the better.
    let king = position.king(bare);
    let file = if (bishops & Bitboard::DARK).any() { king.file() } else { 7 - king.file() };
    let cornered = i32::from((file + king.rank()).abs_diff(7));
    let apart = i32::from(king.distance(position.king(!bare)));
    let lead = WON + PER_STEP_TO_CORNER * cornered - PER_STEP_OF_KINGS * apart;
    Some(if position.side() == bare { -lead } else { lead })
}
