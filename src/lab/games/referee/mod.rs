//! The referee of every game, in matches and in self-play: it follows the moves and says when the game is over.

mod adjudication;
mod mating_chances;

use serde::{Deserialize, Serialize};

pub use self::adjudication::{Adjudication, Convention, TablebaseRules};
pub use self::mating_chances::can_mate;
use crate::chess::{Color, Ending, Game, Move, Position};
use crate::search::Score;
use crate::tablebase::{Outcome, Tablebases};

/// Why a game ended.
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
    Tablebase,
    MoveCap,
    TimeLoss,
    Crash,
    Hang,
    Flood,
    IllegalMove,
}

impl Cause {
    pub fn is_forfeit(self) -> bool {
        matches!(self, Self::TimeLoss | Self::Crash | Self::Hang | Self::Flood | Self::IllegalMove)
    }

    pub fn words(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().replace('_', " ")
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    pub winner: Option<Color>,
    pub cause: Cause,
}

impl Decision {
    pub fn win(winner: Color, cause: Cause) -> Self {
        Self { winner: Some(winner), cause }
    }

    pub fn draw(cause: Cause) -> Self {
        Self { winner: None, cause }
    }

    pub fn white_half_points(self) -> u8 {
        match self.winner {
            Some(Color::White) => 2,
            Some(Color::Black) => 0,
            None => 1,
        }
    }
}

pub struct Referee<'a> {
    game: Game,
    rules: Adjudication,
    tablebases: Option<&'a Tablebases>,
    /// For each move, its player's score in centipawns from White's side, if it gave one.
    white_scores: Vec<Option<i32>>,
}

impl<'a> Referee<'a> {
    pub fn new(start: Position, rules: Adjudication) -> Self {
        Self { game: Game::new(start), rules, tablebases: None, white_scores: Vec::new() }
    }

    pub fn with_tablebases(self, tablebases: Option<&'a Tablebases>) -> Self {
        Self { tablebases, ..self }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Plays a legal move. `score` is from its player's side, and must be exact, not a bound.
    pub fn play(&mut self, mv: Move, score: Option<Score>) {
        let sign = if self.game.position().side() == Color::White { 1 } else { -1 };
        self.white_scores.push(score.map(|score| sign * score.centipawns()));
        self.game.play(mv);
    }

    /// Only cutechess-cli counts the opening's moves toward its limits.
    pub fn play_from_book(&mut self, mv: Move) {
        match self.rules.convention {
            Convention::Cutechess { .. } => self.play(mv, None),
            _ => self.game.play(mv),
        }
    }

    /// `None` while the game goes on.
    pub fn decision(&self) -> Option<Decision> {
        self.by_law().or_else(|| self.by_tablebases()).or_else(|| self.by_scores())
    }

    /// A forfeit loses, unless the opponent could not mate by any series of legal moves (FIDE Laws 6.9 and 7.5.5).
    pub fn forfeit(&self, offender: Color, cause: Cause) -> Decision {
        if mating_chances::can_mate(self.game.position(), !offender) {
            Decision::win(!offender, cause)
        } else {
            Decision::draw(cause)
        }
    }

    fn by_law(&self) -> Option<Decision> {
        Some(match self.game.ending()? {
            Ending::Checkmate => Decision::win(!self.game.position().side(), Cause::Checkmate),
            Ending::Stalemate => Decision::draw(Cause::Stalemate),
            Ending::Repetition => Decision::draw(Cause::Repetition),
            Ending::FiftyMoves => Decision::draw(Cause::FiftyMoves),
            Ending::InsufficientMaterial => Decision::draw(Cause::InsufficientMaterial),
        })
    }

    fn by_tablebases(&self) -> Option<Decision> {
        let position = self.game.position();
        let rules = self.rules.tablebases;
        let pieces = position.occupied().count() as usize;
        let is_allowed = rules.most_pieces == 0 || pieces <= rules.most_pieces.into();
        let tables = self.tablebases.filter(|tables| is_allowed && pieces <= tables.most_pieces)?;
        let winner = match tables.outcome(position)? {
            Outcome::Win => position.side(),
            Outcome::Loss => !position.side(),
            Outcome::CursedWin if rules.ignores_fifty_moves => position.side(),
            Outcome::BlessedLoss if rules.ignores_fifty_moves => !position.side(),
            _ => return (!rules.leaves_draws).then(|| Decision::draw(Cause::Tablebase)),
        };
        // The tables assume a fresh fifty-move count. A draw stays one, but a win may no longer come in time.
        let is_in_time = position.halfmove_clock() == 0 || rules.ignores_fifty_moves;
        (is_in_time && !rules.leaves_wins).then(|| Decision::win(winner, Cause::Tablebase))
    }

    fn by_scores(&self) -> Option<Decision> {
        let position = self.game.position();
        let decision = self.rules.decide(position, &self.white_scores)?;
        // Resigning to a side that cannot mate is a draw (FIDE Law 5.1.2).
        match decision.winner {
            Some(winner) if !mating_chances::has_mating_material(position, winner) => {
                Some(Decision::draw(Cause::AdjudicatedDraw))
            }
            _ => Some(decision),
        }
    }
}
