//! Syzygy tablebases (Ronald de Man): the outcome of a position, and a ranking of the root's moves.

mod folders;
mod length;
// The crate takes C's `char` for signed, and so builds only where it is.
#[cfg_attr(not(any(target_arch = "x86_64", target_os = "macos")), path = "no_prober.rs")]
mod prober;

pub use self::folders::{Survey, survey};
use self::prober::Prober;
use crate::chess::{Ending, Game, Move, Position};

pub const MOST_PIECES: usize = 7;
/// While a win is this many plies from its next capture or pawn move, counted from the last one, the
/// search may choose how to win. Beyond that it must take the shortest way.
const LEISURELY_PLIES: i32 = 60;

/// For the side to move, worst first. The fifty-move rule draws a blessed loss and a cursed win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Loss,
    BlessedLoss,
    Draw,
    CursedWin,
    Win,
}

/// A higher rank is a better move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub outcome: Outcome,
    merit: i32,
}

/// A process can have one set open at a time.
pub struct Tablebases {
    prober: Prober,
    /// Kings count.
    pub most_pieces: usize,
}

impl Tablebases {
    pub fn open(survey: &Survey) -> Result<Self, String> {
        Ok(Self { prober: Prober::open(&survey.folders)?, most_pieces: survey.most_pieces })
    }

    /// With a fresh fifty-move count. The caller sees to the number of pieces.
    pub fn outcome(&self, position: &Position) -> Option<Outcome> {
        (!position.may_castle_later()).then(|| self.prober.outcome(position))?
    }

    /// Every legal move, or `None` if a table is missing.
    pub fn rank_moves(&self, game: &Game) -> Option<Vec<(Move, Rank)>> {
        let position = game.position();
        let probed = (!position.may_castle_later()).then(|| self.prober.moves(position))??;
        let ranked = probed.into_iter().map(|(mv, outcome, plies)| (mv, rank(game, mv, outcome, plies)));
        Some(ranked.collect::<Vec<_>>()).filter(|ranked| ranked.len() == position.count_moves())
    }
}

/// `plies` lead to the next capture, pawn move or mate.
fn rank(game: &Game, mv: Move, outcome: Outcome, plies: i32) -> Rank {
    let mut after = game.clone();
    after.play(mv);
    let is_leisurely = game.position().halfmove_clock() + plies <= LEISURELY_PLIES && !game.has_repeated();
    match (after.ending(), outcome) {
        (Some(Ending::Checkmate), _) => Rank { outcome: Outcome::Win, merit: 0 },
        (Some(_), _) | (None, Outcome::Draw) => Rank { outcome: Outcome::Draw, merit: 0 },
        (None, Outcome::Win) if is_leisurely => Rank { outcome, merit: 0 },
        (None, Outcome::Win | Outcome::CursedWin) => Rank { outcome, merit: -plies },
        (None, Outcome::Loss | Outcome::BlessedLoss) => Rank { outcome, merit: plies },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Rules;

    fn rank_after(halfmove_clock: u32, played: &str, mv: &str, plies: i32) -> Rank {
        let fen = format!("8/8/8/4k3/8/8/8/R3K3 w - - {halfmove_clock} 60");
        let mut game = Game::new(Position::from_fen(&fen, Rules::Standard).unwrap());
        played.split_whitespace().for_each(|mv| game.play_uci(mv).unwrap());
        rank(&game, game.position().parse_uci(mv).unwrap(), Outcome::Win, plies)
    }

    #[test]
    fn wins_are_equal_until_the_count_runs_high_or_a_position_repeats() {
        assert_eq!(rank_after(0, "", "a1a4", 25), rank_after(0, "", "a1a2", 27));
        assert!(rank_after(50, "", "a1a4", 25) > rank_after(50, "", "a1a2", 27));
        let shuffle = "a1a2 e5e6 a2a1 e6e5";
        assert!(rank_after(0, shuffle, "a1a4", 25) > rank_after(0, shuffle, "a1a3", 27));
    }

    #[test]
    fn a_move_that_repeats_a_third_time_is_a_draw() {
        assert_eq!(rank_after(0, "a1a2 e5e6 a2a1 e6e5 a1a2 e5e6 a2a1 e6e5", "a1a2", 27).outcome, Outcome::Draw);
    }

    #[test]
    fn a_cut_file_keeps_out_the_tables_of_its_size_and_above() {
        let folder = tempfile::tempdir().unwrap();
        let survey = || folders::survey(folder.path().to_str().unwrap());
        assert!(survey().is_err_and(|error| error.contains("no usable")));
        let write = |name, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
        for (name, pieces) in [("KRvK.rtbw", 3), ("KRvKR.rtbw", 4), ("KQRvKR.rtbw", 5)] {
            write(name, &length::sample(pieces));
        }
        assert_eq!(survey().unwrap().most_pieces, 5);
        for length in 0..144 {
            write("KQvKR.rtbw", &length::sample(4)[..length]);
            assert!(
                survey().is_ok_and(|survey| survey.most_pieces == 3 && survey.message.contains("KQvKR.rtbw is cut"))
            );
        }
        write("KQvKR.rtbw", &[0; 144]);
        assert!(survey().is_ok_and(|survey| survey.most_pieces == 3 && survey.message.contains("is not a Syzygy")));
    }
}
