//! Reading a player's name: `VARIANT`, `FILE.toml`, `cmd=PATH` or `rev=REVISION`, then `,KEY=VALUE` settings.

use std::env;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Error, Result, bail, ensure};

use super::limit::{Limit, TimeControl, milliseconds};
use super::outside::{Handling, Program, Timeouts};
use super::revision::Switch;
use super::{Identity, Kind, Pins, Player, Revision, Setting};
use crate::knobs::{file, nearest, retired};
use crate::lab::system::console::warn;
use crate::search::MAX_DEPTH;
use crate::variants::{EngineSpec, Family, Variant};

/// From what follows `rev=`, and any build command.
type TakeRevision<'a> = dyn Fn(&str, Option<&str>) -> Result<Revision> + 'a;

impl Player {
    /// A `rev=` player gets its snapshot here, and is built with the rest of its lineup.
    pub fn parse(text: &str, family: &Family) -> Result<Self> {
        Self::from_parts(&split(text), family, &Revision::take).with_context(|| format!("player {text:?}"))
    }

    /// As `parse`, for a name from a run or a study, which may set knobs that have since been retired.
    /// A revision has the sources that `pins` give.
    pub fn parse_stored(text: &str, family: &Family, pins: &Pins) -> Result<Self> {
        Self::from_stored(text, family, &|asked, command| pins.take(asked, command))
    }

    /// The player that a run began with. It needs no repository, and builds nothing.
    pub fn recall(identity: &Identity, family: &Family) -> Result<Self> {
        let as_recorded = |asked: &str, command: Option<&str>| {
            identity.revision.clone().map_or_else(|| Revision::take(asked, command), Ok)
        };
        let mut player = Self::from_stored(&identity.spec, family, &as_recorded)?;
        player.name = identity.name.clone();
        if identity.twin {
            player.become_twin();
        }
        if let (Some(revision), Kind::Outside(program)) = (&player.revision, &mut player.kind) {
            program.command = revision.binary().or(revision.stand_in.as_ref()).cloned().unwrap_or_default();
            ensure!(program.command.is_file(), "the build of {} is no longer in the cache", identity.name);
        }
        Ok(player)
    }

    fn from_stored(text: &str, family: &Family, take: &TakeRevision) -> Result<Self> {
        let mut parts = split(text);
        parts.retain(|part| retired_setting(part).is_none());
        Self::from_parts(&parts, family, take).with_context(|| format!("player {text:?}"))
    }

    /// The variant's name or the file's path, if no setting follows it.
    pub fn bare_name(&self) -> Option<String> {
        <[String; 1]>::try_from(split(&self.spec)).ok().map(|[head]| head)
    }

    fn from_parts(parts: &[String], family: &Family, take: &TakeRevision) -> Result<Self> {
        let pairs: Vec<(&str, &str)> = parts[1..].iter().map(|part| key_and_value(part)).collect::<Result<_>>()?;
        let last_value = |wanted| pairs.iter().rfind(|(key, _)| *key == wanted).map(|&(_, value)| value);
        let mut player = match parts[0].split_once('=') {
            Some(("cmd", command)) => Self::of_command(command, last_value("dir"))?,
            Some(("rev", asked)) => Self::of_revision(take(asked, last_value("build"))?, last_value("dir"))?,
            _ => Self::of_variant(&parts[0], family)?,
        };
        let mut knobs_set = Vec::new();
        for &(key, value) in &pairs {
            match key {
                "name" => ensure!(!value.trim().is_empty(), "name= needs a name"),
                "build" => ensure!(parts[0].starts_with("rev="), "build= goes with rev="),
                "dir" => ensure!(player.is_outside(), "dir= goes with cmd= or rev="),
                "arg" => player.add_argument(value)?,
                "nodes" | "depth" | "tc" | "movetime" | "st" => player.set_limit(key, value)?,
                "startup-ms" | "ucinewgame-ms" | "ping-ms" => player.set_timeout(key, value)?,
                _ if Handling::KEYS.contains(&key) => player.set_handling(key, value)?,
                EngineSpec::WEIGHTS_KEY => player.set_weights(value)?,
                _ if player.is_outside() && !key.starts_with("option.") && !Switch::is_key(key) => bail!(
                    "an outside engine takes option.NAME=, arg=, dir=, name=, nodes=, depth=, tc=, movetime=, st=, \
                     startup-ms=, ucinewgame-ms=, ping-ms= and {}=, and with rev= also build=, define.NAME=, \
                     feature.NAME= and make.NAME=, not {key}=",
                    Handling::KEYS.join("=, ")
                ),
                _ => {
                    let setting = Setting::new(key, value)?;
                    player.apply(&setting)?;
                    knobs_set.extend(setting.knob());
                }
            }
            player.name += &format!(",{key}={value}");
        }
        if let Kind::Twin(engine_spec) = &player.kind {
            engine_spec.evaluator().map_err(Error::msg)?;
            player.idle = knobs_set.iter().filter_map(|knob| knob.idle_reason(&engine_spec.knobs)).collect();
            player.idle.extend(last_value(EngineSpec::WEIGHTS_KEY).and(engine_spec.weights().err()));
        }
        if let Some(name) = last_value("name") {
            player.name = name.into();
            player.note_in_spec("name", name);
        }
        Ok(player)
    }

