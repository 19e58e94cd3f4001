//! `conf=NAME`: an engine from Cute Chess's `engines.json`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;

use super::config::read_json;

const FILE: &str = "engines.json";
/// Its fields, and their keys on the command line.
const KEYS: [(&str, &str); 9] = [
    ("name", "name"),
    ("command", "cmd"),
    ("workingDirectory", "dir"),
    ("stderrFile", "stderr"),
    ("protocol", "proto"),
    ("restart", "restart"),
    ("ponder", "ponder"),
    ("whitepov", "whitepov"),
    ("timeoutScaleFactor", "tscale"),
];

pub fn names() -> Result<Vec<String>> {
    Ok(read()?.iter().filter_map(|engine| text(&engine["name"])).collect())
}

/// What `-engine` would need to be the same.
pub fn words_of(name: &str) -> Result<Vec<String>> {
    let engines = read()?;
    let engine = engines.iter().find(|engine| engine["name"] == name);
    let engine = engine.with_context(|| format!("{} has no engine {name:?}", path().display()))?;
    let list = |field: &str| engine[field].as_array().into_iter().flatten();
    let keys = KEYS.iter().filter_map(|(field, key)| Some(format!("{key}={}", text(&engine[field])?)));
    let first_lines = list("initStrings").filter_map(|line| Some(format!("initstr={}", text(line)?)));
    let option = |option: &Value| Some(format!("option.{}={}", text(&option["name"])?, text(&option["value"])?));
    let debug = (engine["debug"] == true).then(|| "debug".into());
    Ok(keys.chain(first_lines).chain(list("options").filter_map(option)).chain(debug).collect())
}

/// `None` if it is missing or empty.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()).filter(|text| !text.is_empty()),
        other => Some(other.to_string()),
    }
}

fn read() -> Result<Vec<Value>> {
    read_json(&path())
}

/// In this folder, or else among Cute Chess's settings, which on macOS too are in `.config`.
fn path() -> PathBuf {
    let settings = [dirs_next::config_dir(), dirs_next::home_dir().map(|home| home.join(".config"))];
    let mut places =
        [FILE.into()].into_iter().chain(settings.iter().flatten().map(|folder| folder.join("cutechess").join(FILE)));
    places.find(|place: &PathBuf| place.exists()).unwrap_or(FILE.into())
}
