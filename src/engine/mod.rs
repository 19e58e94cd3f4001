//! The one face of every search. Behind it, the only dynamic call is the one that starts a search.

pub mod bench;
pub mod openings;
pub mod strength_limit;

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use static_assertions::assert_impl_all;
use thiserror::Error;

use crate::chess::Game;
use crate::platform::memory;
use crate::search::{
    Config, Control, Endings, Limits, Ply, Progress, Report, Score, Searcher, SharedCounters, Table, Timer, Window,
};
use crate::tablebase::{MOST_PIECES, Tablebases};

pub const DEFAULT_HASH: usize = 16;
/// Kept back from the clock, for the time that a move takes to arrive.
pub const DEFAULT_OVERHEAD: Duration = Duration::from_millis(10);
pub const MAX_THREADS: usize = 1024;
/// Ample for the deepest line, in an unoptimised build too.
pub const STACK_BYTES: usize = 8 << 20;
/// A thread's stack and tables, rounded up.
const BYTES_PER_THREAD: usize = STACK_BYTES + (4 << 20);

/// The machine cannot give what was asked. The engine keeps what it had.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ResourceError {
    #[error("this machine cannot spare {0} MiB for the hash table")]
    Memory(usize),
    #[error("this machine cannot run {0} threads")]
    Threads(usize),
}

/// A search with its memory of earlier searches. With one thread it is deterministic.
pub struct Engine {
    crew: Box<dyn Crew>,
    table: Arc<Table>,
    tablebases: Option<Arc<Tablebases>>,
    /// The most pieces with which they are probed.
    pub(crate) probe_limit: usize,
}

assert_impl_all!(Engine: Send);

impl Engine {
    pub(crate) fn new<C: Config<Evaluator: Clone> + Clone>(config: C, evaluator: C::Evaluator) -> Self {
        let table = Arc::new(Table::new(DEFAULT_HASH).unwrap_or_else(Table::tiny));
        let crew = Box::new(vec![Searcher::new(config, evaluator, table.clone())]);
        Self { crew, table, tablebases: None, probe_limit: MOST_PIECES }
    }

    /// Searches the game's current position until a limit is reached or `control` stops it.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        progress: &mut dyn FnMut(Progress),
    ) -> Report {
        self.table.begin_search(self.crew.threads());
        if let Some(tables) = &self.tablebases {
            self.crew.teach(&Endings::new(tables, self.probe_limit, game));
        }
        self.crew.search(game, limits, control, progress)
    }

    /// Forgets earlier searches, as for a new game.
    pub fn clear(&mut self) {
        self.crew.share(&Arc::new(Table::tiny()));
        Arc::get_mut(&mut self.table).expect("only a running search holds the table").clear();
        self.crew.share(&self.table);
        self.crew.clear();
    }

    /// Replaces the hash table with an empty one of this size.
    pub fn set_hash(&mut self, mebibytes: usize) -> Result<(), ResourceError> {
        self.table = Arc::new(Table::new(mebibytes).ok_or(ResourceError::Memory(mebibytes))?);
        self.crew.share(&self.table);
        Ok(())
    }

    /// Sets how many threads search.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), ResourceError> {
        if !(1..=MAX_THREADS).contains(&threads) || !memory::can_spare((threads - 1) * BYTES_PER_THREAD) {
            return Err(ResourceError::Threads(threads));
        }
        self.crew.resize(threads);
        Ok(())
    }

    pub(crate) fn set_tablebases(&mut self, tables: Option<Tablebases>) {
        self.tablebases = tables.map(Arc::new);
        self.crew.teach(&Endings::default());
    }

    /// Takes over the other engine's search, and keeps this one's hash size, threads and tablebases.
    pub(crate) fn adopt_search(&mut self, other: Self) {
        let threads = std::mem::replace(&mut self.crew, other.crew).threads();
        self.crew.resize(threads);
        self.clear();
    }

    /// A search that nobody watches or stops.
    pub(crate) fn think(&mut self, game: &Game, limits: &Limits) -> Report {
        self.search(game, limits, &Control::default(), &mut |_| {})
    }

    /// The evaluator's score for the side to move.
    pub(crate) fn evaluate(&mut self, game: &Game) -> Score {
        self.crew.judge(game, false)
    }

    pub(crate) fn quiesce(&mut self, game: &Game) -> Score {
        self.crew.judge(game, true)
    }

    /// For watching a search. It must be dropped before the next `clear`.
    pub(crate) fn table(&self) -> Arc<Table> {
        self.table.clone()
    }
}

/// The searchers of one engine, with their config's type erased. The first is the main thread's.
trait Crew: Send {
    fn search(&mut self, game: &Game, limits: &Limits, control: &Control, progress: &mut dyn FnMut(Progress))
    -> Report;
    fn judge(&mut self, game: &Game, with_quiescence: bool) -> Score;
    fn clear(&mut self);
    fn share(&mut self, table: &Arc<Table>);
    fn teach(&mut self, endings: &Endings);
    fn threads(&self) -> usize;
    fn resize(&mut self, threads: usize);
}

impl<C: Config<Evaluator: Clone> + Clone> Crew for Vec<Searcher<C>> {
    /// Lazy SMP: helpers search the same tree, and help only through the table.
    fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        progress: &mut dyn FnMut(Progress),
    ) -> Report {
        let (main, helpers) = self.split_at_mut(1);
        let shared = Arc::new(SharedCounters::default());
        let timer = Timer::new(limits, &main[0].config.knobs().time, control, &shared);
        let helpers = helpers.iter_mut().map(|helper| {
            let timer = timer.for_helper();
            Box::new(move || drop(helper.run(game, limits, timer, &mut |_| {}))) as Job
        });
        with_helpers(helpers.collect(), &mut || {
            let report = main[0].run(game, limits, timer.clone(), progress);
            shared.finish();
            report
        })
    }

    fn judge(&mut self, game: &Game, with_quiescence: bool) -> Score {
        let main = &mut self[0];
        main.begin(game, Timer::unlimited());
        if with_quiescence {
            main.quiesce::<true>(game.position(), Window::FULL, Ply::ROOT)
        } else {
            main.evaluate(game.position())
        }
    }

    fn clear(&mut self) {
        self.iter_mut().for_each(Searcher::clear);
    }

    fn share(&mut self, table: &Arc<Table>) {
        self.iter_mut().for_each(|searcher| searcher.table = table.clone());
    }

    fn teach(&mut self, endings: &Endings) {
        self.iter_mut().for_each(|searcher| searcher.endings = endings.clone());
    }

    fn threads(&self) -> usize {
        self.len()
    }

    fn resize(&mut self, threads: usize) {
        self.truncate(threads);
        while self.len() < threads {
            let main = &self[0];
            self.push(Searcher::new(main.config.clone(), main.evaluator.clone(), main.table.clone()));
        }
    }
}

type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Not generic, so that the threading is compiled once for all variants.
fn with_helpers(helpers: Vec<Job>, main: &mut dyn FnMut() -> Report) -> Report {
    thread::scope(|scope| {
        for helper in helpers {
            // A helper that cannot start only leaves the search weaker.
            let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, helper);
        }
        main()
    })
}
