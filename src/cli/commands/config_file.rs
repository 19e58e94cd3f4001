//! `--config FILE`: a command's players and flags in a TOML file, turned into the words of a command line.
//!
//! A key is a flag's name, and each `[[player]]` table is a player, with the keys that a player's name has.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::error::ErrorKind;
use clap::{Arg, Command};
use toml::{Table, Value};

use crate::knobs::suggestion;
use crate::lab::output::printable;
use crate::lab::players::{self, escape};
use crate::learn::origin::Origin;
use crate::text;
use crate::variants::Family;

const PLAYERS: [&str; 2] = ["player", "players"];
/// What a player starts from. It has exactly one.
const HEADS: [&str; 3] = ["variant", "cmd", "rev"];

/// The command line, with what its `--config` file adds.
pub fn expand(mut words: Vec<OsString>, mut lab: Command, family: &Family) -> Result<Vec<OsString>, clap::Error> {
    let typed: Vec<String> = words.iter().skip(1).map(|word| word.to_string_lossy().into()).collect();
    let after_flag = typed.iter().skip_while(|&word| word != "--config").nth(1).map(String::as_str);
    let Some(path) = after_flag.or(typed.iter().find_map(|word| word.strip_prefix("--config="))) else {
        return Ok(words);
    };
    lab.build();
    let Some(command) = typed.iter().find_map(|word| lab.find_subcommand(word)) else { return Ok(words) };
    let added = read(Path::new(path), command, &typed, family).with_context(|| path.to_string());
    let added = added.map_err(|error| clap::Error::raw(ErrorKind::Io, printable(&format!("{error:#}")) + "\n"))?;
    words.extend(added.into_iter().map(OsString::from));
    Ok(words)
}

fn read(path: &Path, command: &Command, typed: &[String], family: &Family) -> Result<Vec<String>> {
    let file: Table = toml::from_str(&text::read_settings(path)?)?;
    let folder = path.with_file_name("");
    let mut words = Vec::new();
    for (key, value) in &file {
        if PLAYERS.contains(&key.as_str()) {
            for (number, entry) in (1..).zip(value.as_array().context("each player is a [[player]] table")?) {
                words.push(player(entry, &folder, family).with_context(|| format!("player {number}"))?);
            }
            continue;
        }
        let name = key.replace('_', "-");
        let flags = || command.get_arguments().filter(|flag| flag.get_long().is_some_and(|long| long != "config"));
        let Some(flag) = flags().find(|flag| spellings(flag).contains(&name.as_str())) else {
            bail!("{} has no flag {key:?}{}", command.get_name(), suggestion(&name, flags().filter_map(Arg::get_long)));
        };
        let mut typed_flags = typed.iter().filter_map(|word| word.split('=').next()?.strip_prefix("--"));
        let is_typed = typed_flags.any(|typed| spellings(flag).contains(&typed));
        match value {
            _ if is_typed => {}
            Value::Boolean(is_on) if !flag.get_action().takes_values() => {
                words.extend(is_on.then(|| format!("--{name}")))
            }
            _ => {
                words.extend(flag_values(flag, value, &folder, family)?.iter().map(|value| format!("--{name}={value}")))
            }
        }
    }
    Ok(words)
}

fn spellings(flag: &Arg) -> Vec<&str> {
    flag.get_long_and_visible_aliases().unwrap_or_default()
}

/// One for each time that the flag is given. Its own declaration says whether it takes a player or a path.
fn flag_values(flag: &Arg, value: &Value, folder: &Path, family: &Family) -> Result<Vec<String>> {
    let name = flag.get_long().unwrap_or_default();
    let is_called = |wanted: &str| flag.get_value_names().is_some_and(|names| names[0] == wanted);
    if is_called("PLAYER") {
        return Ok(vec![player(value, folder, family)?]);
    }
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    if is_called("NAME[=ELO]") {
        return items.iter().map(|item| word(name, item)).collect();
    }
    if !is_called("FILE") && !is_called("DIR") {
        return Ok(vec![word(name, value)?]);
    }
    let paths: Vec<String> = items.iter().map(|item| word(name, item)).collect::<Result<_>>()?;
    ensure!(!paths.is_empty(), "{name} is an empty list");
    match name {
        "syzygy" => {
            let folders = paths.iter().flat_map(env::split_paths).map(|path| folder.join(path));
            Ok(vec![as_text(env::join_paths(folders)?.into())?])
        }
        "from" if matches!(Origin::from(paths[0].as_str()), Origin::Handcrafted) => Ok(paths),
        _ => paths.iter().map(|path| as_text(folder.join(path))).collect(),
    }
}

/// A player's name, from its table or as it is.
fn player(entry: &Value, folder: &Path, family: &Family) -> Result<String> {
    match entry {
        Value::String(name) => players::beside(folder, name, family),
        Value::Table(table) => players::beside(folder, &name_from(table)?, family),
        _ => bail!("a player is a table, or its name in quotes"),
    }
}

fn name_from(table: &Table) -> Result<String> {
    let heads: Vec<&str> = HEADS.into_iter().filter(|&head| table.contains_key(head)).collect();
    let [head] = heads[..] else { bail!("it needs exactly one of variant, cmd and rev") };
    let start = word(head, &table[head])?;
    let mut parts = vec![if head == "variant" { start } else { format!("{head}={start}") }];
    for (key, value) in table.iter().filter(|(key, _)| *key != head) {
        match (key.as_str(), value) {
            ("arg" | "args", Value::Array(list)) => {
                for item in list {
                    parts.push(format!("arg={}", word(key, item)?));
                }
            }
            (_, Value::Table(section)) => {
                let section_name = if key == "options" { "option" } else { key };
                for (inner, value) in section {
                    let key = format!("{section_name}.{inner}");
                    parts.push(format!("{key}={}", word(&key, value)?));
                }
            }
            _ => parts.push(format!("{key}={}", word(key, value)?)),
        }
    }
    Ok(parts.iter().map(|part| escape(part)).collect::<Vec<_>>().join(","))
}

/// A value as it would be typed.
fn word(key: &str, value: &Value) -> Result<String> {
    Ok(match value {
        Value::String(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Boolean(truth) => truth.to_string(),
        Value::Array(list) => {
            ensure!(!list.is_empty(), "{key} is an empty list");
            list.iter().map(|item| word(key, item)).collect::<Result<Vec<_>>>()?.join(",")
        }
        Value::Table(_) | Value::Datetime(_) => bail!("{key} takes text in quotes, a number, true or false, or a list"),
    })
}

fn as_text(path: PathBuf) -> Result<String> {
    path.into_os_string().into_string().ok().context("the file's folder has a name that is not text")
}

#[test]
fn every_flag_that_takes_a_path_starts_it_from_the_files_folder() {
    use clap::CommandFactory;
    let mut lab = super::Cli::command();
    lab.build();
    let flags = lab.get_subcommands().flat_map(Command::get_arguments).filter(|flag| flag.get_long().is_some());
    let path_flags = flags.filter(|flag| flag.get_value_parser().type_id() == std::any::TypeId::of::<PathBuf>());
    let expected = Path::new("sub").join("x").display().to_string();
    let mut count = 0;
    for flag in path_flags {
        assert_eq!(
            flag_values(flag, &"x".into(), Path::new("sub"), &Family::shipped()).unwrap(),
            [expected.as_str()],
            "{flag}"
        );
        count += 1;
    }
    assert!(count > 20);
}
