//! From what the tables hold to the truth. Where a capture is best they hold whatever compresses well, and they know
//! nothing of en passant, so a probe searches the captures itself.

use super::table::{Distance, Kind};
use super::{Outcome, Tablebases};
use crate::chess::{Move, PieceKind, Position};

/// A distance beyond this is a draw by the fifty-move rule.
pub const FIFTY_MOVES: i32 = 100;

struct Resolved {
    outcome: Outcome,
    /// One of the moves that were searched is best. The DTZ table then holds nothing of use.
    is_by_searched_move: bool,
}

impl Tablebases {
    pub(super) fn probe_wdl(&self, position: &Position) -> Option<Outcome> {
        Some(self.resolve(position, is_capture)?.outcome)
    }

    /// Plies to the next zeroing move or mate: positive in a win, negative in a loss and zero in a draw.
    /// It may be one too few, but never where that would change the outcome.
    pub(super) fn probe_dtz(&self, position: &Position) -> Option<i32> {
        let Resolved { outcome, is_by_searched_move } = self.resolve(position, is_zeroing)?;
        let if_zeroing = dtz_of_zeroing_move(outcome);
        if outcome == Outcome::Draw || is_by_searched_move {
            return Some(if_zeroing);
        }
        match self.table(position, Kind::Dtz)?.distance(position, outcome)? {
            Distance::Plies(plies) => Some(if_zeroing + if_zeroing.signum() * (plies - 1)),
            Distance::OtherSideOnly => self.dtz_from_moves(position, if_zeroing.signum()),
        }
    }

    /// The distance from `position`, if `mv` is played there.
    pub(super) fn dtz_of_move(&self, position: &Position, mv: Move) -> Option<i32> {
        let after = position.play(mv);
        if is_zeroing(position, mv) || after.is_checkmate() {
            return Some(dtz_of_zeroing_move(-self.probe_wdl(&after)?));
        }
        let dtz = -self.probe_dtz(&after)?;
        Some(dtz + dtz.signum())
    }

    /// The shortest win, or the longest loss.
    fn dtz_from_moves(&self, position: &Position, sign: i32) -> Option<i32> {
        let mut best = None;
        for mv in position.legal_moves() {
            let dtz = self.dtz_of_move(position, mv)?;
            if dtz.signum() == sign && best.is_none_or(|best| dtz < best) {
                best = Some(dtz);
            }
        }
        best.or(position.is_checkmate().then_some(-1))
    }

    fn resolve(&self, position: &Position, is_searched: fn(&Position, Move) -> bool) -> Option<Resolved> {
        let moves = position.legal_moves();
        let mut best = Outcome::Loss;
        let mut searched = 0;
        for &mv in moves.iter().filter(|&&mv| is_searched(position, mv)) {
            best = best.max(-self.probe_wdl(&position.play(mv))?);
            searched += 1;
            if best == Outcome::Win || searched == moves.len() {
                return Some(Resolved { outcome: best, is_by_searched_move: true });
            }
        }
        let stored = match position.occupied().count() {
            2 => Outcome::Draw,
            _ => self.table(position, Kind::Wdl)?.outcome(position)?,
        };
        Some(Resolved { outcome: best.max(stored), is_by_searched_move: best >= stored && best > Outcome::Draw })
    }
}

fn dtz_of_zeroing_move(outcome: Outcome) -> i32 {
    match outcome {
        Outcome::Win => 1,
        Outcome::CursedWin => FIFTY_MOVES + 1,
        Outcome::Draw => 0,
        Outcome::BlessedLoss => -(FIFTY_MOVES + 1),
        Outcome::Loss => -1,
    }
}

fn is_capture(position: &Position, mv: Move) -> bool {
    position.victim(mv).is_some()
}

/// Whether the move starts the fifty-move count afresh.
fn is_zeroing(position: &Position, mv: Move) -> bool {
    is_capture(position, mv) || position.mover(mv).kind() == PieceKind::Pawn
}
