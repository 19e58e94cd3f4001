//! Checking what an engine says of its search against the rules of chess.

use super::Checks;
use super::info::{Claim, Info, Scored};
use crate::chess::{Ending, Game, Position};

/// Something that an engine should not have said. It does not cost the game.
#[derive(Clone, Debug, PartialEq)]
pub struct Objection {
    pub flaw: Flaw,
    /// The line that has the flaw.
    pub info: String,
}

/// Moves are as the engine wrote them.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Flaw {
    #[error("gave a PV with the illegal move {0}")]
    IllegalPvMove(String),
    #[error("gave a PV that goes on with {1} after {ending}", ending = ending_words(*.0))]
    PvPastEnding(Ending, String),
    #[error("gave a PV that is too short for its mate score")]
    ShortMatePv,
    #[error("gave a PV that is too long for its mate score")]
    LongMatePv,
    #[error("gave a mate score with a PV that does not end in checkmate")]
    MatePvWithoutMate,
    #[error("played {0}, which is not the first move of its last PV")]
    MoveIsNotPv(String),
    #[error("gave no line with a score")]
    NoScore,
    #[error("gave a score that cannot be read")]
    UnreadableScore,
    /// In moves, each from its own side.
    #[error("gave a mate score of {own} just after its opponent gave one of {opposed}")]
    MateForBoth { opposed: i32, own: i32 },
}

pub fn ending_words(ending: Ending) -> &'static str {
    match ending {
        Ending::Checkmate => "checkmate",
        Ending::Stalemate => "stalemate",
        Ending::Repetition => "threefold repetition",
        Ending::FiftyMoves => "fifty-move rule",
        Ending::InsufficientMaterial => "insufficient material",
    }
}

/// Keeps its memory from move to move.
#[derive(Default)]
pub struct Checker {
    /// Of the game's earlier positions, and then of those in the PV.
    keys: Vec<u64>,
}

impl Checker {
    /// `played` is the engine's move, if that was legal.
    pub fn check(&mut self, info: &Info, game: &Game, played: Option<&str>, checks: Checks) -> Vec<Objection> {
        let mut objections = Vec::new();
        let mut object = |flaw, line: Option<&Scored>| {
            objections.push(Objection { flaw, info: line.map_or("", |line| info.line(line)).into() });
        };
        match info.last_word() {
            None => object(Flaw::NoScore, None),
            Some(line) if line.claim.is_none() => object(Flaw::UnreadableScore, Some(line)),
            Some(_) => {}
        }
        for line in &info.scored {
            let mate = match line.claim {
                Some(Claim::MateIn(moves)) if checks == Checks::MatePvs && !line.is_bound => Some(moves),
                _ => None,
            };
            if let Err(flaw) = self.follow(game, info.pv(line), mate) {
                object(flaw, Some(line));
            }
        }
        if let Some(line) = info.scored.iter().rfind(|line| line.is_best).filter(|line| !line.is_bound)
            && let Some((played, first)) = played.zip(info.pv(line).next())
            && played != first
        {
            object(Flaw::MoveIsNotPv(played.into()), Some(line));
        }
        objections
    }

