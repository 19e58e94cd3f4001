//! A player's name in a file: each path in it starts from that file's folder, wherever the lab is run.

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};

use super::escape;
use super::spec::split;
use crate::variants::{EngineSpec, Family};

/// The name as it would be typed here. Settings with no player before them, as `screen` takes, are read too.
pub fn beside(folder: &Path, name: &str, family: &Family) -> Result<String> {
    if folder.as_os_str().is_empty() {
        return Ok(name.into());
    }
    let parts = split(name);
    let engine_folder = parts.iter().rev().find_map(|part| part.strip_prefix("dir=")).map(|dir| folder.join(dir));
    let places = Places { folder, engine_folder };
    let mut moved = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let (prefix, path) = match part.split_once('=') {
            Some((key, value)) => (&part[..=key.len()], places.of_setting(key, value)?),
            None => ("", places.of_variant(part, family).filter(|_| index == 0)),
        };
        moved.push(escape(&match path {
            Some(path) => {
                format!("{prefix}{}", path.to_str().context("the file's folder has a name that is not text")?)
            }
            None => part.clone(),
        }));
    }
    Ok(moved.join(","))
}

struct Places<'a> {
    folder: &'a Path,
    /// An outside engine finds what is in here by itself.
    engine_folder: Option<PathBuf>,
}

/// Each gives `None` for what stays as it is written.
impl Places<'_> {
    fn of_variant(&self, name: &str, family: &Family) -> Option<PathBuf> {
        let is_file = name.ends_with(".toml") || self.is_file_anywhere(name);
        (is_file && family.named(name).is_none()).then(|| self.folder.join(name))
    }

    fn of_setting(&self, key: &str, value: &str) -> Result<Option<PathBuf>> {
        let path = self.folder.join(value);
        Ok(match key {
            "dir" | "stderr" | EngineSpec::WEIGHTS_KEY => Some(path),
            _ if self.engine_folder.as_ref().is_some_and(|folder| folder.join(value).exists()) => None,
            "cmd" => Some(self.of_program(value)),
            "arg" => self.is_file_anywhere(value).then_some(path),
            _ if key.starts_with("option.") && may_be_path(value) && path.exists() => Some(path::absolute(path)?),
            _ => None,
        })
    }

    /// A bare name that is not beside the file is looked for on the search path, and never in the current folder.
    fn of_program(&self, name: &str) -> PathBuf {
        let path = self.folder.join(name);
        let is_bare = !name.contains(path::is_separator);
        let elsewhere = which::which(name).ok().filter(|_| is_bare && which::which(&path).is_err());
        elsewhere.unwrap_or(path)
    }

    /// A namesake in the current folder shows that a file is meant, and must not be taken in its place.
    fn is_file_anywhere(&self, name: &str) -> bool {
        self.folder.join(name).is_file() || Path::new(name).is_file()
    }
}

/// Only the engine knows what its option means, and a folder may well be called `16`.
fn may_be_path(value: &str) -> bool {
    !value.is_empty() && value.parse::<f64>().is_err() && value.parse::<bool>().is_err()
}
