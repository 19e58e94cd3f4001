//! Where a session's engine comes from: one variant, or the whole family.

use crate::engine::Engine;
use crate::knobs::Knobs;
use crate::variants::Variant;

/// An option, as the handshake lists it.
pub struct Declaration {
    pub name: String,
    /// What follows `type`.
    pub kind: String,
}

pub trait EngineSource: Send + 'static {
    fn variant(&self) -> Variant;

    fn knobs(&self) -> Knobs {
        *self.variant().knobs
    }

    fn engine(&self) -> Engine {
        self.variant().engine()
    }

    /// The options beyond those that every engine has.
    fn options(&self) -> Vec<Declaration> {
        Vec::new()
    }

    /// Takes a name from `options`.
    fn set(&mut self, _name: &str, _value: &str) -> Result<(), String> {
        Ok(())
    }
}

impl EngineSource for Variant {
    fn variant(&self) -> Variant {
        *self
    }
}
