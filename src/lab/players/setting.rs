//! One change to a player: a knob, or a UCI option.

use std::fmt;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{Kind, Player, escape};
use crate::engine::MAX_THREADS;
use crate::knobs::{Knob, retired, suggestion};

const OPTION: &str = "option.";
/// With their highest values.
const OWN_OPTIONS: [(&str, usize); 2] = [("Hash", 1 << 20), ("Threads", MAX_THREADS)];

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Setting {
    /// A knob's name, or `option.NAME`.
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
        if key.starts_with(OPTION) {
            return Ok(Self { key: key.into(), value: value.into() });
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

    /// `None` for an option.
    pub fn knob(&self) -> Option<&'static Knob> {
        self.option().is_none().then(|| Knob::named(&self.key).ok())?
    }

    pub fn option(&self) -> Option<&str> {
        self.key.strip_prefix(OPTION)
    }

    pub fn has_key_of(&self, other: &Self) -> bool {
        self.key.eq_ignore_ascii_case(&other.key)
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

    fn set_option(&mut self, name: &str, value: &str) {
        self.options.retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(name));
        self.options.push((name.into(), value.into()));
    }

    /// The settings that make this player from `base`, if settings can.
    pub fn settings_from(&self, base: &Self) -> Option<Vec<Setting>> {
        let mut settings = Vec::new();
        match (&self.kind, &base.kind) {
            (Kind::Outside(ours), Kind::Outside(theirs)) if ours == theirs => {}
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
