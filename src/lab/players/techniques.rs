//! What can be switched on or off in a player: a variant's knobs, or an outside engine's check options.

use std::time::Duration;

use anyhow::{Context, Error, Result, ensure};

use super::limit::Limit;
use super::outside::{Declarations, Outside};
use super::revision::UNDEFINED;
use super::{Player, Setting};
use crate::knobs::{Knob, Knobs, Role};
use crate::search::Control;

/// Check options that are about the protocol or the opening, and not about how an engine searches.
const NO_TECHNIQUES: [&str; 2] = ["Ponder", "OwnBook"];

pub struct Technique {
    pub label: String,
    pub is_on: bool,
    /// The setting that switches it, or why that could not matter.
    pub switch: Result<Setting, String>,
}

impl Player {
    /// Those that `only` names, or all if it names none.
    pub fn techniques(&self, only: &[String], limit: Limit) -> Result<Vec<Technique>> {
        if self.is_outside() {
            return self.check_options(only);
        }
        let knobs = self.knobs()?;
        let technique = |knob: &Knob| {
            let is_on = knob.is_on(&knobs);
            let Role::Technique { on } = knob.rules.role else {
                let reason =
                    knob.idle_reason(&knobs).unwrap_or("a margin, not a technique; `sweep` measures it".into());
                let is_named = only.iter().any(|name| name == knob.name);
                return is_named.then(|| Technique { label: knob.name.into(), is_on, switch: Err(reason) });
            };
            let [with, other] = if is_on { [&knobs, &Knobs::BASE].map(knob.get) } else { [on, on] };
            let switch =
                knob.idle_reason_in_games(&knobs, limit.clock.is_some()).map_or(Ok(Setting::of_knob(knob, other)), Err);
            Some(Technique { label: Setting::of_knob(knob, with).to_string(), is_on, switch })
        };
        Ok(Knob::chosen(only).map_err(Error::msg)?.into_iter().filter_map(technique).collect())
    }

    /// A setting to `false`, 0 or `undefined` takes a technique away, and any other brings one in.
    pub fn technique_of(&self, setting: Setting, limit: Limit) -> Technique {
        let is_on = ["0", "false", UNDEFINED].iter().any(|off| setting.value.eq_ignore_ascii_case(off));
        let label = if is_on { setting.key.clone() } else { setting.to_string() };
        let switch = self.idle_reason(&setting, limit).map_or(Ok(setting), Err);
        Technique { label, is_on, switch }
    }

    /// Why the setting cannot matter in this player's games, if that is known.
    pub fn idle_reason(&self, setting: &Setting, limit: Limit) -> Option<String> {
        setting.knob()?.idle_reason_in_games(&self.knobs().ok()?, limit.clock.is_some())
    }

    /// It starts an outside engine to ask.
    pub fn declared_options(&self, patience: Option<Duration>) -> Result<Declarations> {
        let built = self.clone().built()?;
        let program = built.program().context("a variant declares no options")?;
        let declared = Outside::new(program, &self.options, patience).introduce(&Control::default());
        declared.with_context(|| format!("player {:?}", self.name))
    }

    fn check_options(&self, only: &[String]) -> Result<Vec<Technique>> {
        let declared = self.declared_options(None)?;
        let mut names = Vec::new();
        for asked in only {
            let asked = asked.strip_prefix("option.").unwrap_or(asked);
            let name = declared.checks().find(|name| name.eq_ignore_ascii_case(asked));
            names.push(name.with_context(|| format!("{} has no option {asked:?} of the type check", self.name))?);
        }
        if only.is_empty() {
            names.extend(declared.checks().filter(|name| !name.starts_with("UCI_") && !NO_TECHNIQUES.contains(name)));
        }
        let advice = "list the settings that switch its techniques, such as option.NullMove=0";
        ensure!(!names.is_empty(), "{} declares no check option to switch; {advice}", self.name);
        let technique = |name: &str| {
            let value = self.option(name).or(declared.default_of(name));
            let is_on = value.is_some_and(|value| value.trim().eq_ignore_ascii_case("true"));
            let switch = Setting::of_option(name, &(!is_on).to_string());
            Technique { label: Setting::of_option(name, "true").to_string(), is_on, switch: Ok(switch) }
        };
        Ok(names.into_iter().map(technique).collect())
    }
}