    fn plain(name: &str, head: &str, kind: Kind) -> Self {
        let spec = escape(head);
        Self { name: name.into(), spec, kind, options: Vec::new(), limit: None, idle: Vec::new(), revision: None }
    }

    fn of_variant(head: &str, family: &Family) -> Result<Self> {
        if let Some(variant) = family.named(head) {
            return Ok(Self::plain(head, head, Kind::Stamped(variant)));
        }
        if !Path::new(head).is_file() && !head.ends_with(".toml") {
            let hint = match nearest(head, family.variants().iter().map(Variant::name)) {
                Some(meant) => format!("the nearest variant is {meant}"),
                None => "`list` shows the variants".into(),
            };
            bail!("no such variant or file; {hint}, and an outside engine is cmd=PATH");
        }
        let variant_file = file::read(Path::new(head), family).map_err(Error::msg)?;
        for dropped in &variant_file.dropped {
            warn(dropped);
        }
        let ancestor = variant_file.built_ancestor.as_deref().and_then(|name| family.named(name));
        let kind = Kind::Twin(Box::new(EngineSpec::of_file(&variant_file, ancestor).map_err(Error::msg)?));
        Ok(Self::plain(&variant_file.name, &absolute(head)?, kind))
    }

    fn of_command(command: &str, folder: Option<&str>) -> Result<Self> {
        let folder = folder.map(existing_folder).transpose()?;
        let command = find_program(command, folder.as_deref())?;
        let name = command.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self::of_program(&name, &format!("cmd={}", command.display()), command, folder))
    }

    fn of_revision(revision: Revision, folder: Option<&str>) -> Result<Self> {
        let folder = folder.map(existing_folder).transpose()?;
        let [name, head] = [&revision.asked, &revision.name].map(|name| format!("rev={name}"));
        let mut player = Self::of_program(&name, &head, PathBuf::new(), folder);
        if let Some(command) = &revision.command {
            player.note_in_spec("build", command);
        }
        Ok(Self { revision: Some(revision), ..player })
    }

    fn of_program(name: &str, head: &str, command: PathBuf, folder: Option<PathBuf>) -> Self {
        let program = Program {
            command,
            arguments: Vec::new(),
            folder,
            timeouts: Timeouts::default(),
            handling: Handling::default(),
        };
        let mut player = Self::plain(name, head, Kind::Outside(program.clone()));
        if let Some(folder) = program.folder {
            player.note_in_spec("dir", &folder.display().to_string());
        }
        player
    }

    fn note_in_spec(&mut self, key: &str, value: &str) {
        self.spec += &format!(",{key}={}", escape(value));
    }

    fn add_argument(&mut self, word: &str) -> Result<()> {
        let Kind::Outside(program) = &mut self.kind else { bail!("arg= goes with cmd= or rev=") };
        let mut places = program.folder.iter().map(|folder| folder.join(word)).chain([word.into()]);
        let argument = places.find(|path| path.is_file()).map_or(Ok(word.into()), absolute)?;
        program.arguments.push(argument.clone());
        self.note_in_spec("arg", &argument);
        Ok(())
    }

    fn set_timeout(&mut self, key: &str, value: &str) -> Result<()> {
        let Kind::Outside(Program { timeouts, .. }) = &mut self.kind else { bail!("{key}= goes with cmd= or rev=") };
        let time = value.parse::<u32>().ok().filter(|&time| time > 0);
        let time = time.with_context(|| format!("{key} cannot be {value:?}; it takes 1 to {}", u32::MAX))?;
        let timeout = match key {
            "startup-ms" => &mut timeouts.startup,
            "ucinewgame-ms" => &mut timeouts.new_game,
            _ => &mut timeouts.ping,
        };
        *timeout = Some(Duration::from_millis(time.into()));
        self.note_in_spec(key, value);
        Ok(())
    }

    fn set_handling(&mut self, key: &str, value: &str) -> Result<()> {
        let Kind::Outside(Program { handling, .. }) = &mut self.kind else { bail!("{key}= goes with cmd= or rev=") };
        let value = handling.set(key, value)?;
        self.note_in_spec(key, &value);
        Ok(())
    }

    fn set_weights(&mut self, path: &str) -> Result<()> {
        let mut engine_spec = self.engine_spec()?;
        engine_spec.read_weights(Path::new(path)).map_err(Error::msg)?;
        self.kind = Kind::Twin(Box::new(engine_spec));
        self.note_in_spec(EngineSpec::WEIGHTS_KEY, &absolute(path)?);
        Ok(())
    }

    fn set_limit(&mut self, key: &str, value: &str) -> Result<()> {
        let up_to = |most: u64| {
            let number = value.trim().parse().ok().filter(|number| (1..=most).contains(number));
            number.with_context(|| format!("{key} cannot be {value:?}; it takes 1 to {most}"))
        };
        ensure!(key != "st" || self.is_outside(), "st= goes with cmd= or rev=; a variant takes movetime=");
        let limit = self.limit.get_or_insert(Limit::NONE);
        match key {
            "nodes" => limit.nodes = Some(up_to(u64::MAX)?),
            "depth" => limit.depth = Some(up_to(MAX_DEPTH as u64)? as u32),
            "movetime" => limit.move_time_ms = Some(up_to(u32::MAX.into())? as u32),
            "st" => {
                let time = milliseconds(value).filter(|&time| time > 0);
                limit.move_time_ms = Some(time.with_context(|| format!("st cannot be {value:?}; it takes seconds"))?);
                limit.is_move_time_strict = true;
            }
            _ => limit.clock = Some(TimeControl::parse(value).map_err(Error::msg)?),
        }
        ensure!(limit.clock.is_none() || limit.move_time_ms.is_none(), "give tc= or a move time, not both");
        self.note_in_spec(key, value);
        Ok(())
    }
}

