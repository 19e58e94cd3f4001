//! A position with the moves that led to it.

use std::collections::HashSet;

use super::{Move, MoveError, Position};

/// A game so far, which is what a search needs in order to see repetitions.
///
/// ```
/// # use standpat::{Ending, Game, Position};
/// let mut game = Game::new(Position::start());
/// for mv in ["g1f3", "g8f6", "f3g1", "f6g8"].repeat(2) {
///     game.play_uci(mv)?;
/// }
/// assert_eq!(game.ending(), Some(Ending::Repetition));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    position: Position,
    /// The keys of earlier positions, since the last capture or pawn move.
    earlier_keys: Vec<u64>,
}

/// How the laws end a game.
///
/// ```
/// # use standpat::{Ending, Game, Position, Rules};
/// let position = Position::from_fen("7k/5Q2/8/8/8/8/8/K7 b - -", Rules::Standard)?;
/// assert_eq!(Game::new(position).ending(), Some(Ending::Stalemate));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The side to move has lost.
    Checkmate,
    /// The side to move has no move and is not in check.
    Stalemate,
    /// The position has occurred three times.
    Repetition,
    /// Fifty moves have passed with no capture or pawn move.
    FiftyMoves,
    /// No mate can be built.
    InsufficientMaterial,
}

impl Game {
    /// A game that starts at `position`.
    ///
    /// ```
    /// # use standpat::{Game, Position};
    /// assert_eq!(Game::new(Position::start()).position(), &Position::start());
    /// ```
    pub fn new(position: Position) -> Self {
        Self { position, earlier_keys: Vec::new() }
    }

    /// The current position.
    ///
    /// ```
    /// # use standpat::{Color, Game, Position};
    /// let mut game = Game::new(Position::start());
    /// game.play_uci("e2e4")?;
    /// assert_eq!(game.position().side(), Color::Black);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Plays a move given in UCI notation.
    ///
    /// ```
    /// # use standpat::{Game, Position};
    /// let mut game = Game::new(Position::start());
    /// assert!(game.play_uci("e2e5").is_err());
    /// assert!(game.play_uci("e2e4").is_ok());
    /// ```
    pub fn play_uci(&mut self, text: &str) -> Result<(), MoveError> {
        self.position.parse_uci(text).map(|mv| self.play(mv))
    }

    /// How the game has ended, if it has. Draws count as soon as they can be claimed.
    ///
    /// ```
    /// # use standpat::{Ending, Game, Position};
    /// let mut game = Game::new(Position::start());
    /// for mv in ["f2f3", "e7e5", "g2g4", "d8h4"] {
    ///     assert_eq!(game.ending(), None);
    ///     game.play_uci(mv)?;
    /// }
    /// assert_eq!(game.ending(), Some(Ending::Checkmate));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn ending(&self) -> Option<Ending> {
        let position = &self.position;
        if position.count_moves() == 0 {
            Some(if position.in_check() { Ending::Checkmate } else { Ending::Stalemate })
        } else if position.lacks_mating_material() {
            Some(Ending::InsufficientMaterial)
        } else if position.is_fifty_move_draw() {
            Some(Ending::FiftyMoves)
        } else {
            (self.earlier_keys.iter().filter(|&&key| key == position.key()).count() >= 2).then_some(Ending::Repetition)
        }
    }

    /// Plays a legal move.
    pub(crate) fn play(&mut self, mv: Move) {
        self.earlier_keys.push(self.position.key());
        self.position = self.position.play(mv);
        if self.position.halfmove_clock() == 0 {
            self.earlier_keys.clear();
        }
    }

    /// Whether any position has recurred since the last capture or pawn move.
    pub(crate) fn has_repeated(&self) -> bool {
        let mut seen = HashSet::from([self.position.key()]);
        self.earlier_keys.iter().any(|&key| !seen.insert(key))
    }

    pub(crate) fn earlier_keys(&self) -> &[u64] {
        &self.earlier_keys
    }
}
