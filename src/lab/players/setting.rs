//! One change to a player: a knob, a UCI option, or a compile-time switch.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::outside::Program;
use super::revision::Switch;
use super::{Kind, Player, escape};
use crate::engine::MAX_THREADS;
use crate::knobs::{Knob, retired, suggestion};

const OPTION: &str = "option.";
/// With their highest values.
const OWN_OPTIONS: [(&str, usize); 2] = [("Hash", 1 << 20), ("Threads", MAX_THREADS)];

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Setting {
    /// A knob's name, `option.NAME`, or a switch such as `define.NAME`.
    pub key: String,
    pub value: String,
}

impl Setting {
    /// Reads `KEY=VALUE`.
    pub fn parse(text: &str) -> Result<Self> {
        let (key, value) = text.split_once('=').with_context(|| format!("{text:?} is not KEY=VALUE"))?;
        Self::new(key, value)
    }

    /// A knob's value is checked, and written in the usual way.
    pub fn new(key: &str, value: &str) -> Result<Self> {
        let as_typed = Self { key: key.into(), value: value.into() };
        if as_typed.is_switch() {
            Switch::of(&as_typed)?;
        }
        if as_typed.is_switch() || key.starts_with(OPTION) {
            return Ok(as_typed);
        }
        let knob = Knob::named(key).map_err(Error::msg)?;
        Ok(Self::of_knob(knob, knob.parse_typed(value).map_err(Error::msg)?))
    }

    pub fn of_knob(knob: &Knob, raw: i32) -> Self {
        Self { key: knob.name.into(), value: knob.text(raw) }
    }

    pub fn of_option(name: &str, value: &str) -> Self {
        Self { key: format!("{OPTION}{name}"), value: value.into() }
    }

    /// `None` for an option or a switch.
    pub fn knob(&self) -> Option<&'static Knob> {
        self.option().is_none().then(|| Knob::named(&self.key).ok())?
    }

    pub fn option(&self) -> Option<&str> {
        self.key.strip_prefix(OPTION)
    }

    /// Whether it takes a build of its own.
    pub fn is_switch(&self) -> bool {
        Switch::is_key(&self.key)
    }

    /// Case tells switches apart, and not options.
    pub fn has_key_of(&self, other: &Self) -> bool {
        self.key == other.key || (!self.is_switch() && self.key.eq_ignore_ascii_case(&other.key))
    }

    /// Several settings, as a player's name has them.
    pub fn list(settings: &[Self]) -> String {
        settings.iter().map(Self::to_string).collect::<Vec<_>>().join(",")
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key, self.value)
    }
}

impl Player {
    /// This player with the settings, and named for them.
    pub fn with(&self, settings: &[Setting]) -> Result<Self> {
        let mut player = Self { name: Setting::list(settings), idle: Vec::new(), ..self.clone() };
        for setting in settings {
            player.apply(setting)?;
        }
        Ok(player)
    }

    pub(super) fn apply(&mut self, setting: &Setting) -> Result<()> {
        match setting.option() {
            Some(name) if self.is_outside() => self.set_option(name, &setting.value),
            Some(name) => self.set_option(own_option(name, &setting.value)?, &setting.value),
            None if setting.is_switch() => self.set_switch(setting)?,
            None if self.is_outside() => {
                bail!("an outside engine has no knobs; its options are set as option.{}", setting)
            }
            // Only a stored setting can name one, since `Setting::new` refuses it.
            None if retired(&setting.key).is_some() => return Ok(()),
            None => {
                let knob = Knob::named(&setting.key).map_err(Error::msg)?;
                let mut engine_spec = self.engine_spec()?;
                (knob.set)(&mut engine_spec.knobs, knob.parse(&setting.value).map_err(Error::msg)?);
                self.kind = Kind::Twin(Box::new(engine_spec));
            }
        }
        self.spec += &format!(",{}", escape(&setting.to_string()));
        Ok(())
    }

    fn set_switch(&mut self, switch: &Setting) -> Result<()> {
        let (Some(revision), Kind::Outside(program)) = (&mut self.revision, &mut self.kind) else {
            bail!("{switch} is set when an engine is built, so it needs a player such as rev=. or rev=HEAD")
        };
        revision.set(switch);
        program.command = revision.binary().cloned().unwrap_or_default();
        Ok(())
    }

    fn set_option(&mut self, name: &str, value: &str) {
        self.options.retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(name));
        self.options.push((name.into(), value.into()));
    }

    /// The settings that make this player from `base`, if settings can.
    pub fn settings_from(&self, base: &Self) -> Option<Vec<Setting>> {
        let mut settings = Vec::new();
        match (&self.kind, &base.kind) {
            (Kind::Outside(_), Kind::Outside(_)) => settings = self.switches_from(base)?,
            _ => {
                let (ours, mut theirs) = (self.engine_spec().ok()?, base.engine_spec().ok()?);
                let changed = ours.knobs.differences(&theirs.knobs);
                settings.extend(changed.map(|knob| Setting::of_knob(knob, (knob.get)(&ours.knobs))));
                theirs.knobs = ours.knobs;
                (ours == theirs).then_some(())?;
            }
        }
        let changed = self.options.iter().filter(|(name, value)| base.option(name) != Some(value));
        settings.extend(changed.map(|(name, value)| Setting::of_option(name, value)));
        let keeps_options = base.options.iter().all(|(name, _)| self.option(name).is_some());
        (keeps_options && self.limit == base.limit).then_some(settings)
    }

    /// Those that make this player's program from that of `base`, if switches can.
    fn switches_from(&self, base: &Self) -> Option<Vec<Setting>> {
        let (Some(ours), Some(theirs)) = (&self.revision, &base.revision) else {
            return (self.program() == base.program()).then(Vec::new);
        };
        let but_for_binary = |player: &Self| Some(Program { command: PathBuf::new(), ..player.program()?.clone() });
        let keeps = |old: &Setting| ours.switches.iter().any(|new| new.has_key_of(old));
        let is_kin = ours.has_sources_of(theirs) && but_for_binary(self) == but_for_binary(base);
        let changed = ours.switches.iter().filter(|switch| !theirs.switches.contains(switch));
        (is_kin && theirs.switches.iter().all(keeps)).then(|| changed.cloned().collect())
    }
}

/// The option's own spelling, if the value suits it.
fn own_option(asked: &str, value: &str) -> Result<&'static str> {
    let (name, most) = OWN_OPTIONS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(asked)).ok_or_else(|| {
        let hint = suggestion(asked, OWN_OPTIONS.map(|(name, _)| name));
        anyhow!("unknown option {asked:?}{hint}; a variant has Hash and Threads")
    })?;
    let is_in_range = value.parse().is_ok_and(|number| (1..=most).contains(&number));
    ensure!(is_in_range, "{name} cannot be {value:?}; it takes 1 to {most}");
    Ok(name)
}
