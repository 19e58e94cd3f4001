//! `--config FILE`: a command's players and flags in a TOML file, turned into the words of a command line.
//!
//! A key is a flag's name, and each `[[player]]` table is a player, with the keys that a player's name has.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::error::ErrorKind;
use clap::{Arg, Command};
use toml::{Table, Value};

use crate::knobs::suggestion;
use crate::lab::output::printable;
use crate::lab::player::escape;
use crate::text;

const PLAYERS: [&str; 2] = ["player", "players"];
/// What a player starts from. It has exactly one.
const HEADS: [&str; 3] = ["variant", "cmd", "rev"];
/// Flags and players' keys whose values are paths, which are taken from the file's folder.
const PATHS: [&str; 8] = ["book", "books", "out", "folder", "syzygy", "parameters", "dir", "evaluation.network"];

/// The command line, with what its `--config` file adds.
pub fn expand(mut words: Vec<OsString>, mut lab: Command) -> Result<Vec<OsString>, clap::Error> {
    let typed: Vec<String> = words.iter().skip(1).map(|word| word.to_string_lossy().into()).collect();
    let after_flag = typed.iter().skip_while(|&word| word != "--config").nth(1).map(String::as_str);
    let Some(path) = after_flag.or(typed.iter().find_map(|word| word.strip_prefix("--config="))) else {
        return Ok(words);
    };
    lab.build();
    let Some(command) = typed.iter().find_map(|word| lab.find_subcommand(word)) else { return Ok(words) };
    let added = read(Path::new(path), command, &typed).with_context(|| path.to_string());
    let added = added.map_err(|error| clap::Error::raw(ErrorKind::Io, printable(&format!("{error:#}")) + "\n"))?;
    words.extend(added.into_iter().map(OsString::from));
    Ok(words)
}

fn read(path: &Path, command: &Command, typed: &[String]) -> Result<Vec<String>> {
    let file: Table = toml::from_str(&text::decode(fs::read(path)?))?;
    let folder = path.with_file_name("");
    let mut words = Vec::new();
    for (key, value) in &file {
        if PLAYERS.contains(&key.as_str()) {
            for (number, entry) in (1..).zip(value.as_array().context("each player is a [[player]] table")?) {
                words.push(player(entry, &folder).with_context(|| format!("player {number}"))?);
            }
            continue;
        }
        let name = key.replace('_', "-");
        let flags = || command.get_arguments().filter(|flag| flag.get_long().is_some_and(|long| long != "config"));
        let Some(flag) = flags().find(|flag| flag.get_long() == Some(&name)) else {
            bail!("{} has no flag {key:?}{}", command.get_name(), suggestion(&name, flags().filter_map(Arg::get_long)));
        };
        let is_typed = typed.iter().any(|word| word.split('=').next() == Some(&format!("--{name}")));
        match value {
            _ if is_typed => {}
            Value::Boolean(is_on) if !flag.get_action().takes_values() => {
                words.extend(is_on.then(|| format!("--{name}")))
            }
            Value::Table(_) if name == "base" || name == "baseline" => {
                words.push(format!("--{name}={}", player(value, &folder)?))
            }
            _ => words.push(format!("--{name}={}", word(&name, value, &folder)?)),
        }
    }
    Ok(words)
}

/// A player's name, from its table or as it is.
fn player(entry: &Value, folder: &Path) -> Result<String> {
    if let Value::String(name) = entry {
        return Ok(name.clone());
    }
    let table = entry.as_table().context("a player is a table, or its name in quotes")?;
    let heads: Vec<&str> = HEADS.into_iter().filter(|&head| table.contains_key(head)).collect();
    let [head] = heads[..] else { bail!("it needs exactly one of variant, cmd and rev") };
    let start = word(head, &table[head], folder)?;
    let is_beside = head != "rev" && !table.contains_key("dir") && folder.join(&start).is_file();
    let start = if is_beside { beside(folder, &start)? } else { start };
    let mut parts = vec![if head == "variant" { start } else { format!("{head}={start}") }];
    for (key, value) in table.iter().filter(|(key, _)| *key != head) {
        match (key.as_str(), value) {
            ("arg" | "args", Value::Array(list)) => {
                for item in list {
                    let item = word(key, item, folder)?;
                    parts.push(format!(
                        "arg={}",
                        if folder.join(&item).is_file() { beside(folder, &item)? } else { item }
                    ));
                }
            }
            (_, Value::Table(section)) => {
                let section_name = if key == "options" { "option" } else { key };
                for (inner, value) in section {
                    let key = format!("{section_name}.{inner}");
                    parts.push(format!("{key}={}", word(&key, value, folder)?));
                }
            }
            _ => parts.push(format!("{key}={}", word(key, value, folder)?)),
        }
    }
    Ok(parts.iter().map(|part| escape(part)).collect::<Vec<_>>().join(","))
}

/// A value as it would be typed.
fn word(key: &str, value: &Value, folder: &Path) -> Result<String> {
    Ok(match value {
        Value::String(path) if PATHS.contains(&key) => beside(folder, path)?,
        Value::String(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Boolean(truth) => truth.to_string(),
        Value::Array(list) => {
            ensure!(!list.is_empty(), "{key} is an empty list");
            list.iter().map(|item| word(key, item, folder)).collect::<Result<Vec<_>>>()?.join(",")
        }
        Value::Table(_) | Value::Datetime(_) => bail!("{key} takes text in quotes, a number, true or false, or a list"),
    })
}

fn beside(folder: &Path, name: &str) -> Result<String> {
    let path: PathBuf = folder.join(name);
    path.into_os_string().into_string().ok().context("the file's folder has a name that is not text")
}
