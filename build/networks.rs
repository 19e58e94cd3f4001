//! Checks network files, and embeds each once however many variants use it.

use std::path::{Path, PathBuf};

use crate::network_format;

const SHIPPED: &str = "networks/default.net";

/// Paths with their widths. The first is for variants that name no network.
pub struct Networks(Vec<(PathBuf, usize)>);

impl Networks {
    pub fn new(instead_of_shipped: Option<String>) -> Result<Self, String> {
        let mut networks = Self(Vec::new());
        networks.embed(Some(Path::new(instead_of_shipped.as_deref().unwrap_or(SHIPPED))))?;
        Ok(networks)
    }

    /// The name of the evaluator type that will hold the file.
    pub fn embed(&mut self, path: Option<&Path>) -> Result<String, String> {
        path.map_or(Ok(0), |path| self.index_of(path)).map(type_name)
    }

    fn index_of(&mut self, path: &Path) -> Result<usize, String> {
        let path = std::path::absolute(path).map_err(|error| format!("{}: {error}", path.display()))?;
        if let Some(index) = self.0.iter().position(|(known, _)| *known == path) {
            return Ok(index);
        }
        println!("cargo::rerun-if-changed={}", path.display());
        let (_, network_format::Shape { width, .. }) = network_format::read(&path)?;
        self.0.push((path, width));
        Ok(self.0.len() - 1)
    }

    pub fn source(&self) -> String {
        let mut source = String::new();
        for (index, (path, width)) in self.0.iter().enumerate() {
            source += &format!("pub static NETWORK_{index}: &[u8] = include_bytes!({path:?});\n");
            source += &format!("network!({}, {width}, NETWORK_{index});\n", type_name(index));
        }
        source
    }
}

fn type_name(index: usize) -> String {
    if index == 0 { "Network".into() } else { format!("Network{index}") }
}
