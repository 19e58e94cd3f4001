//! Players: what a name on the command line stands for.

pub mod cast;
mod contestant;
pub mod family;
mod identity;
mod outside;
mod process;
pub mod revision;
mod spec;

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};

pub use self::contestant::{Answer, Contestant, Fault, Record};
pub use self::identity::{Identity, processor};
use self::outside::Outside;
pub use self::spec::BuiltVariants;
use crate::chess::Rules;
use crate::engine::Engine;
use crate::knobs::{Knob, Knobs};
use crate::search::Control;
use crate::variants::{EngineSpec, Variant};

#[derive(Clone, Debug)]
pub struct Player {
    pub name: String,
    /// What `parse` makes this player from again, in any folder.
    pub spec: String,
    pub kind: Kind,
    /// UCI options. A player in process has Hash and Threads.
    pub options: Vec<(String, String)>,
    /// Settings that cannot matter, and why.
    pub idle: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Stamped(Variant),
    Twin(Box<EngineSpec>),
    Outside { command: PathBuf, arguments: Vec<String> },
}

impl Player {
    pub fn engine_spec(&self) -> Result<EngineSpec> {
        match &self.kind {
            Kind::Stamped(variant) => Ok(EngineSpec::of(variant)),
            Kind::Twin(engine_spec) => Ok((**engine_spec).clone()),
            Kind::Outside { .. } => bail!("{} is an outside engine; this needs a variant or a variant file", self.name),
        }
    }

    pub fn knobs(&self) -> Result<Knobs> {
        Ok(self.engine_spec()?.knobs)
    }

    /// This player with knobs set to raw values.
    pub fn with(&self, changes: &[(&Knob, i32)]) -> Result<Self> {
        let settings: Vec<_> = changes.iter().map(|(knob, raw)| format!("{}={}", knob.name, knob.text(*raw))).collect();
        let name = settings.join(",");
        Ok(Self { name: name.clone(), idle: Vec::new(), ..Self::parse(&format!("{},{name}", self.spec))? })
    }

    pub fn is_twin(&self) -> bool {
        matches!(self.kind, Kind::Twin(_))
    }

    /// Moves a stamped variant onto the twin, where the twin can run it.
    pub fn become_twin(&mut self) {
        if let Kind::Stamped(variant) = &self.kind
            && EngineSpec::of(variant).evaluator().is_ok()
        {
            self.kind = Kind::Twin(Box::new(EngineSpec::of(variant)));
        }
    }

    /// Fails if it cannot play by these rules, or lacks one of its options. Gives an outside engine's own name.
    pub fn examine(&self, rules: Rules, control: &Control) -> Result<Option<String>> {
        let Kind::Outside { command, arguments } = &self.kind else { return self.engine().map(|_| None) };
        let name = Outside::new(command, arguments, &self.options, None).examine(rules, control);
        name.map(Some).with_context(|| format!("player {:?}", self.name))
    }

    /// A fresh engine in this process.
    pub fn engine(&self) -> Result<Engine> {
        let mut engine = match &self.kind {
            Kind::Stamped(variant) => variant.engine(),
            _ => self.engine_spec()?.twin().map_err(|cause| anyhow!("{}: {cause}", self.name))?,
        };
        for (name, value) in &self.options {
            let number = value.parse()?;
            if name == "Hash" { engine.set_hash(number) } else { engine.set_threads(number) }?;
        }
        Ok(engine)
    }

    pub fn threads(&self) -> usize {
        let option = self.options.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("Threads"));
        option.and_then(|(_, value)| value.parse().ok()).unwrap_or(1)
    }
}
