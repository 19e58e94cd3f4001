//! A search that tells what it does, for `explain` and `audit`.

use std::sync::{Arc, mpsc};

use anyhow::{Error, Result};

use crate::chess::{Game, Position};
use crate::search::trace::Event;
use crate::search::{Control, Limits, Ply, Score, Searcher, Table, Timer, Traced, Window};
use crate::variants::EngineSpec;

pub struct Tracer {
    searcher: Searcher<Traced>,
    events: mpsc::Receiver<Event>,
}

pub struct Trace {
    /// `None` if the nodes ran out.
    pub score: Option<Score>,
    pub nodes: u64,
    pub events: Vec<Event>,
}

impl Tracer {
    pub fn new(engine_spec: &EngineSpec) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let config = Traced { knobs: engine_spec.knobs, listener: Box::new(move |event| drop(sender.send(event))) };
        let table = Arc::new(Table::new(1).unwrap_or_else(Table::tiny));
        Ok(Self { searcher: Searcher::new(config, engine_spec.evaluator().map_err(Error::msg)?, table), events })
    }

    pub fn quiesce(&mut self, position: &Position, window: Window, most_nodes: u64) -> Trace {
        self.searcher.begin(&Game::new(position.clone()), self.timer(&Limits::nodes(most_nodes)));
        let score = self.searcher.quiesce::<true>(position, window, Ply::ROOT);
        let score = (!self.searcher.was_stopped()).then_some(score);
        Trace { score, nodes: self.searcher.nodes(), events: self.events.try_iter().collect() }
    }

    /// The positions and windows with which a whole search calls quiescence.
    pub fn horizon(&mut self, position: &Position, nodes: u64) -> Vec<(Position, Window)> {
        let limits = Limits::nodes(nodes);
        self.searcher.run(&Game::new(position.clone()), &limits, self.timer(&limits), &mut |_| {});
        let call = |event| match event {
            Event::Enter { position, window, plies: 0 } => Some((position, window)),
            _ => None,
        };
        self.events.try_iter().filter_map(call).collect()
    }

    fn timer(&self, limits: &Limits) -> Timer {
        Timer::new(limits, 1, &self.searcher.config.knobs.time, &Control::default(), &Arc::default())
    }
}
