//! Playing one game, and deciding how it ends.

use serde::{Deserialize, Serialize};

use crate::chess::{Color, Ending, Position};
use crate::lab::games::limit::Limit;
use crate::lab::player::{Answer, Contestant, Fault, Record};
use crate::search::Control;

const RESIGN_PLIES: usize = 6;
const DRAW_PLIES: usize = 16;
const DRAW_FROM_PLY: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
#[command(next_help_heading = "Ending games early")]
pub struct Adjudication {
    /// A game is won once both players have scored it this far one way, in centipawns, for three moves each; 0 for never.
    #[arg(long, value_name = "CP", default_value_t = Self::USUAL.resign_score)]
    pub resign_score: u16,
    /// After 32 moves, a game is drawn once both have scored it nearer to 0 than this for eight moves each; 0 for never.
    #[arg(long, value_name = "CP", default_value_t = Self::USUAL.draw_score)]
    pub draw_score: u16,
    /// A game is drawn after this many moves from its opening.
    #[arg(long, value_name = "N", default_value_t = Self::USUAL.max_moves, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    pub max_moves: u16,
}

impl Adjudication {
    pub const USUAL: Self = Self { resign_score: 700, draw_score: 10, max_moves: 250 };

    /// White's half points, given each move's score from White's side.
    fn decide(self, scores: &[Option<i32>]) -> Option<(u8, Cause)> {
        let (resign, draw) = (i32::from(self.resign_score), i32::from(self.draw_score));
        let lately = |plies: usize, holds: &dyn Fn(i32) -> bool| {
            scores.len() >= plies && scores.iter().rev().take(plies).all(|score| score.is_some_and(holds))
        };
        if resign > 0 && lately(RESIGN_PLIES, &|score| score >= resign) {
            Some((2, Cause::AdjudicatedWin))
        } else if resign > 0 && lately(RESIGN_PLIES, &|score| score <= -resign) {
            Some((0, Cause::AdjudicatedWin))
        } else if scores.len() >= DRAW_FROM_PLY && lately(DRAW_PLIES, &|score| score.abs() < draw) {
            Some((1, Cause::AdjudicatedDraw))
        } else {
            (scores.len() >= 2 * usize::from(self.max_moves)).then_some((1, Cause::MoveCap))
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Checkmate,
    Stalemate,
    Repetition,
    FiftyMoves,
    InsufficientMaterial,
    AdjudicatedWin,
    AdjudicatedDraw,
    MoveCap,
    TimeLoss,
    Crash,
    Hang,
    Flood,
    IllegalMove,
}

impl Cause {
    pub fn is_forfeit(self) -> bool {
        self >= Self::TimeLoss
    }

    pub fn words(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().replace('_', " ")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Played {
    pub white_half_points: u8,
    pub ending: Cause,
    /// What the side that forfeited did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// In SAN, with spaces between.
    pub moves: String,
    /// For each move, its player's score and depth, as `+0.25/9` or `-M3/12`, or `?`.
    pub evaluations: String,
}

/// The first player has White, then Black. Once `control` is stopped the results mean nothing.
pub fn play_pair(
    [first, second]: [&mut Contestant; 2],
    opening: &Position,
    limit: Limit,
    rules: Adjudication,
    control: &Control,
) -> [Played; 2] {
    [play([first, second], opening, limit, rules, control), play([second, first], opening, limit, rules, control)]
}

/// The first player's in a pair, from 0 to 4.
pub fn half_points([as_white, as_black]: &[Played; 2]) -> usize {
    usize::from(as_white.white_half_points + 2 - as_black.white_half_points)
}

/// `seats` are White and Black.
fn play(
    mut seats: [&mut Contestant; 2],
    opening: &Position,
    limit: Limit,
    rules: Adjudication,
    control: &Control,
) -> Played {
    let (mut record, mut scores) = (Record::new(opening.clone(), limit), Vec::new());
    let (mut moves, mut evaluations) = (Vec::new(), Vec::new());
    let mut conduct = || {
        for side in Color::ALL {
            seats[side].new_game(opening.rules(), control).map_err(|fault| (side, fault))?;
        }
        while !control.is_stopped() {
            let position = record.game.position().clone();
            let side = position.side();
            if let Some(result) = record.game.ending().map(|ending| by_law(ending, side)).or(rules.decide(&scores)) {
                return Ok(result);
            }
            let answer = seats[side].think(&record, control, &mut |_| {}).map_err(|fault| (side, fault))?;
            record.play(answer.mv, answer.elapsed).map_err(|fault| (side, fault))?;
            scores.push(answer.score.map(|score| if side == Color::White { score } else { -score }.centipawns()));
            moves.push(position.to_san(answer.mv));
            evaluations.push(evaluation(&answer));
        }
        Ok((1, Cause::MoveCap))
    };
    let ((white_half_points, ending), fault) = match conduct() {
        Ok(result) => (result, None),
        Err((side, fault)) => ((loss_for(side), forfeit(&fault)), Some(format!("{side} {fault}"))),
    };
    Played { white_half_points, ending, fault, moves: moves.join(" "), evaluations: evaluations.join(" ") }
}

fn loss_for(side: Color) -> u8 {
    if side == Color::White { 0 } else { 2 }
}

fn by_law(ending: Ending, to_move: Color) -> (u8, Cause) {
    match ending {
        Ending::Checkmate => (loss_for(to_move), Cause::Checkmate),
        Ending::Stalemate => (1, Cause::Stalemate),
        Ending::Repetition => (1, Cause::Repetition),
        Ending::FiftyMoves => (1, Cause::FiftyMoves),
        Ending::InsufficientMaterial => (1, Cause::InsufficientMaterial),
    }
}

fn forfeit(fault: &Fault) -> Cause {
    match fault {
        Fault::Time => Cause::TimeLoss,
        Fault::Crash => Cause::Crash,
        Fault::Hang => Cause::Hang,
        Fault::Flood => Cause::Flood,
        Fault::IllegalMove(_) => Cause::IllegalMove,
    }
}

fn evaluation(answer: &Answer) -> String {
    match answer.score.map(|score| (score.mate_in(), score.centipawns())) {
        None => "?".into(),
        Some((Some(moves), _)) => format!("{}M{}/{}", if moves > 0 { '+' } else { '-' }, moves.abs(), answer.depth),
        Some((None, centipawns)) => format!("{:+.2}/{}", f64::from(centipawns) / 100.0, answer.depth),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_win_needs_both_players_to_agree() {
        let decide = |scores: &[Option<i32>]| Adjudication::USUAL.decide(scores);
        assert_eq!(decide(&[Some(-700); 6]), Some((0, Cause::AdjudicatedWin)));
        assert_eq!(decide(&[Some(700); 5]), None);
        assert_eq!(decide(&[Some(900), Some(0)].repeat(6)), None);
        assert_eq!(decide(&[Some(900), None].repeat(6)), None);
        assert_eq!(Adjudication { resign_score: 0, ..Adjudication::USUAL }.decide(&[Some(5000); 9]), None);
    }

    #[test]
    fn draws_come_late_or_at_the_cap() {
        assert_eq!(Adjudication::USUAL.decide(&[Some(0); 63]), None);
        assert_eq!(Adjudication::USUAL.decide(&[Some(-9); 64]), Some((1, Cause::AdjudicatedDraw)));
        assert_eq!(Adjudication { draw_score: 0, ..Adjudication::USUAL }.decide(&[Some(0); 64]), None);
        assert_eq!(Adjudication::USUAL.decide(&[None; 500]), Some((1, Cause::MoveCap)));
    }
}
