//! What ends a search.

use std::num::NonZeroU64;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use crate::chess::Move;

/// A search ends at the first limit that it reaches. The default has none.
///
/// ```
/// # use standpat::{Control, Game, Limits, Position, Variant};
/// let mut limits = Limits::depth(3);
/// limits.lines = 2;
/// let game = Game::new(Position::start());
/// let report = Variant::DEFAULT.engine().search(&game, &limits, &Control::default(), &mut |_| {});
/// assert_eq!(report.lines.len(), 2);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// Plies.
    pub depth: Option<u32>,
    /// Moves made, null moves among them.
    pub nodes: Option<u64>,
    /// No further iteration starts after this many nodes.
    pub soft_nodes: Option<u64>,
    /// The time for this move.
    pub move_time: Option<Duration>,
    /// The clock of the side to move.
    pub clock: Option<Clock>,
    /// A reserve, taken from the clock or the move time, that the search never spends.
    pub overhead: Duration,
    /// End on finding a mate, for either side, in this many moves.
    pub mate: Option<u32>,
    /// Choose among these moves alone. Illegal ones are ignored; with none left, all are searched.
    pub only_moves: Vec<Move>,
    /// How many best lines to find. Zero means one.
    pub lines: usize,
    /// As `soft_nodes`, but while pondering too, which would otherwise undo a handicap.
    pub(crate) effort: Option<u64>,
    /// As `soft_nodes`, but only in check or while the best move is noisy: self-play learns nothing from those.
    pub(crate) tactical_nodes: Option<u64>,
    /// A virtual clock: time passes by nodes, at this many a second, so that a timed search is repeatable.
    pub(crate) virtual_nps: Option<NonZeroU64>,
}

impl Limits {
    /// A search to this depth.
    ///
    /// ```
    /// # use standpat::Limits;
    /// assert_eq!(Limits::depth(8).depth, Some(8));
    /// ```
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// A search of this many nodes.
    ///
    /// ```
    /// # use standpat::{Control, Game, Limits, Position, Variant};
    /// let game = Game::new(Position::start());
    /// let report = Variant::DEFAULT.engine().search(&game, &Limits::nodes(500), &Control::default(), &mut |_| {});
    /// assert_eq!(report.nodes, 500);
    /// ```
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }
}

/// One side's time.
///
/// ```
/// # use standpat::{Clock, Control, Game, Limits, Position, Variant};
/// let mut clock = Clock::default();
/// clock.remaining = std::time::Duration::from_millis(200);
/// let mut limits = Limits::default();
/// limits.clock = Some(clock);
/// let game = Game::new(Position::start());
/// let report = Variant::DEFAULT.engine().search(&game, &limits, &Control::default(), &mut |_| {});
/// assert!(report.best_move().is_some());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Clock {
    /// What is on the clock.
    pub remaining: Duration,
    /// What each move adds.
    pub increment: Duration,
    /// Moves until more time comes.
    pub moves_to_go: Option<u32>,
}

/// A handle by which another thread steers one search. Clones steer the same search.
///
/// ```
/// # use standpat::Control;
/// let control = Control::default();
/// control.clone().stop();
/// assert!(control.is_stopped());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Control(Arc<Flags>);

#[derive(Debug, Default)]
struct Flags {
    stopped: AtomicBool,
    pondering: AtomicBool,
}

impl Control {
    /// Ends the search within a millisecond or so.
    ///
    /// ```
    /// # use standpat::{Control, Game, Limits, Position, Variant};
    /// let control = Control::default();
    /// let game = Game::new(Position::start());
    /// let report = Variant::DEFAULT.engine().search(&game, &Limits::default(), &control, &mut |_| control.stop());
    /// assert!(report.best_move().is_some());
    /// ```
    pub fn stop(&self) {
        self.0.stopped.store(true, Relaxed);
    }

    /// Whether `stop` has been called.
    ///
    /// ```
    /// # use standpat::Control;
    /// assert!(!Control::default().is_stopped());
    /// ```
    pub fn is_stopped(&self) -> bool {
        self.0.stopped.load(Relaxed)
    }

    /// While pondering, neither time nor nodes end the search.
    pub(crate) fn set_pondering(&self, pondering: bool) {
        self.0.pondering.store(pondering, Relaxed);
    }

    pub(crate) fn is_pondering(&self) -> bool {
        self.0.pondering.load(Relaxed)
    }
}
