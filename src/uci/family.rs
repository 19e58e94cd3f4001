//! The family in one binary: any variant, with any knob set by an option.
//!
//! Every setting runs on the twin. A stamped search is faster, so a match would favour the side that set no knob.

use super::source::{Declaration, EngineSource};
use crate::engine::Engine;
use crate::knobs::{Domain, KNOBS, Knob, Knobs, suggestion};
use crate::variants::{EngineSpec, Variant};

pub const VARIANT_OPTION: &str = "Variant";
/// Some clients take the word `default` for a keyword, wherever it stands.
const DEFAULT_ALIAS: &str = "strongest";
/// What leaves a knob as the variant has it. Clients send every option, so a knob's default must change nothing.
const INHERIT_WORD: &str = "inherit";
const INHERIT_NUMBER: &str = "-1";

/// Every variant and knob, behind UCI options.
pub struct Family {
    variant: Variant,
    settings: Vec<Setting>,
}

struct Setting {
    knob: &'static Knob,
    raw: i32,
}

// Inlined, so that only the family's binary holds every variant.
impl Default for Family {
    #[inline]
    fn default() -> Self {
        Self { variant: Variant::DEFAULT, settings: Vec::new() }
    }
}

impl Family {
    #[inline]
    fn set_variant(&mut self, value: &str) -> Result<(), String> {
        let name = if value == DEFAULT_ALIAS { "default" } else { value };
        let Some(variant) = Variant::ALL.iter().find(|variant| variant.name().eq_ignore_ascii_case(name)) else {
            return Err(format!(
                "unknown variant {value:?}{}",
                suggestion(value, Variant::ALL.iter().map(Variant::name))
            ));
        };
        EngineSpec::of(variant).evaluator()?;
        self.variant = *variant;
        Ok(())
    }

    #[inline]
    fn set_knob(&mut self, knob: &'static Knob, value: &str) -> Result<(), String> {
        // A spin that starts at -1 also offers the numbers below the knob's range.
        let least = knob.rules.range.0;
        let raw = match value {
            INHERIT_WORD | INHERIT_NUMBER => None,
            _ if value.parse().is_ok_and(|number| (0..least).contains(&number)) => Some(least),
            _ => Some(knob.parse(value)?),
        };
        self.settings.retain(|setting| setting.knob.name != knob.name);
        self.settings.extend(raw.map(|raw| Setting { knob, raw }));
        Ok(())
    }
}

impl EngineSource for Family {
    fn variant(&self) -> Variant {
        self.variant
    }

    fn knobs(&self) -> Knobs {
        let mut knobs = *self.variant.knobs;
        for setting in &self.settings {
            (setting.knob.set)(&mut knobs, setting.raw);
        }
        knobs
    }

    #[inline]
    fn engine(&self) -> Engine {
        let spec = EngineSpec { knobs: self.knobs(), ..EngineSpec::of(&self.variant) };
        spec.twin().expect("the build script has checked the network")
    }

    #[inline]
    fn options(&self) -> Vec<Declaration> {
        let other_variants = Variant::ALL[1..].iter().map(Variant::name);
        let mut options = vec![Declaration { name: VARIANT_OPTION.into(), kind: combo(DEFAULT_ALIAS, other_variants) }];
        options.extend(KNOBS.iter().map(|knob| Declaration { name: option_name(knob), kind: option_kind(knob) }));
        options
    }

    #[inline]
    fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let value = value.to_ascii_lowercase();
        match KNOBS.iter().find(|knob| option_name(knob) == name) {
            Some(knob) => self.set_knob(knob, &value),
            None => self.set_variant(&value),
        }
    }
}

/// What the `Variant` option calls a variant.
pub fn variant_value(name: &str) -> &str {
    if name == "default" { DEFAULT_ALIAS } else { name }
}

/// What sets a knob's option to its value among `knobs`. A spin takes only numbers, so no limit is the highest.
pub fn option_value(knob: &Knob, knobs: &Knobs) -> String {
    match knob.value(knobs) {
        value if knob.domain == Domain::Limit && value == "none" => knob.rules.range.1.to_string(),
        value => value,
    }
}

/// Such as `QuiescenceCheckPlies`, or `QuiescenceDepth` for `quiescence.depth_limit`.
pub fn option_name(knob: &Knob) -> String {
    let name = if knob.name == "quiescence.depth_limit" { "quiescence.depth" } else { knob.name };
    name.split(['.', '_']).map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn option_kind(knob: &Knob) -> String {
    match knob.domain {
        Domain::Switch => combo(INHERIT_WORD, ["true", "false"]),
        Domain::Choice(words) => combo(INHERIT_WORD, words.iter().copied()),
        Domain::Number | Domain::Limit => {
            format!("spin default {INHERIT_NUMBER} min {INHERIT_NUMBER} max {}", knob.rules.range.1)
        }
    }
}

fn combo<'a>(default: &str, others: impl IntoIterator<Item = &'a str>) -> String {
    let others: String = others.into_iter().map(|other| format!(" var {other}")).collect();
    format!("combo default {default} var {default}{others}")
}