/// A line for each setting that `parse_stored` drops from this name.
pub fn retired_settings(text: &str) -> Vec<String> {
    split(text).iter().filter_map(|part| retired_setting(part)).collect()
}

fn retired_setting(part: &str) -> Option<String> {
    Some(retired(part.split_once('=')?.0)?.to_string())
}

/// A button has no value.
fn key_and_value(part: &str) -> Result<(&str, &str)> {
    let button = part.starts_with("option.").then_some((part, ""));
    part.split_once('=').or(button).with_context(|| format!("{part:?} is not KEY=VALUE"))
}

fn absolute(path: impl AsRef<Path>) -> Result<String> {
    Ok(path::absolute(path)?.display().to_string())
}

fn existing_folder(path: &str) -> Result<PathBuf> {
    ensure!(Path::new(path).is_dir(), "there is no folder {path}");
    Ok(path::absolute(path)?)
}

/// Looks in the engine's own folder, then in this one, and for a bare name on the search path.
fn find_program(name: &str, folder: Option<&Path>) -> Result<PathBuf> {
    let here = env::current_dir()?;
    let mut nearby = folder.into_iter().chain([here.as_path()]);
    let found = nearby.find_map(|folder| which::which(folder.join(name)).ok()).or_else(|| which::which(name).ok());
    let complaint = || format!("there is no program {name} that can be run, here or on the PATH");
    Ok(path::absolute(found.with_context(complaint)?)?)
}

/// Splits at commas. Two in a row stand for one in the text.
pub(super) fn split(text: &str) -> Vec<String> {
    let mut parts = vec![String::new()];
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match parts.last_mut() {
            Some(part) if character != ',' || characters.next_if_eq(&',').is_some() => part.push(character),
            _ => parts.push(String::new()),
        }
    }
    parts
}

/// Makes text fit to be one part of a player's name.
pub fn escape(text: &str) -> String {
    text.replace(',', ",,")
}
