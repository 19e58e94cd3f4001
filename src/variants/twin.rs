//! The twin: the same generic search, with its knobs and network chosen at run time.

use std::borrow::Cow;

use super::stamped::NETWORK_0;
use super::variant::{OwnEvaluator, Variant};
use crate::engine::Engine;
use crate::eval::{AnyNetwork, BoxedEvaluator, Handcrafted, Tapered};
use crate::knobs::{EvaluatorKind, Knobs};
use crate::search::Twin;

/// All that decides how a search behaves.
#[derive(Clone, Debug, PartialEq)]
pub struct EngineSpec {
    pub knobs: Knobs,
    /// A network's file. Only the network evaluator reads it.
    pub network: Cow<'static, [u8]>,
    /// What `EvaluatorKind::Own` stands for.
    pub own_evaluator: Option<OwnEvaluator>,
}

// Inlined, so that only a binary that makes a twin holds one.
impl EngineSpec {
    /// With the network of variants that name none.
    pub fn new(knobs: Knobs) -> Self {
        Self { knobs, network: NETWORK_0.into(), own_evaluator: None }
    }

    pub fn of(variant: &Variant) -> Self {
        let network = variant.network.unwrap_or(NETWORK_0).into();
        Self { knobs: *variant.knobs, network, own_evaluator: variant.own_evaluator }
    }

    /// Fails if the network is damaged.
    #[inline]
    pub fn twin(&self) -> Result<Engine, String> {
        let knobs = self.knobs;
        Ok(match knobs.evaluation.evaluator {
            EvaluatorKind::Tapered => Engine::new(Twin::new(knobs), Tapered::default()),
            EvaluatorKind::Handcrafted => Engine::new(Twin::new(knobs), Handcrafted::default()),
            EvaluatorKind::Network => Engine::new(Twin::new(knobs), AnyNetwork::load(&self.network)?),
            EvaluatorKind::Own => (self.own()?.twin)(knobs),
        })
    }

    /// For a traced search, which is slow anyway and so need not be compiled for each evaluator.
    #[inline]
    pub fn evaluator(&self) -> Result<BoxedEvaluator, String> {
        Ok(match self.knobs.evaluation.evaluator {
            EvaluatorKind::Tapered => BoxedEvaluator::new(Tapered::default()),
            EvaluatorKind::Handcrafted => BoxedEvaluator::new(Handcrafted::default()),
            EvaluatorKind::Network => BoxedEvaluator::new(AnyNetwork::load(&self.network)?),
            EvaluatorKind::Own => (self.own()?.boxed)(),
        })
    }

    fn own(&self) -> Result<OwnEvaluator, String> {
        self.own_evaluator.ok_or_else(|| "this variant has no evaluator of its own".into())
    }
}
