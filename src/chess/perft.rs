//! Counting the leaves of the move tree, to check and time the generator.

use super::movegen::ALL;
use super::{Color, MoveList, Position};
use crate::platform::cpu;

/// The positions `depth` plies away. The last ply is counted without being played.
pub fn perft(position: &Position, depth: u32) -> u64 {
    match (depth, position.side()) {
        (0, _) => 1,
        (1, _) => position.count_moves() as u64,
        (_, Color::White) => walk::<true, false>(position, depth),
        (_, Color::Black) => walk::<false, true>(position, depth),
    }
}

/// Stable Rust cannot negate a const parameter, so both sides are passed.
fn walk<const WHITE: bool, const BLACK: bool>(position: &Position, depth: u32) -> u64 {
    let mut moves = MoveList::new();
    position.generate::<ALL>(&mut moves);
    if depth > 2 {
        return moves.iter().map(|&mv| walk::<BLACK, WHITE>(&position.play(mv), depth - 1)).sum();
    }
    cpu::accelerated(
        #[inline(always)]
        || {
            let mut leaves = 0;
            for &mv in &moves {
                let child = &mut position.clone();
                child.make_as::<WHITE>(mv);
                leaves += child.count_moves_as::<BLACK>() as u64;
            }
            leaves
        },
    )
}
