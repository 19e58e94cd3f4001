//! The twin: the same generic search, with its knobs and network chosen at run time.

use std::borrow::Cow;

use super::Variant;
use super::stamped::{NETWORK_0, USUAL_WIDTH};
use crate::engine::Engine;
use crate::eval::{Evaluator, Handcrafted, Network, Tapered};
use crate::knobs::{EvaluatorKind, Knobs};
use crate::search::Twin;

/// All that decides how a search behaves.
#[derive(Clone, Debug, PartialEq)]
pub struct EngineSpec {
    pub knobs: Knobs,
    /// A network's file. Only the network evaluator reads it.
    pub network: Cow<'static, [u8]>,
}

// Inlined, so that only a binary that makes a twin holds one.
impl EngineSpec {
    /// With the network of variants that name none.
    pub fn new(knobs: Knobs) -> Self {
        Self { knobs, network: NETWORK_0.into() }
    }

    pub fn of(variant: &Variant) -> Self {
        Self { knobs: *variant.knobs, network: variant.network.unwrap_or(NETWORK_0).into() }
    }

    /// Fails if the network is damaged, or has a width that this build has no twin for.
    #[inline]
    pub fn twin(&self) -> Result<Engine, String> {
        let knobs = self.knobs;
        Ok(match knobs.evaluation.evaluator {
            EvaluatorKind::Tapered => Engine::new(Twin::new(knobs), Tapered::default()),
            EvaluatorKind::Handcrafted => Engine::new(Twin::new(knobs), Handcrafted::default()),
            EvaluatorKind::Network => Engine::new(Twin::new(knobs), Network::<USUAL_WIDTH>::load(&self.network)?),
        })
    }

    /// For a traced search, which is slow anyway and so need not be compiled for each evaluator.
    #[inline]
    pub fn evaluator(&self) -> Result<Box<dyn Evaluator>, String> {
        Ok(match self.knobs.evaluation.evaluator {
            EvaluatorKind::Tapered => Box::new(Tapered::default()),
            EvaluatorKind::Handcrafted => Box::new(Handcrafted::default()),
            EvaluatorKind::Network => Box::new(Network::<USUAL_WIDTH>::load(&self.network)?),
        })
    }
}
