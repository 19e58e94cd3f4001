//! Where a session's engine comes from: one variant, or the whole family.

use crate::engine::Engine;
use crate::knobs::{Domain, KNOBS, Knob, Knobs, suggestion};
use crate::variants::{EngineSpec, Variant};

pub trait Maker: Send + 'static {
    fn variant(&self) -> Variant;

    fn knobs(&self) -> Knobs {
        *self.variant().knobs
    }

    fn engine(&self) -> Engine {
        self.variant().engine()
    }

    /// Names, and what follows `type` in their declarations.
    fn options(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// Takes a name from `options`.
    fn set(&mut self, _name: &str, _value: &str) -> Result<(), String> {
        Ok(())
    }
}

impl Maker for Variant {
    fn variant(&self) -> Variant {
        *self
    }
}

/// Some clients take the word `default` for a keyword, wherever it stands.
const DEFAULT_ALIAS: &str = "strongest";
/// What leaves a knob as the variant has it. Clients send every option, so a knob's default must change nothing.
const INHERIT: [&str; 2] = ["inherit", "-1"];

/// Any variant, with any knobs changed. Changed knobs put it on the twin.
pub struct Family {
    variant: Variant,
    changes: Vec<(&'static Knob, i32)>,
}

// Inlined, so that only the family's binary holds every variant.
impl Default for Family {
    #[inline]
    fn default() -> Self {
        Self { variant: Variant::DEFAULT, changes: Vec::new() }
    }
}

impl Maker for Family {
    fn variant(&self) -> Variant {
        self.variant
    }

    fn knobs(&self) -> Knobs {
        let mut knobs = *self.variant.knobs;
        self.changes.iter().for_each(|&(knob, raw)| (knob.set)(&mut knobs, raw));
        knobs
    }

    #[inline]
    fn engine(&self) -> Engine {
        let twin = || EngineSpec { knobs: self.knobs(), ..EngineSpec::of(&self.variant) }.twin().ok();
        (self.knobs() != *self.variant.knobs).then(twin).flatten().unwrap_or_else(|| self.variant.engine())
    }

    #[inline]
    fn options(&self) -> Vec<(String, String)> {
        let others = Variant::ALL[1..].iter().map(Variant::name);
        let knobs = KNOBS.iter().map(|knob| (option_name(knob), declaration(knob)));
        [("Variant".into(), combo(DEFAULT_ALIAS, others))].into_iter().chain(knobs).collect()
    }

    #[inline]
    fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let value = value.to_ascii_lowercase();
        let Some(knob) = KNOBS.iter().find(|knob| option_name(knob) == name) else {
            let wanted = if value == DEFAULT_ALIAS { "default" } else { &value };
            self.variant =
                *Variant::ALL.iter().find(|variant| variant.name().eq_ignore_ascii_case(wanted)).ok_or_else(|| {
                    format!("unknown variant {value:?}{}", suggestion(&value, Variant::ALL.iter().map(Variant::name)))
                })?;
            return Ok(());
        };
        // A spin that starts at -1 also offers the numbers below the knob's range.
        let least = knob.rules.range.0;
        let value =
            if value.parse().is_ok_and(|number| (0..least).contains(&number)) { least.to_string() } else { value };
        let raw = (!INHERIT.contains(&value.as_str())).then(|| knob.parse(&value)).transpose()?;
        EngineSpec::of(&self.variant).evaluator()?;
        self.changes.retain(|(changed, _)| changed.name != knob.name);
        self.changes.extend(raw.map(|raw| (knob, raw)));
        Ok(())
    }
}

/// Such as `QuiescenceCheckPlies`, or `QuiescenceDepth` for `quiescence.depth_limit`.
fn option_name(knob: &Knob) -> String {
    let name = if knob.name == "quiescence.depth_limit" { "quiescence.depth" } else { knob.name };
    let words = name.split(['.', '_']);
    words.map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn declaration(knob: &Knob) -> String {
    match knob.domain {
        Domain::Switch => combo(INHERIT[0], ["true", "false"]),
        Domain::Choice(words) => combo(INHERIT[0], words.iter().copied()),
        Domain::Number | Domain::Limit => format!("spin default -1 min -1 max {}", knob.rules.range.1),
    }
}

fn combo<'a>(default: &str, others: impl IntoIterator<Item = &'a str>) -> String {
    others.into_iter().fold(format!("combo default {default} var {default}"), |text, other| text + " var " + other)
}
