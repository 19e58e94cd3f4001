//! What a search is generic over.

use std::marker::PhantomData;

use super::trace::Event;
use crate::eval::Evaluator;
use crate::knobs::Knobs;

pub trait Config: Send + 'static {
    type Evaluator: Evaluator;

    /// A stamped variant returns a constant, which the compiler folds into the search.
    fn knobs(&self) -> &Knobs;

    /// Hears what the search does. The event is never built unless a config listens.
    #[inline(always)]
    fn observe(&mut self, _event: impl FnOnce() -> Event) {}
}

/// The config that holds its knobs at run time, and visits the same nodes as a stamped one.
#[derive(Clone)]
pub struct Twin<E>(Knobs, PhantomData<E>);

impl<E> Twin<E> {
    pub fn new(knobs: Knobs) -> Self {
        Self(knobs, PhantomData)
    }
}

impl<E: Evaluator> Config for Twin<E> {
    type Evaluator = E;

    #[inline(always)]
    fn knobs(&self) -> &Knobs {
        &self.0
    }
}
