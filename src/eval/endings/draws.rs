//! Leads that cannot be turned into a win, or seldom can.
//!
//! The evaluation only shrinks, so the search still finds the exceptions that a mate or a capture decides.

use super::king_and_pawn;
use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position, Square};

/// Without pawns, a lead of one minor piece or of the exchange is not enough.
const LEAST_WINNING_LEAD: i32 = 400;
/// What is left of a lead that seldom wins still steers toward the cases that do.
const SELDOM_WON_DIVISOR: i32 = 4;

/// `centipawns` are for the side to move.
#[inline(always)]
pub fn discounted(position: &Position, centipawns: i32) -> i32 {
    let leader = if centipawns > 0 { position.side() } else { !position.side() };
    let pawns = position.pieces(leader, Pawn);
    let has_inner_pawn = (pawns & !(Bitboard::file(0) | Bitboard::file(7))).any();
    if has_inner_pawn && position.colored(!leader).several() {
        return centipawns;
    }
    discounted_for(position, leader, centipawns)
}

fn discounted_for(position: &Position, leader: Color, centipawns: i32) -> i32 {
    if position.pieces(leader, Pawn).any() {
        let is_lone_pawn = position.occupied().count() == 3;
        let is_drawn =
            if is_lone_pawn { !king_and_pawn::is_won(position, leader) } else { holds_corner(position, !leader) };
        return if is_drawn { 0 } else { centipawns };
    }
    if cannot_force_mate(position, leader) {
        return 0;
    }
    if seldom_wins(position, leader) { centipawns / SELDOM_WON_DIVISOR } else { centipawns }
}

/// For a side with no pawns. With three pieces or more, it has an attack.
fn seldom_wins(position: &Position, side: Color) -> bool {
    let [ours, theirs] = [side, !side].map(|side| piece_material(position, side));
    let faces_only_minors = (position.colored(!side) & position.heavy_pieces()).is_empty();
    let overpowers_minors = faces_only_minors && ours >= Queen.value();
    let has_bishops_against_knight = position.pieces(side, Bishop).several() && theirs == Knight.value();
    position.non_pawn_pieces(side).count() <= 2
        && ours - theirs < LEAST_WINNING_LEAD
        && !overpowers_minors
        && !has_bishops_against_knight
}

/// For a side with no pawns. Two knights mate only if a pawn of the defender's lifts the stalemate.
fn cannot_force_mate(position: &Position, side: Color) -> bool {
    let pieces = position.non_pawn_pieces(side);
    let are_two_knights = pieces == position.pieces(side, Knight) && pieces.count() == 2;
    let is_one_minor_at_most = !pieces.several() && (pieces & position.heavy_pieces()).is_empty();
    is_one_minor_at_most || (are_two_knights && position.all(Pawn).is_empty())
}

/// Against pawns on one edge, only a piece that covers the corner can drive a king out of it.
fn holds_corner(position: &Position, defender: Color) -> bool {
    let attacker = !defender;
    let pawns = position.pieces(attacker, Pawn);
    let file = pawns.first().file();
    let corner = Square::at(file, attacker.rank(7));
    let other_shade = if Bitboard::DARK.contains(corner) { !Bitboard::DARK } else { Bitboard::DARK };
    let useless = (pawns & Bitboard::file(file)) | (position.pieces(attacker, Bishop) & other_shade);
    // A pawn of the defender's on the next file may be forced to give itself up, and so bring one off the edge.
    let can_leave_edge = (position.pieces(defender, Pawn) & Bitboard::file(file).beside()).any();
    matches!(file, 0 | 7)
        && position.king(defender).distance(corner) <= 1
        && useless == pawns | position.non_pawn_pieces(attacker)
        && !can_leave_edge
        && position.non_pawn_pieces(defender).is_empty()
}

fn piece_material(position: &Position, side: Color) -> i32 {
    [Knight, Bishop, Rook, Queen].into_iter().map(|kind| kind.value() * position.pieces(side, kind).count()).sum()
}

#[test]
fn a_lead_is_kept_only_where_it_can_win() {
    for (fen, kept) in [
        ("7k/8/8/7P/8/8/4B3/K7 w", 0),
        ("7k/8/8/7P/8/4B3/8/K7 w", 400),
        ("8/8/8/k6P/8/8/4B3/K7 w", 400),
        ("8/8/8/p7/p3k3/8/8/1K6 b", 0),
        ("7k/6p1/8/7P/8/8/4B3/K7 w", 400),
        ("7k/8/8/6PP/8/8/4B3/K7 w", 400),
        ("8/4k3/8/4K3/4P3/8/8/8 w", 0),
        ("8/8/8/4p3/4k3/8/4K3/8 b", 0),
        ("4k3/8/4K3/4P3/8/8/8/8 w", 400),
        ("4k3/8/8/8/8/8/8/1N2K1N1 w", 0),
        ("4k3/p7/8/8/8/8/8/1N2K1N1 w", 400),
        ("4k3/ppp5/8/8/8/8/8/2B1K3 w", 0),
        ("4kb2/8/8/8/8/8/8/R3K3 w", 100),
        ("4k2r/8/8/8/8/8/8/R1B1K3 w", 100),
        ("4k2r/8/8/8/8/8/8/3QK3 w", 400),
        ("4k3/8/3bn3/8/8/8/8/3QK3 w", 400),
        ("4k3/8/3bn3/8/8/8/8/R3K2R w", 400),
        ("4k3/8/4n3/8/8/8/8/2B1KB2 w", 400),
        ("3qk2r/8/8/8/8/8/8/R1BQK3 w", 400),
        ("4k3/8/8/8/8/8/8/R3K3 w", 400),
    ] {
        let position = Position::from_fen(&format!("{fen} - -"), crate::Rules::Standard).unwrap();
        assert_eq!(discounted(&position, 400), kept, "{fen}");
    }
}
