//! The pairs that a match's first player lost, each with the move at which its two games part.
//!
//! Up to that move both players chose alike, so it is the first sign of what the difference between them does.

use serde::Serialize;

use crate::chess::{Color, Position};
use crate::lab::games::game::{self, Played};
use crate::lab::runs::Pair;

/// A page has the games of so many, whatever the size of the run.
const MOST_SHOWN: usize = 40;

#[derive(Default)]
pub struct LostPairs {
    pub all: Vec<LostPair>,
    /// Those that are shown, with their games: the worst, and of equal ones the first.
    pub shown: Vec<(LostPair, Pair)>,
}

#[derive(Clone, Serialize)]
pub struct LostPair {
    /// As in the PGN.
    pub round: u64,
    /// The first player's, out of 2.
    pub points: f64,
    /// How many moves the two games have in common.
    pub plies_alike: usize,
    /// What each player did there, as `14...Nf6`. It has no move if its game had ended.
    pub first_move: Option<String>,
    pub first_score: Option<String>,
    pub second_move: Option<String>,
    pub second_score: Option<String>,
}

impl LostPairs {
    pub fn consider(&mut self, pair: &Pair) {
        let Some(lost) = LostPair::of(pair) else { return };
        let place = self.shown.partition_point(|(earlier, _)| earlier.points <= lost.points);
        if place < MOST_SHOWN {
            self.shown.insert(place, (lost.clone(), pair.clone()));
            self.shown.truncate(MOST_SHOWN);
        }
        self.all.push(lost);
    }

    pub fn are_all_shown(&self) -> bool {
        self.shown.len() == self.all.len()
    }
}

impl LostPair {
    fn of(pair: &Pair) -> Option<Self> {
        let half_points = Some(game::half_points(&pair.games)).filter(|&half_points| half_points < 2)?;
        let opening = pair.position().ok()?;
        let [as_white, as_black] = &pair.games;
        let both = as_white.moves.split_whitespace().zip(as_black.moves.split_whitespace());
        let plies_alike = both.take_while(|(one, other)| one == other).count();

        let is_white = (opening.side() == Color::White) == (plies_alike % 2 == 0);
        let (firsts, seconds) = if is_white { (as_white, as_black) } else { (as_black, as_white) };
        let choice =
            |game: &Played| Some(numbered(&opening, plies_alike, game.moves.split_whitespace().nth(plies_alike)?));
        let score = |game: &Played| game.evaluations.split_whitespace().nth(plies_alike).map(String::from);
        Some(Self {
            round: pair.round.saturating_add(1),
            points: f64::from(half_points) / 2.0,
            plies_alike,
            first_move: choice(firsts),
            first_score: score(firsts),
            second_move: choice(seconds),
            second_score: score(seconds),
        })
    }

    /// Such as `14...Nf6 (+0.25/9)`, for the first player and for the second.
    pub fn choices(&self) -> [String; 2] {
        [(&self.first_move, &self.first_score), (&self.second_move, &self.second_score)].map(|choice| match choice {
            (Some(san), Some(score)) if score != "?" => format!("{san} ({score})"),
            (Some(san), _) => san.clone(),
            (None, _) => "the game's end".into(),
        })
    }
}

fn numbered(opening: &Position, ply: usize, san: &str) -> String {
    let ply = 2 * usize::from(opening.fullmove()) + usize::from(opening.side() == Color::Black) + ply;
    format!("{}{}{san}", ply / 2, if ply.is_multiple_of(2) { "." } else { "..." })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn pair(round: u64, opening: &str, games: [(u8, &str, &str); 2]) -> Pair {
        let games = games.map(|(white_half_points, moves, evaluations)| {
            json!({"white_half_points": white_half_points, "ending": "move_cap", "moves": moves, "evaluations": evaluations})
        });
        serde_json::from_value(json!({"round": round, "pairing": 0, "opening": opening, "games": games})).unwrap()
    }

    #[test]
    fn each_player_is_given_the_move_that_it_chose_itself() {
        let after_e4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1";
        let choices = |games| LostPair::of(&pair(0, after_e4, games)).map(|lost| lost.choices());
        // The first player has White in the first game.
        let white_parts = [(0, "e5 Qh5", "+0.10/5 -0.20/4"), (1, "e5 Nf3", "+0.10/4 +0.30/5")];
        assert_eq!(choices(white_parts).unwrap(), ["2.Qh5 (-0.20/4)", "2.Nf3 (+0.30/5)"]);
        assert_eq!(choices([(1, "e5", "?"), (2, "f6", "?")]).unwrap(), ["1...f6", "1...e5"]);
        assert_eq!(choices([(0, "e5", "?"), (1, "e5 Nf3", "? ?")]).unwrap(), ["the game's end", "2.Nf3"]);
        assert_eq!(choices([(0, "e5", "?"), (0, "f6", "?")]), None);
    }

    #[test]
    fn the_worst_pairs_are_shown_however_late_they_come() {
        let mut lost = LostPairs::default();
        for round in 0..1000 {
            lost.consider(&pair(
                round,
                &Position::start().to_string(),
                [(u8::from(round != 900), "e4", ""), (2, "d4", "")],
            ));
        }
        let rounds: Vec<u64> = lost.shown.iter().map(|(lost, _)| lost.round).collect();
        assert_eq!((lost.all.len(), rounds.len(), &rounds[..3]), (1000, MOST_SHOWN, &[901, 1, 2][..]));
    }
}
