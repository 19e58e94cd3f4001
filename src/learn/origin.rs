//! The first champion of a folder, and the history that comes with it.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};

use super::record::Record;
use crate::eval::network::format;
use crate::lab::system::console::warn;
use crate::lab::system::files;
use crate::variants::{EngineSpec, Variant};

const SHIPPED_RECORD: &str = include_str!("../../networks/default.json");

#[derive(Clone, Debug)]
pub enum Origin {
    /// The network in this build.
    Shipped,
    /// No network: the handcrafted evaluator plays the games until a candidate beats it.
    Handcrafted,
    /// With its record beside it, as `NAME.json`.
    File(PathBuf),
}

pub struct Champion {
    pub network: Option<Vec<u8>>,
    pub record: Record,
}

impl From<&str> for Origin {
    fn from(text: &str) -> Self {
        if text == "handcrafted" { Self::Handcrafted } else { Self::File(text.into()) }
    }
}

impl Origin {
    pub fn network(&self) -> Result<Option<Vec<u8>>> {
        Ok(match self {
            Self::Shipped => Some(EngineSpec::of(&Variant::DEFAULT).network.into()),
            Self::Handcrafted => None,
            Self::File(path) => Some(format::read(path).map_err(Error::msg)?.0),
        })
    }

    /// The one beside the network or the shipped one, if it is of this network; or else a new one.
    pub fn record_of(&self, network: &[u8]) -> Result<Record> {
        let sha256 = Some(files::sha256(network)?);
        let beside = if let Self::File(path) = self { record_beside(path)? } else { None };
        let mut records = beside.into_iter().chain([Record::parse(SHIPPED_RECORD).context("networks/default.json")?]);
        Ok(records.find(|record| record.network_sha256 == sha256).unwrap_or_else(|| {
            warn("no record of this network lies beside it, so it counts as young, and its history starts here");
            Record::new(sha256)
        }))
    }

    pub fn champion(&self) -> Result<Champion> {
        let Some(network) = self.network()? else { return Ok(Champion { network: None, record: Record::new(None) }) };
        Ok(Champion { record: self.record_of(&network)?, network: Some(network) })
    }
}

fn record_path(network: &Path) -> PathBuf {
    network.with_extension("json")
}

fn record_beside(network: &Path) -> Result<Option<Record>> {
    let path = record_path(network);
    let read = || files::read_if_present(&path)?.map(|text| Record::parse(&text)).transpose();
    read().with_context(|| format!("reading {} as the record of {}", path.display(), network.display()))
}

/// Lets a later training know what is behind this network. It replaces only a record that has no rounds to lose.
pub fn write_record_beside(network: &Path, mut record: Record) -> Result<()> {
    let path = record_path(network);
    if !record_beside(network).is_ok_and(|old| old.is_none_or(|old| old.rounds.is_empty())) {
        warn(&format!("{} is in use, so the network gets no record", path.display()));
        return Ok(());
    }
    record.network_sha256 = Some(files::sha256(File::open(network)?)?);
    files::replace_with(&path, record.to_text())
}

#[test]
fn the_committed_record_is_the_committed_network_s() {
    let network: &[u8] = include_bytes!("../../networks/default.net");
    let record = Record::parse(SHIPPED_RECORD).unwrap();
    assert_eq!(record.network_sha256, Some(files::sha256(network).unwrap()), "commit champion.json with champion.net");
    assert_eq!(Record::parse(&record.to_text()).unwrap(), record);
}
