//! The file of weights that a variant may name, so that the lab need not know what reads it.

use std::path::Path;

use super::{EngineSpec, Variant};
use crate::eval::network::format;
use crate::knobs::EvaluatorKind;
use crate::knobs::file::VariantFile;

impl EngineSpec {
    /// The one setting whose value is a path.
    pub const WEIGHTS_KEY: &str = "evaluation.network";

    /// `ancestor` is the built variant that the file extends.
    pub fn of_file(file: &VariantFile, ancestor: Option<Variant>) -> Result<Self, String> {
        let inherited = ancestor.map_or(Self::new(file.knobs), |ancestor| Self::of(&ancestor));
        let mut spec = Self { knobs: file.knobs, ..inherited };
        if let Some(path) = &file.network {
            spec.read_weights(path)?;
        }
        Ok(spec)
    }

    pub fn read_weights(&mut self, path: &Path) -> Result<(), String> {
        self.network = format::read(path)?.0.into();
        Ok(())
    }

    /// The file's bytes, or why nothing reads them.
    pub fn weights(&self) -> Result<&[u8], String> {
        match self.knobs.evaluation.evaluator {
            EvaluatorKind::Network => Ok(&self.network),
            _ => Err(format!("{} has no effect without evaluation.evaluator=network", Self::WEIGHTS_KEY)),
        }
    }
}
