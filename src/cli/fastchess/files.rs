//! The files that games are added to, and the log.

use std::fs::File;
use std::io::{self, Write};
use std::time::SystemTime;

use anyhow::{Context, Result};
use flate2::write::GzEncoder;
use flate2::{Compression, CrcWriter};

use super::settings;
use crate::lab::players::outside::Log;

pub struct GameFile {
    pub name: String,
    file: File,
    /// Of all that is in it, if that was asked for.
    checksum: Option<CrcWriter<io::Sink>>,
}

impl GameFile {
    /// `None` for an empty name.
    pub fn open(name: &str, appends: bool, has_checksum: bool) -> Result<Option<Self>> {
        if name.is_empty() {
            return Ok(None);
        }
        let file = open(name, appends)?;
        let mut checksum = has_checksum.then(|| CrcWriter::new(io::sink()));
        if let Some(checksum) = checksum.as_mut().filter(|_| file.metadata().is_ok_and(|file| file.len() > 0)) {
            let read = File::open(name).and_then(|mut earlier| io::copy(&mut earlier, checksum));
            read.with_context(|| format!("reading {name}"))?;
        }
        Ok(Some(Self { name: name.into(), file, checksum }))
    }

    /// Returns its CRC-32, if it keeps one.
    pub fn add(&mut self, text: &str) -> Result<Option<u32>> {
        self.file.write_all(text.as_bytes()).with_context(|| format!("writing {}", self.name))?;
        let Some(checksum) = &mut self.checksum else { return Ok(None) };
        checksum.write_all(text.as_bytes())?;
        Ok(Some(checksum.crc().sum()))
    }
}

pub fn open_log(settings: &settings::Log) -> Result<Option<Log>> {
    let settings::Log { file: name, append_file, compress, realtime, .. } = settings;
    Ok(if name.is_empty() {
        None
    } else if *compress {
        let time = now().trim_end_matches('Z').replace('T', "T.").replace(':', ".");
        Some(Log::buffered(GzEncoder::new(open(&format!("{name}{time}.gz"), true)?, Compression::fast())))
    } else if *realtime {
        Some(Log::new(open(name, *append_file)?))
    } else {
        Some(Log::buffered(open(name, *append_file)?))
    })
}

/// As `20240131_235959`.
pub fn compact_time() -> String {
    now().replace(['-', ':', 'Z'], "").replace('T', "_")
}

fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}

fn open(name: &str, appends: bool) -> Result<File> {
    let file = File::options().create(true).write(true).append(appends).truncate(!appends).open(name);
    file.with_context(|| format!("writing {name}"))
}
