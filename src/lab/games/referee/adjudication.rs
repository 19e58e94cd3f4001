//! Ending a game early, by the scores that its players give.

use serde::{Deserialize, Serialize};

use super::{Cause, Decision};
use crate::chess::{Color, Position};

/// Scores are in centipawns. A rule whose score or count of moves is 0 is off.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Adjudication {
    /// A game is won once it is scored this far one way, for `resign_moves` moves by each player.
    pub resign_score: u16,
    pub resign_moves: u16,
    /// A game is drawn once it is scored nearer to 0 than this, for `draw_moves` moves by each player.
    pub draw_score: u16,
    pub draw_moves: u16,
    /// No draw is adjudicated before this many moves.
    pub draw_after: u16,
    /// A game is drawn after this many moves from its opening.
    pub max_moves: u16,
    pub convention: Convention,
    pub tablebases: TablebaseRules,
}

/// Which games the tablebases end, if there are any.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TablebaseRules {
    /// 0 for as many as the tables have.
    pub most_pieces: u8,
    /// Whether a win counts that the fifty-move rule would draw.
    pub ignores_fifty_moves: bool,
    /// Whether these are played out.
    pub leaves_wins: bool,
    pub leaves_draws: bool,
}

/// Whose reading of the rules applies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Convention {
    /// Both players must agree on a win, and `draw_after` counts from the opening.
    Lab,
    /// A player resigns on its own move, and by its own scores alone. With `two_sided` the other's must be as large.
    /// `draw_after` counts from move 1, and a capture or pawn move restarts the count of `draw_moves`.
    Fastchess { two_sided: bool },
    /// The same, but two sides must agree on who wins, and `draw_after` and `max_moves` count the opening's moves.
    Cutechess { two_sided: bool },
}

impl Default for Adjudication {
    fn default() -> Self {
        Self::USUAL
    }
}

impl Adjudication {
    pub const USUAL: Self = Self {
        resign_score: 700,
        resign_moves: 3,
        draw_score: 10,
        draw_moves: 8,
        draw_after: 32,
        max_moves: 250,
        convention: Convention::Lab,
        tablebases: TablebaseRules {
            most_pieces: 0,
            ignores_fifty_moves: false,
            leaves_wins: false,
            leaves_draws: false,
        },
    };

    /// `white_scores` has one for each move that led to `position`.
    pub(super) fn decide(self, position: &Position, white_scores: &[Option<i32>]) -> Option<Decision> {
        let is_capped = self.max_moves > 0 && white_scores.len() >= plies(self.max_moves);
        if let Some(loser) = Color::ALL.into_iter().find(|&side| self.resigns(side, position, white_scores)) {
            Some(Decision::win(!loser, Cause::AdjudicatedWin))
        } else if self.is_drawn(position, white_scores) {
            Some(Decision::draw(Cause::AdjudicatedDraw))
        } else {
            is_capped.then(|| Decision::draw(Cause::MoveCap))
        }
    }

    fn resigns(self, side: Color, position: &Position, white_scores: &[Option<i32>]) -> bool {
        if self.resign_score == 0 || self.resign_moves == 0 {
            return false;
        }
        let sign = if side == Color::White { 1 } else { -1 };
        let is_lost = |score: i32| sign * score <= -i32::from(self.resign_score);
        let latest = white_scores.iter().rev();
        let has_just_moved = position.side() != side;
        match self.convention {
            Convention::Lab => streak(latest, is_lost) >= plies(self.resign_moves),
            _ if !has_just_moved => false,
            Convention::Fastchess { two_sided: true } => {
                let is_decisive = |score: i32| is_lost(-sign * score.abs());
                streak(latest.clone().take(1), is_lost) == 1 && streak(latest, is_decisive) >= plies(self.resign_moves)
            }
            Convention::Cutechess { two_sided: true } => streak(latest, is_lost) >= plies(self.resign_moves),
            _ => streak(latest.step_by(2), is_lost) >= self.resign_moves.into(),
        }
    }

