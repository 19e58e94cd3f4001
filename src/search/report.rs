//! What a search tells its caller.

use std::time::Duration;

use super::{Bound, Score};
use crate::chess::Move;

/// A principal variation.
///
/// ```
/// # use standpat::{Control, Game, Limits, Position, Rules, Variant};
/// let position = Position::from_fen("6k1/5ppp/8/8/8/8/8/R3K3 w - -", Rules::Standard)?;
/// let game = Game::new(position.clone());
/// let report = Variant::DEFAULT.engine().search(&game, &Limits::depth(3), &Control::default(), &mut |_| {});
/// assert_eq!(report.lines[0].moves, [position.parse_san("Ra8#")?]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// Legal moves, which stop where the game would end. Empty only if there is no legal move.
    pub moves: Vec<Move>,
    /// For the side to move.
    pub score: Score,
    /// Whether the score is exact.
    pub bound: Bound,
    /// The iteration that found it.
    pub depth: u32,
}

/// The state of a search, or its result.
///
/// ```
/// # use standpat::{Control, Game, Limits, Position, Variant};
/// let game = Game::new(Position::start());
/// let report = Variant::DEFAULT.engine().search(&game, &Limits::nodes(1000), &Control::default(), &mut |_| {});
/// assert!(report.quiescence_nodes < report.nodes);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Best first, and never empty.
    pub lines: Vec<Line>,
    /// The longest line looked at, in plies.
    pub selective_depth: u32,
    /// Moves made by all threads, null moves among them.
    pub nodes: u64,
    /// How many of the main thread's were made in quiescence.
    pub quiescence_nodes: u64,
    /// Positions that the tablebases answered.
    pub tablebase_hits: u64,
    /// Time since the start.
    pub elapsed: Duration,
}

impl Report {
    /// The move to play, unless there is no legal one.
    ///
    /// ```
    /// # use standpat::{Control, Game, Limits, Position, Rules, Variant};
    /// let position = Position::from_fen("6k1/5ppp/8/8/8/8/8/R3K3 w - -", Rules::Standard)?;
    /// let game = Game::new(position.clone());
    /// let report = Variant::DEFAULT.engine().search(&game, &Limits::depth(3), &Control::default(), &mut |_| {});
    /// assert_eq!(report.best_move(), Some(position.parse_san("Ra8#")?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }

    /// The best line's score.
    ///
    /// ```
    /// # use standpat::{Control, Game, Limits, Position, Variant};
    /// let game = Game::new(Position::start());
    /// let report = Variant::DEFAULT.engine().search(&game, &Limits::depth(3), &Control::default(), &mut |_| {});
    /// assert_eq!(report.score(), report.lines[0].score);
    /// ```
    pub fn score(&self) -> Score {
        self.lines.first().map_or(Score::DRAW, |line| line.score)
    }
}

/// News from a running search.
///
/// ```
/// # use standpat::{Control, Game, Limits, Position, Progress, Variant};
/// let mut depths = Vec::new();
/// let game = Game::new(Position::start());
/// Variant::DEFAULT.engine().search(&game, &Limits::depth(3), &Control::default(), &mut |progress| {
///     if let Progress::Lines(report) = progress {
///         depths.push(report.lines[0].depth);
///     }
/// });
/// assert_eq!(depths[..3], [1, 2, 3]);
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// An iteration has ended, or the search has. The last of these is the result.
    Lines(&'a Report),
    /// In a long search, the best line's score has left its window.
    Bound(&'a Report),
    /// In a long search, work on a root move begins.
    RootMove {
        /// The iteration.
        depth: u32,
        /// The move.
        mv: Move,
        /// Its place in the order of search, from 1.
        number: u32,
    },
}
