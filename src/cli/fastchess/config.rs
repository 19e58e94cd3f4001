//! `-config`: saving the settings with the results so far, and going on from them.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::settings::{CONFIG_NAME, Settings};
use super::words::Flag;
use crate::lab::system::files;
use crate::text;

/// A round robin of hundreds of engines has fewer.
const MOST_BYTES: u64 = 64 << 20;

/// Returns whether settings were loaded.
pub fn take(flag: &mut Flag, settings: &mut Settings) -> Result<bool> {
    let is_discarded = flag.value("discard")?.unwrap_or(false);
    let file = flag.text("file").filter(|_| !is_discarded);
    if let Some(file) = &file {
        *settings = read_json(Path::new(file))?;
        settings.more.is_seed_given = true;
    }
    if flag.value("stats")? == Some(false) {
        settings.stats.clear();
    }
    flag.set("outname", &mut settings.config_name)?;
    if settings.config_name.is_empty() {
        settings.config_name = CONFIG_NAME.into();
    }
    Ok(file.is_some())
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let read = || anyhow::Ok(serde_json::from_str(&text::read(File::open(path)?, MOST_BYTES)?)?);
    read().with_context(|| path.display().to_string())
}

/// Many programs have a `config.json`, and theirs must not be lost.
pub fn check_replaceable(path: &Path) -> Result<()> {
    let is_free = path.metadata().map_or(true, |file| file.len() == 0);
    let is_ours = || read_json::<Value>(path).is_ok_and(|json| json.get("engines").and(json.get("stats")).is_some());
    ensure!(is_free || is_ours(), "{} is not the config of a match, so it is left as it is", path.display());
    files::check_folder(path)
}

pub fn save(settings: &Settings) -> Result<()> {
    let path = Path::new(&settings.config_name);
    // Such as /dev/null, which must not be replaced.
    if path.exists() && !path.is_file() {
        return Ok(());
    }
    files::replace_with(path, serde_json::to_string_pretty(settings)? + "\n")
}