    fn is_drawn(self, position: &Position, white_scores: &[Option<i32>]) -> bool {
        let level_plies = streak(white_scores.iter().rev(), |score| score.abs() < i32::from(self.draw_score));
        let since_reset = position.halfmove_clock() as usize;
        let has_lasted = white_scores.len() >= plies(self.draw_after);
        let (level_plies, is_late) = match self.convention {
            Convention::Lab => (level_plies, has_lasted),
            Convention::Fastchess { .. } => (level_plies.min(since_reset + 1), position.fullmove() > self.draw_after),
            Convention::Cutechess { .. } => (level_plies.min(since_reset), has_lasted),
        };
        self.draw_moves > 0 && is_late && level_plies >= plies(self.draw_moves)
    }
}

fn plies(moves: u16) -> usize {
    2 * usize::from(moves)
}

/// How many scores in a row are known and pass the test.
fn streak<'a>(scores: impl Iterator<Item = &'a Option<i32>>, holds: impl Fn(i32) -> bool) -> usize {
    scores.take_while(|score| score.is_some_and(&holds)).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Rules;

    /// Black has just moved.
    fn decide(rules: Adjudication, white_scores: &[Option<i32>]) -> Option<Decision> {
        rules.decide(&Position::start(), white_scores)
    }

    #[test]
    fn a_win_needs_both_players_to_agree() {
        let usual = Adjudication::USUAL;
        assert_eq!(decide(usual, &[Some(-700); 6]), Some(Decision::win(Color::Black, Cause::AdjudicatedWin)));
        assert_eq!(decide(usual, &[Some(700); 5]), None);
        assert_eq!(decide(usual, &[Some(900), Some(0)].repeat(6)), None);
        assert_eq!(decide(usual, &[Some(900), None].repeat(6)), None);
    }

    #[test]
    fn draws_come_late_or_at_the_cap() {
        let usual = Adjudication::USUAL;
        assert_eq!(decide(usual, &[Some(0); 63]), None);
        assert_eq!(decide(usual, &[Some(-9); 64]), Some(Decision::draw(Cause::AdjudicatedDraw)));
        assert_eq!(decide(usual, &[None; 500]), Some(Decision::draw(Cause::MoveCap)));
    }

    #[test]
    fn each_rule_can_be_turned_off() {
        let usual = Adjudication::USUAL;
        assert_eq!(decide(Adjudication { resign_score: 0, ..usual }, &[Some(5000); 9]), None);
        assert_eq!(decide(Adjudication { resign_moves: 0, ..usual }, &[Some(5000); 9]), None);
        assert_eq!(decide(Adjudication { draw_score: 0, ..usual }, &[Some(0); 64]), None);
        assert_eq!(decide(Adjudication { draw_moves: 0, ..usual }, &[Some(0); 64]), None);
        assert_eq!(decide(Adjudication { max_moves: 0, ..usual }, &[None; 500]), None);
    }

    #[test]
    fn by_fastchess_a_player_resigns_alone_and_a_capture_restarts_the_draw_count() {
        let rules = Adjudication { convention: Convention::Fastchess { two_sided: false }, ..Adjudication::USUAL };
        let black_resigns = Some(Decision::win(Color::White, Cause::AdjudicatedWin));
        assert_eq!(decide(rules, &[Some(0), Some(900)].repeat(3)), black_resigns);
        assert_eq!(decide(rules, &[Some(900), Some(0)].repeat(3)), None);

        let is_drawn = |counters: &str| {
            let position = Position::from_fen(&format!("r3k3/8/8/8/8/8/8/R3K3 w - - {counters}"), Rules::Standard);
            rules.decide(&position.unwrap(), &[Some(0); 16]).is_some()
        };
        assert!(is_drawn("15 33") && !is_drawn("14 33") && !is_drawn("15 32"));
    }
}
