//! The parts of an evaluation that steer a selective search.
//!
//! They are on fixed scales, apart from any fitted weights, so that the search's thresholds mean the
//! same with every evaluator.

use super::activity::{Activity, KingAttack, passed_pawns};
use crate::chess::PieceKind::{self, King, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Move, MoveKind, Position, attacks};
use crate::platform::cpu;

/// A passed pawn's score by its rank.
const PASSER: [i32; 8] = [0, 5, 10, 20, 45, 100, 180, 0];
/// A king with more squares to go to is too seldom mated in one to be worth the look.
const MOST_FLIGHTS_FOR_MATE: i32 = 3;

/// Each array is indexed by the colour that owns the king, the pawns or the pieces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signals {
    /// Pressure on the king, roughly in centipawns.
    pub king_danger: [i32; 2],
    /// Roughly in centipawns.
    pub passed_pawns: [i32; 2],
    /// Pieces, not pawns, that are attacked and undefended, or attacked by a cheaper piece.
    pub hanging: [Bitboard; 2],
    /// The most that one capture of those pieces wins.
    pub hanging_loss: [i32; 2],
    /// The opponent would mate in one with a safe direct check, if the side to move passed.
    pub mate_threat: bool,
    /// A count of attacked and hanging pieces, unsafe kings, pawns about to promote and mate threats.
    pub complexity: i32,
}

impl Signals {
    /// Works them out afresh.
    pub fn of(position: &Position) -> Self {
        cpu::accelerated(
            #[inline(always)]
            || {
                let activity = [
                    Activity::of(position, Color::White, |_, _, _| {}),
                    Activity::of(position, Color::Black, |_, _, _| {}),
                ];
                let king_attacks = [
                    KingAttack::of(position, Color::White, &activity),
                    KingAttack::of(position, Color::Black, &activity),
                ];
                Self::from_activity(position, &activity, &king_attacks)
            },
        )
    }

    /// `sieges` is indexed by the attacker.
    #[inline(always)]
    pub(super) fn from_activity(position: &Position, activity: &[Activity; 2], king_attacks: &[KingAttack; 2]) -> Self {
        let mut signals = Self::default();
        for us in Color::ALL {
            signals.king_danger[us] = king_attacks[!us].units.pow(2).min(1000);
            for pawn in passed_pawns(position, us) {
                let is_blocked = position.occupied().contains(pawn.offset(us.forward()));
                signals.passed_pawns[us] += PASSER[usize::from(us.rank(pawn.rank()))] >> u8::from(is_blocked);
            }
            (signals.hanging[us], signals.hanging_loss[us]) = hanging(position, us, activity);
            signals.complexity += (position.non_pawn_pieces(us) & activity[!us].all).count()
                + signals.hanging[us].count()
                + signals.king_danger[us] / 150
                + (position.pieces(us, Pawn) & Bitboard::rank(us.rank(6))).count();
        }
        let us = position.side();
        let flights = activity[us].by_kind[King] & !position.colored(us) & !activity[!us].all;
        let has_safe_check = king_attacks[!us].safe_checks.iter().any(|squares| squares.any());
        signals.mate_threat = has_safe_check
            && flights.count() <= MOST_FLIGHTS_FOR_MATE
            && threatens_mate(position, &king_attacks[!us], flights);
        signals.complexity += 3 * i32::from(signals.mate_threat);
        signals
    }
}

#[inline(always)]
fn hanging(position: &Position, us: Color, activity: &[Activity; 2]) -> (Bitboard, i32) {
    let ours = &activity[us];
    let theirs = &activity[!us];
    let by_cheaper = theirs.by_kind[Pawn]
        | (theirs.by_minors() & position.heavy_pieces())
        | (theirs.by_kind[Rook] & position.all(Queen));
    let pieces = position.non_pawn_pieces(us) & (by_cheaper | (theirs.all & !ours.all));
    let mut loss = 0;
    for square in pieces {
        let cheapest = PieceKind::ALL.into_iter().find(|&kind| theirs.by_kind[kind].contains(square));
        let recaptured = cheapest.filter(|_| ours.all.contains(square)).map_or(0, PieceKind::value);
        loss = loss.max(position.piece_on(square).map_or(0, |piece| piece.kind().value()) - recaptured);
    }
    (pieces, loss)
}

/// Plays out each safe check that could cover the king's flights.
fn threatens_mate(position: &Position, king_attack: &KingAttack, flights: Bitboard) -> bool {
    if position.in_check() {
        return false;
    }
    let them = !position.side();
    PieceKind::PROMOTIONS.into_iter().zip(king_attack.safe_checks).any(|(kind, squares)| {
        squares.into_iter().any(|to| {
            let covered = attacks::of(kind, them, to, Bitboard::EMPTY) | to.bitboard();
            let checkers = attacks::of(kind, them, to, position.occupied()) & position.pieces(them, kind);
            (flights & !covered).is_empty()
                && checkers.into_iter().any(|from| {
                    let passed = position.pass();
                    let check = Move::new(from, to, MoveKind::Normal);
                    passed.is_legal(check) && passed.play(check).is_checkmate()
                })
        })
    })
}
