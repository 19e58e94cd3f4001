//! The numbers that a move starts with. They only order the work, so a bad guess costs time and never a result.
//!
//! The weights were fitted on the mates in six to eight of the ChestUCI suite, for the fewest nodes to a proof.

use super::numbers::Numbers;
use crate::chess::{Color, Move, Position, attacks};

// What makes an attack harder to prove.
const PER_EVASION: u32 = 32;
const PER_REPLY: u32 = 12;
const PER_FLIGHT: u32 = 80;
const PER_STEP_FROM_KING: u32 = 4;
/// The defender's moves cannot be counted while the attacker is in check.
const USUAL_REPLIES: u32 = 10;
const ATTACK_DISPROOF: u32 = 6;

const DEFENCE_PROOF: u32 = 8;
const DEFENCE_PROOF_PER_FLIGHT: u32 = 12;
/// For a plain move. Captures, checks and king moves refute an attack more often.
const DEFENCE_DISPROOF: u32 = 24;

/// An attacking move, from the position after it, where the defender has `replies`.
pub fn made_attack(after: &Position, mv: Move, replies: u32) -> Numbers {
    let flights = flights(after, after.side());
    let proof = match after.in_check() {
        true => PER_EVASION * replies + PER_FLIGHT * flights,
        false => PER_REPLY * replies + PER_FLIGHT * flights + remoteness(after, mv, after.side()),
    };
    Numbers { proof, disproof: ATTACK_DISPROOF }
}

/// Attacking moves that give no check. One that takes a flight away is better than this, so the guess errs high:
/// such moves are then made only when the checks have disappointed.
pub fn unmade_attacks(position: &Position) -> impl Fn(Move) -> Numbers {
    let defender = !position.side();
    let replies = if position.in_check() { USUAL_REPLIES } else { position.pass().count_moves() as u32 };
    let as_it_stands = PER_REPLY * (replies + 1) + PER_FLIGHT * flights(position, defender);
    move |mv| Numbers { proof: as_it_stands * 5 / 4 + remoteness(position, mv, defender), disproof: ATTACK_DISPROOF }
}

pub fn unmade_defences(position: &Position) -> impl Fn(Move) -> Numbers {
    let defender = position.side();
    let proof = DEFENCE_PROOF + DEFENCE_PROOF_PER_FLIGHT * flights(position, defender);
    move |mv| {
        let halvings = 2 * u32::from(position.is_noisy(mv))
            + 2 * u32::from(position.gives_check(mv))
            + u32::from(mv.from() == position.king(defender));
        Numbers { proof, disproof: (DEFENCE_DISPROOF >> halvings).max(1) }
    }
}

fn remoteness(position: &Position, mv: Move, defender: Color) -> u32 {
    PER_STEP_FROM_KING * u32::from(mv.to().distance(position.king(defender)))
}

/// How many squares a side's king could step to.
fn flights(position: &Position, color: Color) -> u32 {
    let king = position.king(color);
    let others = position.occupied() ^ king.bitboard();
    let steps = attacks::king(king) & !position.colored(color);
    steps.into_iter().filter(|&square| !position.is_attacked(square, !color, others)).count() as u32
}
