//! What is known about one knob, and reading and writing it by name.

use super::spelling::nearest;
use super::{KNOBS, Knobs};

/// The values that a knob's type allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Switch,
    Number,
    /// A number, or "none" for no limit.
    Limit,
    Choice(&'static [&'static str]),
}

/// A knob's type. Every value also has a raw number, by which code handles all knobs alike.
pub trait Value: Copy {
    const DOMAIN: Domain;
    fn to_raw(self) -> i32;
    fn from_raw(raw: i32) -> Self;
}

impl Value for bool {
    const DOMAIN: Domain = Domain::Switch;

    fn to_raw(self) -> i32 {
        self.into()
    }

    fn from_raw(raw: i32) -> Self {
        raw != 0
    }
}

impl Value for i32 {
    const DOMAIN: Domain = Domain::Number;

    fn to_raw(self) -> i32 {
        self
    }

    fn from_raw(raw: i32) -> Self {
        raw
    }
}

const NO_LIMIT: i32 = -1;

impl Value for Option<i32> {
    const DOMAIN: Domain = Domain::Limit;

    fn to_raw(self) -> i32 {
        self.unwrap_or(NO_LIMIT)
    }

    fn from_raw(raw: i32) -> Self {
        (raw != NO_LIMIT).then_some(raw)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Says what the search does. It is off at its base value; `on` is the raw value that ablation tries.
    Technique { on: i32 },
    /// Says by how much.
    Margin,
}

/// The part of a knob's declaration that follows the arrow.
#[derive(Clone, Copy)]
pub struct Rules {
    pub role: Role,
    /// The lowest and highest number.
    pub range: (i32, i32),
    /// The knob matters only if one of these holds. Each is `KEY` (that knob is on) or `KEY=VALUE`.
    pub needs: &'static [&'static str],
    pub origin: &'static str,
}

pub const fn technique(origin: &'static str) -> Rules {
    Rules { role: Role::Technique { on: 1 }, range: (0, 1), needs: &[], origin }
}

pub const fn margin(low: i32, high: i32) -> Rules {
    Rules { role: Role::Margin, range: (low, high), needs: &[], origin: "" }
}

impl Rules {
    pub const fn needs(self, any_of: &'static [&'static str]) -> Self {
        Self { needs: any_of, ..self }
    }

    pub const fn up_to(self, high: i32) -> Self {
        Self { range: (0, high), ..self }
    }

    pub const fn on(self, raw: i32) -> Self {
        Self { role: Role::Technique { on: raw }, ..self }
    }
}

pub struct Knob {
    /// `section.key`
    pub name: &'static str,
    pub meaning: &'static str,
    pub domain: Domain,
    pub rules: Rules,
    pub get: fn(&Knobs) -> i32,
    /// Takes only what `parse` or `get` gave.
    pub set: fn(&mut Knobs, i32),
}

impl Knob {
    pub(super) const fn new(
        name: &'static str,
        meaning: &'static str,
        domain: Domain,
        rules: Rules,
        get: fn(&Knobs) -> i32,
        set: fn(&mut Knobs, i32),
    ) -> Self {
        Self { name, meaning: meaning.trim_ascii(), domain, rules, get, set }
    }

    /// The knob called `section.key`; the error suggests one that is spelled much like it.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        KNOBS.iter().find(|knob| knob.name == name).ok_or_else(|| match Self::meant_by(name) {
            Some(meant) => format!("unknown knob {name:?}; the nearest is {meant}"),
            None => format!("unknown knob {name:?}"),
        })
    }

    /// A slip in the name, the right key under the wrong section, or a key with no section.
    fn meant_by(name: &str) -> Option<&'static str> {
        if let Some(meant) = nearest(name, KNOBS.iter().map(|knob| knob.name)) {
            return Some(meant);
        }
        let key = match name.split_once('.') {
            Some((_, key)) => key,
            None => nearest(name, KNOBS.iter().map(Self::key))?,
        };
        KNOBS.iter().find(|knob| knob.key() == key).map(|knob| knob.name)
    }

    pub fn section(&self) -> &'static str {
        self.name.split_once('.').unwrap_or_default().0
    }

    pub fn key(&self) -> &'static str {
        self.name.split_once('.').unwrap_or_default().1
    }

    /// Reads a value, without quotes, to its raw number.
    pub fn parse(&self, text: &str) -> Result<i32, String> {
        let (low, high) = self.rules.range;
        let raw = match self.domain {
            Domain::Switch => text.parse::<bool>().ok().map(i32::from),
            Domain::Limit if text == "none" => Some(NO_LIMIT),
            Domain::Number | Domain::Limit => text.parse().ok().filter(|number| (low..=high).contains(number)),
            Domain::Choice(words) => words.iter().position(|&word| word == text).map(|index| index as i32),
        };
        raw.ok_or_else(|| format!("{} cannot be {text:?}; it takes {}", self.name, self.choices()))
    }

    /// As `parse`, for a command line, where a value may have kept its quotes.
    pub fn parse_typed(&self, text: &str) -> Result<i32, String> {
        self.parse(text.trim().trim_matches('"'))
    }

    /// The inverse of `parse`.
    pub fn text(&self, raw: i32) -> String {
        match self.domain {
            Domain::Switch => (raw != 0).to_string(),
            Domain::Limit if raw == NO_LIMIT => "none".into(),
            Domain::Number | Domain::Limit => raw.to_string(),
            Domain::Choice(words) => words[raw as usize].into(),
        }
    }

    /// This knob's value among `knobs`, without quotes.
    pub fn value(&self, knobs: &Knobs) -> String {
        self.text((self.get)(knobs))
    }

    /// This knob's value as TOML and JSON both write it.
    pub fn literal(&self, knobs: &Knobs) -> String {
        let text = self.value(knobs);
        if text == "none" || matches!(self.domain, Domain::Choice(_)) { format!("\"{text}\"") } else { text }
    }

    /// The accepted values, for people.
    pub fn choices(&self) -> String {
        let (low, high) = self.rules.range;
        match self.domain {
            Domain::Switch => "true or false".into(),
            Domain::Number => format!("{low} to {high}"),
            Domain::Limit => format!("{low} to {high}, or \"none\""),
            Domain::Choice(words) => words.iter().map(|word| format!("\"{word}\"")).collect::<Vec<_>>().join(", "),
        }
    }

    /// Whether this is a technique, away from its off value.
    pub fn is_on(&self, knobs: &Knobs) -> bool {
        self.rules.role != Role::Margin && (self.get)(knobs) != (self.get)(&Knobs::BASE)
    }

    /// Why this knob's value cannot matter among `knobs`, if it cannot.
    pub fn idle_reason(&self, knobs: &Knobs) -> Option<String> {
        let holds = |need: &&str| {
            let (name, wanted) = need.split_once('=').map_or((*need, None), |(name, value)| (name, Some(value)));
            Self::named(name).is_ok_and(|other| {
                wanted.map_or(other.is_on(knobs), |value| other.value(knobs) == value)
                    && other.idle_reason(knobs).is_none()
            })
        };
        let needs = self.rules.needs;
        (!needs.is_empty() && !needs.iter().any(holds))
            .then(|| format!("{} has no effect without {}", self.name, needs.join(" or ")))
    }
}

impl Knobs {
    /// The knobs whose values differ from `other`'s.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'static Knob> + 'a {
        KNOBS.iter().filter(|knob| (knob.get)(self) != (knob.get)(other))
    }
}
