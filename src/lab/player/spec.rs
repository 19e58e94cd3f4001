//! Reading a player's name: `VARIANT`, `FILE.toml` or `cmd=PATH`, then `,KEY=VALUE` settings.

use std::env;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};

use super::{Kind, Player, family};
use crate::engine::MAX_THREADS;
use crate::eval::network::format;
use crate::knobs::file::{self, KnownVariant, KnownVariants, VariantFile};
use crate::knobs::{EvaluatorKind, Knob, nearest, suggestion};
use crate::variants::{EngineSpec, Variant};

const OWN_OPTIONS: [(&str, usize); 2] = [("Hash", 1 << 20), ("Threads", MAX_THREADS)];

/// The variants that this build holds.
pub struct BuiltVariants;

impl KnownVariants for BuiltVariants {
    fn names(&self) -> Vec<String> {
        family::all().iter().map(|variant| variant.name().into()).collect()
    }

    fn take(&self, name: &str) -> Option<KnownVariant> {
        let variant = family::named(name)?;
        Some(KnownVariant::Resolved(Box::new(VariantFile {
            name: name.into(),
            description: variant.description().into(),
            parent: variant.parent.map(String::from),
            knobs: *variant.knobs,
            network: None,
            built_ancestor: Some(name.into()),
            sources: Vec::new(),
        })))
    }
}

impl Player {
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_parts(&split(text)).with_context(|| format!("player {text:?}"))
    }

    /// The variant's name or the file's path, if no setting follows it.
    pub fn bare_name(&self) -> Option<String> {
        <[String; 1]>::try_from(split(&self.spec)).ok().map(|[head]| head)
    }

    fn from_parts(parts: &[String]) -> Result<Self> {
        let mut player = Self::from_head(&parts[0])?;
        let (mut changed, mut chosen_name) = (Vec::new(), None);
        for part in &parts[1..] {
            let (key, value) = part.split_once('=').with_context(|| format!("{part:?} is not KEY=VALUE"))?;
            let mut stored = value.to_string();
            match (key, key.strip_prefix("option."), &mut player.kind) {
                ("name", ..) => chosen_name = Some(value.into()),
                ("arg", _, Kind::Outside { arguments, .. }) => {
                    if Path::new(value).is_file() {
                        stored = path::absolute(value)?.display().to_string();
                    }
                    arguments.push(stored.clone());
                }
                (_, Some(option), Kind::Outside { .. }) => player.options.push((option.into(), value.into())),
                (_, None, Kind::Outside { .. }) => {
                    bail!("an outside engine takes option.NAME=, arg= and name=, not {key}=")
                }
                (_, Some(option), _) => player.options.push(own_option(option, value)?),
                ("evaluation.network", ..) => {
                    stored = path::absolute(value)?.display().to_string();
                    let network = format::read(Path::new(value)).map_err(Error::msg)?.0.into();
                    player.kind = Kind::Twin(Box::new(EngineSpec { network, ..player.engine_spec()? }));
                }
                _ => {
                    let (knob, mut engine_spec) = (Knob::named(key).map_err(Error::msg)?, player.engine_spec()?);
                    (knob.set)(&mut engine_spec.knobs, knob.parse_typed(value).map_err(Error::msg)?);
                    player.kind = Kind::Twin(Box::new(engine_spec));
                    changed.push(knob);
                }
            }
            player.spec += &format!(",{key}={}", escape(&stored));
            player.name += &format!(",{part}");
        }
        if let Kind::Twin(engine_spec) = &player.kind {
            engine_spec.evaluator().map_err(Error::msg)?;
            player.idle = changed.iter().filter_map(|knob| knob.idle_reason(&engine_spec.knobs)).collect();
            if engine_spec.knobs.evaluation.evaluator != EvaluatorKind::Network
                && player.spec.contains(",evaluation.network=")
            {
                player.idle.push("evaluation.network has no effect without evaluation.evaluator=network".into());
            }
        }
        player.name = chosen_name.unwrap_or(player.name);
        Ok(player)
    }

    fn from_head(head: &str) -> Result<Self> {
        let (name, spec, kind) = if let Some(command) = head.strip_prefix("cmd=") {
            let command = find_program(command)?;
            let name = command.file_name().unwrap_or_default().to_string_lossy().into();
            (name, format!("cmd={}", command.display()), Kind::Outside { command, arguments: Vec::new() })
        } else if let Some(variant) = family::named(head) {
            (head.into(), head.into(), Kind::Stamped(variant))
        } else if Path::new(head).is_file() || head.ends_with(".toml") {
            let variant_file = file::read(Path::new(head), &BuiltVariants).map_err(Error::msg)?;
            (
                variant_file.name.clone(),
                path::absolute(head)?.display().to_string(),
                Kind::Twin(Box::new(engine_spec(&variant_file)?)),
            )
        } else {
            let hint = match nearest(head, family::all().iter().map(Variant::name)) {
                Some(meant) => format!("the nearest variant is {meant}"),
                None => "`list` shows the variants".into(),
            };
            bail!("no such variant or file; {hint}, and an outside engine is cmd=PATH");
        };
        Ok(Self { name, spec: escape(&spec), kind, options: Vec::new(), idle: Vec::new() })
    }
}

fn engine_spec(variant_file: &VariantFile) -> Result<EngineSpec> {
    let ancestor = variant_file.built_ancestor.as_deref().and_then(family::named);
    let mut engine_spec = ancestor.map_or(EngineSpec::new(variant_file.knobs), |ancestor| EngineSpec::of(&ancestor));
    engine_spec.knobs = variant_file.knobs;
    if let Some(path) = &variant_file.network {
        engine_spec.network = format::read(path).map_err(Error::msg)?.0.into();
    }
    Ok(engine_spec)
}

fn own_option(asked: &str, value: &str) -> Result<(String, String)> {
    let (name, most) = OWN_OPTIONS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(asked)).ok_or_else(|| {
        let hint = suggestion(asked, OWN_OPTIONS.map(|(name, _)| name));
        anyhow!("unknown option {asked:?}{hint}; a variant has Hash and Threads")
    })?;
    ensure!(
        value.parse().is_ok_and(|number| (1..=most).contains(&number)),
        "{name} cannot be {value:?}; it takes 1 to {most}"
    );
    Ok((name.into(), value.into()))
}

/// A path as given, or a bare name from this folder or the search path.
fn find_program(name: &str) -> Result<PathBuf> {
    let search_path = env::var_os("PATH").filter(|_| !name.contains(path::is_separator)).unwrap_or_default();
    let places =
        [PathBuf::from(name)].into_iter().chain(env::split_paths(&search_path).map(|folder| folder.join(name)));
    let mut candidates = places.flat_map(|place| [place.clone(), place.with_extension(env::consts::EXE_EXTENSION)]);
    Ok(path::absolute(candidates.find(|path| path.is_file()).with_context(|| format!("there is no program {name}"))?)?)
}

/// Splits at commas. Two in a row stand for one in the text.
fn split(text: &str) -> Vec<String> {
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

fn escape(text: &str) -> String {
    text.replace(',', ",,")
}
