//! Reading and writing a knob by name. What a `Config` needs of this runs at compile time too.

use super::const_text::{index_of, is_same_text, split_setting};
use super::declaration::{Domain, NO_LIMIT, Role};
use super::definitions::{KNOBS, Knob, Knobs};
use super::retired::retired;
use super::spelling::nearest;

/// How a value shows that no file can name: an evaluator of another crate.
const UNSPELLED: &str = "own";

impl Knob {
    pub const fn find(name: &str) -> Option<&'static Self> {
        let mut rest = KNOBS;
        while let [knob, later @ ..] = rest {
            if is_same_text(knob.name, name) {
                return Some(knob);
            }
            rest = later;
        }
        None
    }

    /// The knob called `section.key`; the error suggests one that is spelled much like it.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        if let Some(retired) = retired(name) {
            return Err(format!("{name} is no longer a knob: {}", retired.reason));
        }
        Self::find(name).ok_or_else(|| match Self::meant_by(name) {
            Some(meant) => format!("unknown knob {name:?}; the nearest is {meant}"),
            None => format!("unknown knob {name:?}"),
        })
    }

    /// The knobs with these names, or in these sections; all, if there are no names.
    pub fn chosen(names: &[String]) -> Result<Vec<&'static Self>, String> {
        for name in names.iter().filter(|&name| KNOBS.iter().all(|knob| knob.section() != name)) {
            Self::named(name)?;
        }
        let is_named = |knob: &Self| names.iter().any(|name| name == knob.name || name == knob.section());
        Ok(KNOBS.iter().filter(|knob| names.is_empty() || is_named(knob)).collect())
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
        self.raw_of(text).ok_or_else(|| format!("{} cannot be {text:?}; it takes {}", self.name, self.choices()))
    }

    pub const fn raw_of(&self, text: &str) -> Option<i32> {
        let (low, high) = self.rules.range;
        match self.domain {
            Domain::Switch => index_of(text, &["false", "true"]),
            Domain::Choice(words) => index_of(text, words),
            Domain::Limit if is_same_text(text, "none") => Some(NO_LIMIT),
            Domain::Number | Domain::Limit => match i32::from_str_radix(text, 10) {
                Ok(number) if low <= number && number <= high => Some(number),
                _ => None,
            },
        }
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
            Domain::Choice(words) => words.get(raw as usize).copied().unwrap_or(UNSPELLED).into(),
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
    pub const fn is_on(&self, knobs: &Knobs) -> bool {
        !matches!(self.rules.role, Role::Margin) && knobs.raw(self) != Knobs::BASE.raw(self)
    }

    /// Whether this knob's value can matter among `knobs`.
    pub const fn can_act(&self, knobs: &Knobs) -> bool {
        let mut rest = self.rules.needs;
        while let [need, later @ ..] = rest {
            if holds(need, knobs) {
                return true;
            }
            rest = later;
        }
        self.rules.needs.is_empty()
    }

    /// Why this knob's value cannot matter among `knobs`, if it cannot.
    pub fn idle_reason(&self, knobs: &Knobs) -> Option<String> {
        let reason = || format!("{} has no effect without {}", self.name, self.rules.needs.join(" or "));
        (!self.can_act(knobs)).then(reason)
    }

    /// The same in games, which may lack the clock that time management needs.
    pub fn idle_reason_in_games(&self, knobs: &Knobs, has_clock: bool) -> Option<String> {
        let lacks_clock = self.section() == "time" && !has_clock;
        self.idle_reason(knobs).or(lacks_clock.then(|| format!("{} has no effect without --tc", self.name)))
    }
}

/// `need` is `KEY` for a knob that is on, or `KEY=VALUE`.
const fn holds(need: &str, knobs: &Knobs) -> bool {
    let (name, value) = split_setting(need);
    let knob = Knob::find(name).expect("a test checks every need");
    let is_set = match value {
        Some(value) => matches!(knob.raw_of(value), Some(raw) if raw == knobs.raw(knob)),
        None => knob.is_on(knobs),
    };
    is_set && knob.can_act(knobs)
}

impl Knobs {
    /// The knobs whose values differ from `other`'s.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'static Knob> + 'a {
        KNOBS.iter().filter(|knob| (knob.get)(self) != (knob.get)(other))
    }
}