    /// `mate` is in how many moves the PV must end in mate.
    fn follow<'a>(&mut self, game: &Game, pv: impl Iterator<Item = &'a str>, mate: Option<i32>) -> Result<(), Flaw> {
        self.keys.clear();
        self.keys.extend_from_slice(game.earlier_keys());
        let mut position = game.position().clone();
        let mut plies = 0;
        for word in pv {
            let mv = position.parse_uci(word).ok();
            if let Some(ending) = self.ending(&position, mv.is_some()) {
                return Err(Flaw::PvPastEnding(ending, word.into()));
            }
            self.keys.push(position.key());
            position = position.play(mv.ok_or_else(|| Flaw::IllegalPvMove(word.into()))?);
            plies += 1;
        }
        let Some(moves) = mate.map(i64::from).filter(|_| plies > 0) else { return Ok(()) };
        match plies - if moves > 0 { 2 * moves - 1 } else { -2 * moves } {
            ..0 => Err(Flaw::ShortMatePv),
            1.. => Err(Flaw::LongMatePv),
            0 if position.is_checkmate() => Ok(()),
            0 => Err(Flaw::MatePvWithoutMate),
        }
    }

    /// Engines need not know that material is insufficient, so a PV may go on there.
    fn ending(&self, position: &Position, has_known_move: bool) -> Option<Ending> {
        let since_reset = self.keys.iter().rev().take(position.halfmove_clock() as usize);
        if !has_known_move && position.count_moves() == 0 {
            Some(if position.in_check() { Ending::Checkmate } else { Ending::Stalemate })
        } else if position.is_fifty_move_draw() {
            Some(Ending::FiftyMoves)
        } else {
            let is_third_time = since_reset.filter(|&&key| key == position.key()).count() >= 2;
            (is_third_time && !position.lacks_mating_material()).then_some(Ending::Repetition)
        }
    }
}

#[test]
fn each_flaw_is_found_and_a_sound_line_has_none() {
    const ROOK: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";
    const SHUFFLE: &str = "e1e2 g8h8 e2e1 h8g8";
    let past = |ending, mv: &str| Some(Flaw::PvPastEnding(ending, mv.into()));
    for (fen, before, line, expected) in [
        (ROOK, "", "score mate 1 pv a1a8", None),
        (ROOK, "a1a2", "score mate -1 pv g8h8 a2a8", None),
        (ROOK, "", "score mate 2 lowerbound pv a1a2", None),
        (ROOK, "", "score cp 5 pv a1a2 a2a3", Some(Flaw::IllegalPvMove("a2a3".into()))),
        (ROOK, "", "score cp 5 pv a1a8 g8h8", past(Ending::Checkmate, "g8h8")),
        ("7k/8/8/5Q2/8/8/8/K7 w - -", "", "score cp 0 pv f5f7 h8h7", past(Ending::Stalemate, "h8h7")),
        (ROOK, SHUFFLE, &format!("score cp 0 pv {SHUFFLE}"), None),
        (ROOK, SHUFFLE, &format!("score cp 0 pv {SHUFFLE} a1a2"), past(Ending::Repetition, "a1a2")),
        (&ROOK.replace(" 0 1", " 99 80"), "", "score cp 0 pv a1a2", None),
        (&ROOK.replace(" 0 1", " 99 80"), "", "score cp 0 pv a1a2 h7h6", past(Ending::FiftyMoves, "h7h6")),
        (ROOK, "", "score mate 2 pv a1a2", Some(Flaw::ShortMatePv)),
        (ROOK, "", "score mate 1 pv a1a2 g8h8 a2a8", Some(Flaw::LongMatePv)),
        (ROOK, "", "score mate 1 pv a1a7", Some(Flaw::MatePvWithoutMate)),
        (ROOK, "", "score cp 1.5 pv a1a7", Some(Flaw::UnreadableScore)),
        (ROOK, "", "depth 1 pv a1a7", Some(Flaw::NoScore)),
    ] {
        let mut game = Game::new(Position::from_fen(fen, crate::chess::Rules::Standard).unwrap());
        before.split_whitespace().for_each(|mv| game.play_uci(mv).unwrap());
        let mut info = Info::default();
        let first = info.read(line);
        let flaws = |played, checks| {
            let objections = Checker::default().check(&info, &game, played, checks);
            objections.into_iter().map(|objection| objection.flaw).collect::<Vec<_>>()
        };
        assert_eq!(flaws(first, Checks::MatePvs), Vec::from_iter(expected.clone()), "{line}");
        if line.contains("mate") {
            assert_eq!(flaws(first, Checks::Pvs), [], "{line}");
        }
        if expected.is_none() && !line.contains("bound") {
            assert_eq!(flaws(Some("e1d1"), Checks::Pvs), [Flaw::MoveIsNotPv("e1d1".into())], "{line}");
        }
    }
}
