//! What a search is generic over. Users implement `Config`, from which `Stamped` makes one of these.

use std::marker::PhantomData;

use super::trace::Event;
use crate::eval::{BoxedEvaluator, Evaluator};
use crate::knobs::Knobs;

pub trait SearchConfig: Send + 'static {
    type Evaluator: Evaluator;

    /// A stamped variant returns a constant, which the compiler folds into the search.
    fn knobs(&self) -> &Knobs;

    /// Only the twin can have others than it was made with.
    fn knobs_mut(&mut self) -> Option<&mut Knobs> {
        None
    }

    /// Hears what the search does. The event is never built unless a config listens.
    #[inline(always)]
    fn observe(&mut self, _event: impl FnOnce() -> Event) {}
}

/// The config that holds its knobs at run time, and visits the same nodes as a stamped one.
#[derive(Clone)]
pub struct Twin<E> {
    knobs: Knobs,
    evaluator: PhantomData<E>,
}

impl<E> Twin<E> {
    pub fn new(knobs: Knobs) -> Self {
        Self { knobs, evaluator: PhantomData }
    }
}

impl<E: Evaluator> SearchConfig for Twin<E> {
    type Evaluator = E;

    #[inline(always)]
    fn knobs(&self) -> &Knobs {
        &self.knobs
    }

    fn knobs_mut(&mut self) -> Option<&mut Knobs> {
        Some(&mut self.knobs)
    }
}

/// The config that tells what the search does, for tests, `explain` and `audit`.
pub struct Traced {
    pub knobs: Knobs,
    pub listener: Box<dyn FnMut(Event) + Send>,
}

impl SearchConfig for Traced {
    type Evaluator = BoxedEvaluator;

    fn knobs(&self) -> &Knobs {
        &self.knobs
    }

    fn observe(&mut self, event: impl FnOnce() -> Event) {
        (self.listener)(event());
    }
}
