//! Whether a side could still mate, with all the help that its opponent can give.

use std::collections::HashSet;

use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position};

/// Enough for every placing of two kings and a bishop each behind a wall of pawns.
const MOST_POSITIONS: usize = 200_000;

/// False only where that is proven: by material, or by trying every line, as with forced moves or locked pawns.
pub fn can_mate(start: &Position, side: Color) -> bool {
    let mut seen = HashSet::from([start.key()]);
    let mut open = vec![start.clone()];
    while let Some(position) = open.pop() {
        if seen.len() > MOST_POSITIONS || (position.side() != side && position.is_checkmate()) {
            return true;
        }
        if has_mating_material(&position, side) {
            let moves = position.legal_moves();
            let next_positions = moves.iter().map(|&mv| position.play(mv));
            open.extend(next_positions.filter(|next| seen.insert(next.key())));
        }
    }
    false
}

pub fn has_mating_material(position: &Position, side: Color) -> bool {
    let ours = |kind| position.pieces(side, kind);
    let theirs = |kind| position.pieces(!side, kind);
    if (ours(Pawn) | ours(Rook) | ours(Queen)).any() {
        return true;
    }
    if ours(Knight).any() {
        // A lone knight needs an enemy piece to smother the king, and a queen would always take the knight.
        let smotherers = theirs(Pawn) | theirs(Knight) | theirs(Bishop) | theirs(Rook);
        return (ours(Knight) | ours(Bishop)).several() || smotherers.any();
    }
    // Bishops of one shade need a piece on the other shade that cannot step into the check.
    let bishops = position.all(Bishop);
    let has_both_shades = (bishops & Bitboard::DARK).any() && (bishops & !Bitboard::DARK).any();
    ours(Bishop).any() && (has_both_shades || (theirs(Pawn) | theirs(Knight)).any())
}

#[test]
fn black_can_mate_only_where_some_series_of_moves_allows_it() {
    for (fen, expected) in [
        ("7k/8/8/8/8/8/8/1Q2K3 w - -", false),
        ("6nk/8/8/8/8/8/8/1Q2K3 w - -", false),
        ("6nk/8/8/8/8/8/8/1R2K3 w - -", true),
        ("6bk/8/8/8/8/8/8/1R2K3 w - -", false),
        ("6bk/8/8/8/8/8/8/1N2K3 w - -", true),
        ("6bk/8/8/8/8/8/8/2B1K3 w - -", true),
        ("7k/p7/8/8/8/8/8/1Q2K3 w - -", true),
        // White's only move takes the last piece.
        ("6k1/8/8/8/8/8/1q6/K6R w - -", false),
        // Neither king can pass the pawns.
        ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - -", false),
    ] {
        let position = Position::from_fen(fen, crate::chess::Rules::Standard).unwrap();
        assert_eq!(can_mate(&position, Color::Black), expected, "{fen}");
    }
}
