//! The one face of every search. Behind it, the only dynamic call is the one that starts a search.

pub mod bench;
pub mod openings;
pub mod strength_limit;
mod threads;

use std::sync::Arc;
use std::time::Duration;

use static_assertions::assert_impl_all;
use thiserror::Error;

pub use self::threads::STACK_BYTES;
use self::threads::{Searchers, ThreadPool};
use crate::chess::Game;
use crate::knobs::Knobs;
use crate::platform::memory;
use crate::search::{Control, Endings, Limits, Progress, Report, Score, SearchConfig, Table};
use crate::tablebase::{MOST_PIECES, Tablebases};

pub const DEFAULT_HASH: usize = 16;
/// Kept back from the clock, for the time that a move takes to arrive.
pub const DEFAULT_OVERHEAD: Duration = Duration::from_millis(25);
pub const MAX_THREADS: usize = 1024;
/// A thread's stack and tables, rounded up.
const BYTES_PER_THREAD: usize = STACK_BYTES + (4 << 20);

/// The machine cannot give what was asked. The engine keeps what it had.
///
/// ```
/// # use standpat::{ResourceError, Variant};
/// assert_eq!(Variant::DEFAULT.engine().set_threads(0), Err(ResourceError::Threads(0)));
/// ```
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResourceError {
    /// A hash table of so many MiB.
    #[error("this machine cannot spare {0} MiB for the hash table")]
    Memory(usize),
    /// So many threads.
    #[error("this machine cannot run {0} threads")]
    Threads(usize),
}

/// A search with its memory of earlier searches. With one thread it is deterministic.
///
/// ```
/// use standpat::{Control, Game, Limits, Position, Variant};
///
/// let mut game = Game::new(Position::start());
/// game.play_uci("e2e4")?;
/// let mut engine = Variant::DEFAULT.engine();
/// engine.set_hash(4)?;
/// let report = engine.search(&game, &Limits::nodes(2000), &Control::default(), &mut |_| {});
/// assert_eq!(report.nodes, 2000);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    threads: Box<dyn ThreadPool>,
    table: Arc<Table>,
    tablebases: Option<Arc<Tablebases>>,
    /// The most pieces with which they are probed.
    pub(crate) probe_limit: usize,
}

assert_impl_all!(Engine: Send);

impl Engine {
    pub(crate) fn new<C: SearchConfig<Evaluator: Clone> + Clone>(config: C, evaluator: C::Evaluator) -> Self {
        let table = Arc::new(Table::new(DEFAULT_HASH).unwrap_or_else(Table::tiny));
        let threads = Box::new(Searchers::new(config, evaluator, table.clone()));
        Self { threads, table, tablebases: None, probe_limit: MOST_PIECES }
    }

    /// Searches the game's current position until a limit is reached or `control` stops it.
    ///
    /// ```
    /// # use standpat::{Control, Game, Limits, Position, Variant};
    /// let game = Game::new(Position::start());
    /// let report = Variant::DEFAULT.engine().search(&game, &Limits::depth(3), &Control::default(), &mut |_| {});
    /// assert_eq!(report.lines[0].depth, 3);
    /// ```
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        progress: &mut dyn FnMut(Progress),
    ) -> Report {
        self.table.begin_search(self.threads.count());
        if let Some(tables) = &self.tablebases {
            self.threads.set_endings(&Endings::new(tables, self.probe_limit, game));
        }
        self.threads.search(game, limits, control, progress)
    }

    /// Forgets earlier searches, as for a new game.
    ///
    /// ```
    /// # use standpat::{Control, Game, Limits, Position, Variant};
    /// let mut engine = Variant::DEFAULT.engine();
    /// let game = Game::new(Position::start());
    /// let first = engine.search(&game, &Limits::depth(5), &Control::default(), &mut |_| {});
    /// engine.clear();
    /// let again = engine.search(&game, &Limits::depth(5), &Control::default(), &mut |_| {});
    /// assert_eq!(again.nodes, first.nodes);
    /// ```
    pub fn clear(&mut self) {
        self.threads.set_table(&Arc::new(Table::tiny()));
        Arc::get_mut(&mut self.table).expect("only a running search holds the table").clear();
        self.threads.set_table(&self.table);
        self.threads.clear();
    }

    /// Replaces the hash table with an empty one of this size.
    ///
    /// ```
    /// # use standpat::Variant;
    /// let mut engine = Variant::DEFAULT.engine();
    /// assert!(engine.set_hash(4).is_ok());
    /// assert!(engine.set_hash(usize::MAX).is_err());
    /// ```
    pub fn set_hash(&mut self, mebibytes: usize) -> Result<(), ResourceError> {
        self.table = Arc::new(Table::new(mebibytes).ok_or(ResourceError::Memory(mebibytes))?);
        self.threads.set_table(&self.table);
        Ok(())
    }

    /// Sets how many threads search.
    ///
    /// ```
    /// # use standpat::{Control, Game, Limits, Position, Variant};
    /// let mut engine = Variant::DEFAULT.engine();
    /// engine.set_threads(2)?;
    /// let report = engine.search(&Game::new(Position::start()), &Limits::depth(4), &Control::default(), &mut |_| {});
    /// assert!(report.best_move().is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_threads(&mut self, threads: usize) -> Result<(), ResourceError> {
        if !(1..=MAX_THREADS).contains(&threads) || !memory::can_spare((threads - 1) * BYTES_PER_THREAD) {
            return Err(ResourceError::Threads(threads));
        }
        self.threads.resize(threads);
        Ok(())
    }

    pub(crate) fn set_tablebases(&mut self, tables: Option<Tablebases>) {
        self.tablebases = tables.map(Arc::new);
        self.threads.set_endings(&Endings::default());
    }

    /// Takes over the other engine's search, and keeps this one's hash size, threads and tablebases.
    pub(crate) fn adopt_search(&mut self, other: Self) {
        let threads = std::mem::replace(&mut self.threads, other.threads).count();
        self.threads.resize(threads);
        self.clear();
    }

    /// Gives a twin other knobs for the same evaluator. After a `clear` it is as if it had been made with them.
    pub(crate) fn set_knobs(&mut self, knobs: &Knobs) {
        self.threads.set_knobs(knobs);
    }

    /// Which compiled search this is.
    #[cfg(test)]
    pub(crate) fn config_name(&self) -> &'static str {
        self.threads.config_name()
    }

    /// A search that nobody watches or stops.
    pub(crate) fn think(&mut self, game: &Game, limits: &Limits) -> Report {
        self.search(game, limits, &Control::default(), &mut |_| {})
    }

    /// The evaluator's score for the side to move.
    pub(crate) fn evaluate(&mut self, game: &Game) -> Score {
        self.threads.evaluate(game)
    }

    pub(crate) fn quiesce(&mut self, game: &Game) -> Score {
        self.threads.quiesce(game)
    }

    /// For watching a search. It must be dropped before the next `clear`.
    pub(crate) fn table(&self) -> Arc<Table> {
        self.table.clone()
    }
}
