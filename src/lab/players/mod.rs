//! Players: what a name on the command line stands for, and how it is asked for a move.

mod beside;
pub mod builds;
mod contestant;
mod family;
mod identity;
pub mod limit;
pub mod lineup;
pub mod outside;
pub mod probe;
mod reserve;
mod revision;
mod setting;
mod spec;
mod techniques;
mod turn;
pub mod vetting;

use anyhow::{Result, anyhow, bail};

pub use self::beside::beside;
pub use self::contestant::Contestant;
use self::identity::lab_sha256;
pub use self::identity::{Identity, processor};
use self::limit::Limit;
use self::outside::Program;
pub use self::reserve::{Reserve, Reserved};
pub use self::revision::{Pins, Revision};
pub use self::setting::Setting;
pub use self::spec::{escape, retired_settings};
pub use self::techniques::Technique;
pub use self::turn::{Answer, Fault, Turn, full_clock};
use crate::engine::Engine;
use crate::knobs::Knobs;
use crate::variants::{EngineSpec, Variant};

#[derive(Clone, Debug)]
pub struct Player {
    pub name: String,
    /// What `parse` makes this player from again, whatever is committed meanwhile.
    pub spec: String,
    pub kind: Kind,
    /// UCI options. A player in process has Hash and Threads.
    pub options: Vec<(String, String)>,
    /// Its own limit, which takes the place of the run's.
    pub limit: Option<Limit>,
    /// Settings that cannot matter, and why.
    pub idle: Vec<String>,
    /// Of a `rev=` player. Its program is there only once it has been built.
    pub revision: Option<Revision>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Stamped(Variant),
    Twin(Box<EngineSpec>),
    Outside(Program),
}

impl Player {
    pub fn engine_spec(&self) -> Result<EngineSpec> {
        match &self.kind {
            Kind::Stamped(variant) => Ok(EngineSpec::of(variant)),
            Kind::Twin(engine_spec) => Ok((**engine_spec).clone()),
            Kind::Outside(_) => bail!("{} is an outside engine; this needs a variant or a variant file", self.name),
        }
    }

    pub fn knobs(&self) -> Result<Knobs> {
        Ok(self.engine_spec()?.knobs)
    }

    pub fn is_twin(&self) -> bool {
        matches!(self.kind, Kind::Twin(_))
    }

    pub fn is_outside(&self) -> bool {
        matches!(self.kind, Kind::Outside(_))
    }

    /// An outside engine's.
    pub fn program(&self) -> Option<&Program> {
        if let Kind::Outside(program) = &self.kind { Some(program) } else { None }
    }

    /// Moves a stamped variant onto the twin.
    pub fn become_twin(&mut self) {
        if let Kind::Stamped(variant) = &self.kind {
            self.kind = Kind::Twin(Box::new(EngineSpec::of(variant)));
        }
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

    pub fn option(&self, name: &str) -> Option<&str> {
        let (_, value) = self.options.iter().find(|(other, _)| other.eq_ignore_ascii_case(name))?;
        Some(value)
    }

    pub fn threads(&self) -> usize {
        self.option("Threads").and_then(|value| value.parse().ok()).unwrap_or(1)
    }

    pub fn ponders(&self) -> bool {
        self.program().is_some_and(|program| program.handling.ponders)
    }

    /// How many one of its games keeps busy, against an opponent like itself.
    pub fn cores_per_game(&self) -> usize {
        self.threads().saturating_mul(1 + usize::from(self.ponders()))
    }
}
