//! Compile-time switches: `define.NAME=VALUE`, `feature.NAME=true` and `make.NAME=VALUE`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::contents::files_in;
use super::mentions::is_makefile;
use super::surroundings::Variables;
use super::{defines, features};
use crate::lab::players::Setting;
use crate::text;

const KINDS: [&str; 3] = ["define", "feature", "make"];

#[derive(Clone, Copy)]
pub enum Switch<'a> {
    /// A macro of C or C++.
    Define { name: &'a str, value: &'a str },
    /// One of cargo's.
    Feature { name: &'a str, is_on: bool },
    /// A variable, as on the command line of `make`.
    Make { name: &'a str, value: &'a str },
}

/// Whether a switch changes the binary, as far as the sources tell without a build.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outlook {
    Likely,
    /// Nothing seems to read it, or it seems to have that value anyway.
    Doubtful,
    /// It reads as off, but the sources only ask whether the macro is defined, so it would be on.
    Misleading,
}

impl Outlook {
    pub(super) fn likely_if(is_likely: bool) -> Self {
        if is_likely { Self::Likely } else { Self::Doubtful }
    }
}

impl<'a> Switch<'a> {
    pub fn is_key(key: &str) -> bool {
        key.split_once('.').is_some_and(|(kind, _)| KINDS.contains(&kind))
    }

    pub fn of(Setting { key, value }: &'a Setting) -> Result<Self> {
        let (kind, name) = key.split_once('.').with_context(|| format!("{key} is not a switch"))?;
        let marks = if kind == "define" { "" } else { "-.+" };
        let is_name = !name.is_empty() && name.chars().all(|letter| is_in_word(letter) || marks.contains(letter));
        ensure!(is_name, "{key} needs a name of letters, digits and _ after its dot");
        ensure!(!value.contains(char::is_control), "the value of {key} has a control character");
        Ok(match kind {
            "define" => Self::Define { name, value },
            "feature" => {
                let is_on = value.parse().ok();
                Self::Feature {
                    name,
                    is_on: is_on.with_context(|| format!("{key} takes true or false, not {value:?}"))?,
                }
            }
            _ if name == "EXE" => bail!("make.EXE cannot be set, since the lab names the binary"),
            _ => Self::Make { name, value },
        })
    }

    pub(super) fn outlook(self, sources: &Path) -> Result<Outlook> {
        match self {
            Self::Define { name, value } => defines::outlook(sources, name, value),
            Self::Feature { name, is_on } => features::outlook(sources, name, is_on),
            Self::Make { name, value } => outlook_of_variable(sources, name, value),
        }
    }
}

/// Changes a copy of the sources, and the variables that it is built with.
pub(super) fn apply(switches: &[Setting], copy: &Path, variables: &mut Variables) -> Result<()> {
    let mut macros = Vec::new();
    for setting in switches {
        match Switch::of(setting)? {
            Switch::Define { name, value } => macros.push((name, value)),
            Switch::Feature { name, is_on } => features::set(copy, name, is_on)?,
            Switch::Make { name, value } => {
                // As `make` itself writes them there, for any `make` that it starts.
                let value = value.replace('\\', r"\\").replace(' ', r"\ ").replace('$', "$$");
                variables.entry("MAKEFLAGS".into()).or_default().push(format!(" {name}={value}"));
            }
        }
    }
    defines::set(copy, &macros)
}

/// Those outside the sources that a value names, as in `make.EVALFILE=/nets/new.bin`.
pub(super) fn files_named(switches: &[Setting]) -> impl Iterator<Item = PathBuf> {
    let paths = switches.iter().map(|switch| PathBuf::from(switch.value.trim_matches('"')));
    paths.filter(|path| path.is_absolute() && path.is_file())
}

fn outlook_of_variable(sources: &Path, name: &str, value: &str) -> Result<Outlook> {
    let mut is_read = false;
    for file in files_where(sources, is_makefile)? {
        let text = text::decode(fs::read(file)?);
        for line in text.lines().map(|line| line.split('#').next().unwrap_or_default()) {
            match line.split_once('=') {
                Some((left, right)) if left.trim_matches([' ', '\t', '?', ':']) == name => {
                    if right.trim() == value {
                        return Ok(Outlook::Doubtful);
                    }
                }
                _ => is_read |= words(line).any(|word| word == name),
            }
        }
    }
    Ok(Outlook::likely_if(is_read))
}

pub(super) fn files_where(top: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let paths = files_in(top)?.into_iter().map(|entry| entry.into_path());
    Ok(paths.filter(|path| path.is_file() && is_wanted(path)).collect())
}

/// A link is replaced, since what it leads to may be the user's own file.
pub(super) fn rewrite(file: &Path, bytes: &[u8]) -> Result<()> {
    fs::remove_file(file).and_then(|()| fs::write(file, bytes)).with_context(|| format!("writing {}", file.display()))
}

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty())
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}
