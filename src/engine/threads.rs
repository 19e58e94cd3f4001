//! An engine's threads. Lazy SMP: helpers search the same tree, and help only through the table.

use std::sync::Arc;
use std::thread;

use crate::chess::Game;
use crate::knobs::Knobs;
use crate::search::{
    Control, Endings, Limits, Ply, Progress, Report, Score, SearchConfig, Searcher, SharedCounters, Table, Timer,
    Window,
};

/// Ample for the deepest line, in an unoptimised build too.
pub const STACK_BYTES: usize = 8 << 20;

/// The searchers of one engine, with their config's type erased.
pub trait ThreadPool: Send {
    fn search(&mut self, game: &Game, limits: &Limits, control: &Control, progress: &mut dyn FnMut(Progress))
    -> Report;
    fn evaluate(&mut self, game: &Game) -> Score;
    fn quiesce(&mut self, game: &Game) -> Score;
    fn clear(&mut self);
    fn set_knobs(&mut self, knobs: &Knobs);
    fn set_table(&mut self, table: &Arc<Table>);
    fn set_endings(&mut self, endings: &Endings);
    fn count(&self) -> usize;
    fn resize(&mut self, count: usize);
    #[cfg(test)]
    fn config_name(&self) -> &'static str;
}

/// The first is the main thread's.
pub struct Searchers<C: SearchConfig>(Vec<Searcher<C>>);

impl<C: SearchConfig> Searchers<C> {
    pub fn new(config: C, evaluator: C::Evaluator, table: Arc<Table>) -> Self {
        Self(vec![Searcher::new(config, evaluator, table)])
    }
}

impl<C: SearchConfig<Evaluator: Clone> + Clone> ThreadPool for Searchers<C> {
    fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        progress: &mut dyn FnMut(Progress),
    ) -> Report {
        let (main, helpers) = self.0.split_first_mut().expect("there is always a main thread");
        let shared = Arc::new(SharedCounters::default());
        let timer = Timer::new(limits, game.position().fullmove(), &main.config.knobs().time, control, &shared);
        let mut jobs: Vec<Job> = Vec::new();
        for helper in helpers {
            let timer = timer.for_helper();
            jobs.push(Box::new(move || drop(helper.run(game, limits, timer, &mut |_| {}))));
        }
        with_helpers(jobs, &mut || {
            let report = main.run(game, limits, timer.clone(), progress);
            shared.finish();
            report
        })
    }

    fn evaluate(&mut self, game: &Game) -> Score {
        let main = &mut self.0[0];
        main.begin(game, Timer::unlimited());
        main.evaluate(game.position())
    }

    fn quiesce(&mut self, game: &Game) -> Score {
        let main = &mut self.0[0];
        main.begin(game, Timer::unlimited());
        main.quiesce::<true>(game.position(), Window::FULL, Ply::ROOT)
    }

    fn clear(&mut self) {
        for searcher in &mut self.0 {
            searcher.clear();
        }
    }

    fn set_knobs(&mut self, knobs: &Knobs) {
        for own in self.0.iter_mut().filter_map(|searcher| searcher.config.knobs_mut()) {
            *own = *knobs;
        }
    }

    fn set_table(&mut self, table: &Arc<Table>) {
        for searcher in &mut self.0 {
            searcher.set_table(table);
        }
    }

    fn set_endings(&mut self, endings: &Endings) {
        for searcher in &mut self.0 {
            searcher.endings = endings.clone();
        }
    }

    #[cfg(test)]
    fn config_name(&self) -> &'static str {
        std::any::type_name::<C>()
    }

    fn count(&self) -> usize {
        self.0.len()
    }

    fn resize(&mut self, count: usize) {
        self.0.truncate(count);
        while self.0.len() < count {
            self.0.push(self.0[0].helper());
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
