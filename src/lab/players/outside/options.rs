//! The options that an engine declares, and the commands that set them.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};

use crate::knobs::nearest;

/// How the UCI text writes a string with nothing in it.
const EMPTY: &str = "<empty>";

/// What an engine answers to `uci`.
#[derive(Clone, Debug, Default)]
pub struct Declarations {
    pub engine_name: String,
    pub author: String,
    options: Vec<Declared>,
}

#[derive(Clone, Debug)]
struct Declared {
    name: String,
    kind: Kind,
    default: Option<String>,
}

#[derive(Clone, Debug)]
enum Kind {
    Check,
    Spin {
        min: i64,
        max: i64,
    },
    /// A spin that the engine declares with a fraction, as some do for tuning.
    Decimal {
        min: f64,
        max: f64,
    },
    Combo(Vec<String>),
    Button,
    Text,
}

impl Declarations {
    pub fn read(lines: &[String]) -> Self {
        let mut declarations = Self::default();
        for line in lines {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["id", "name", ref name @ ..] => declarations.engine_name = name.join(" "),
                ["id", "author", ref name @ ..] => declarations.author = name.join(" "),
                ["option", "name", ref rest @ ..] => declarations.options.extend(Declared::read(rest)),
                _ => {}
            }
        }
        declarations
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_ok()
    }

    /// The names of the options that are true or false.
    pub fn checks(&self) -> impl Iterator<Item = &str> {
        self.options.iter().filter(|option| matches!(option.kind, Kind::Check)).map(|option| option.name.as_str())
    }

    /// The names of the options that are whole numbers, with their ranges.
    pub fn spins(&self) -> impl Iterator<Item = (&str, RangeInclusive<i64>)> {
        self.options.iter().filter_map(|option| match option.kind {
            Kind::Spin { min, max } => Some((option.name.as_str(), min..=max)),
            _ => None,
        })
    }

    pub fn default_of(&self, name: &str) -> Option<&str> {
        self.find(name).ok()?.default.as_deref()
    }

    /// The `setoption` command, in the engine's own spelling. `None` for a button that is not to be pressed.
    pub fn command(&self, name: &str, value: &str) -> Result<Option<String>> {
        let option = self.find(name)?;
        option.command(value).with_context(|| format!("{} cannot be {value:?}", option.name))
    }

    fn find(&self, asked: &str) -> Result<&Declared> {
        let tidy = asked.split_whitespace().collect::<Vec<_>>().join(" ");
        let names = self.options.iter().map(|option| option.name.as_str());
        let exact = self.options.iter().find(|option| option.name == tidy);
        match exact.or_else(|| self.options.iter().find(|option| option.name.eq_ignore_ascii_case(&tidy))) {
            Some(option) => Ok(option),
            None => match nearest(asked, names) {
                Some(suggestion) => bail!("it has no option {asked:?}; the nearest is {suggestion}"),
                None => bail!("it has no option {asked:?}"),
            },
        }
    }
}

impl Declared {
    /// `words` follow `option name`.
    fn read(words: &[&str]) -> Option<Self> {
        let is_type = |pair: &[&str]| matches!(pair, ["type", "check" | "spin" | "combo" | "button" | "string"]);
        let (name, rest) = words.split_at(words.windows(2).position(is_type)?);
        let after = |key| rest.windows(2).find(|pair| pair[0] == key).map(|pair| pair[1]);
        let number = |key| after(key).and_then(|text| text.parse().ok());
        let mut sections = rest.split(|&word| word == "var" && rest[1] == "combo");
        let head = sections.next()?;
        let default = head.iter().position(|&word| word == "default").map(|at| head[at + 1..].join(" "));
        let (kind, default) = match rest[1] {
            "check" => (Kind::Check, default),
            "spin" if rest.iter().any(|word| word.contains('.')) => {
                let bound = |key, absent| after(key).and_then(|text| text.parse().ok()).unwrap_or(absent);
                (
                    Kind::Decimal { min: bound("min", f64::MIN), max: bound("max", f64::MAX) },
                    after("default").map(String::from),
                )
            }
            "spin" => {
                let kind =
                    Kind::Spin { min: number("min").unwrap_or(i64::MIN), max: number("max").unwrap_or(i64::MAX) };
                (kind, after("default").map(String::from))
            }
            "combo" => (Kind::Combo(sections.map(|choice| choice.join(" ")).collect()), default),
            "button" => (Kind::Button, Some("false".into())),
            _ => (Kind::Text, default),
        };
        Some(Self { name: name.join(" "), kind, default })
    }

    fn command(&self, value: &str) -> Result<Option<String>> {
        ensure!(!value.contains(char::is_control), "it has a control character");
        let value = value.trim();
        let truth = || value.to_ascii_lowercase().parse::<bool>().ok();
        let value = match &self.kind {
            Kind::Button => {
                let is_pressed = value.is_empty() || truth().context("it is a button, which true presses")?;
                return Ok(is_pressed.then(|| format!("setoption name {}", self.name)));
            }
            Kind::Check => truth().context("it takes true or false")?.to_string(),
            Kind::Spin { min, max } => {
                let number = value.parse::<i64>().ok().filter(|number| (min..=max).contains(&number));
                number.with_context(|| format!("it takes {min} to {max}"))?.to_string()
            }
            Kind::Decimal { min, max } => {
                ensure!(value.parse().is_ok_and(|number| (*min..=*max).contains(&number)), "it takes {min} to {max}");
                value.into()
            }
            Kind::Combo(choices) => {
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
                choice.with_context(|| format!("it takes {}", choices.join(", ")))?.clone()
            }
            Kind::Text if value.is_empty() => EMPTY.into(),
            Kind::Text => value.into(),
        };
        Ok(Some(format!("setoption name {} value {value}", self.name)))
    }
}

#[test]
fn each_type_of_option_is_sent_as_the_engine_spells_it() {
    let lines = [
        "option name Move Overhead type spin default 10 min 0 max 99",
        "option\tname  Ponder type check default false",
        "option name Play Style type combo default Very Solid var Very Solid var Risky",
        "option name Clear Hash type button",
        "option name Base type spin default 0.75 min 0 max 1.5",
        "option name Book type string default my book.bin",
    ];
    let declared = Declarations::read(&lines.map(String::from));
    for (name, value, sent) in [
        ("move overhead", "+07", "Move Overhead value 7"),
        ("base", "1.25", "Base value 1.25"),
        ("PONDER", "True", "Ponder value true"),
        ("play style", "very solid", "Play Style value Very Solid"),
        ("clear hash", "true", "Clear Hash"),
        ("clear hash", "", "Clear Hash"),
        ("book", "", "Book value <empty>"),
    ] {
        assert_eq!(declared.command(name, value).unwrap(), Some(format!("setoption name {sent}")));
    }
    assert_eq!(declared.command("Clear Hash", "false").unwrap(), None);
    assert_eq!(["Play Style", "Book"].map(|name| declared.default_of(name)), [Some("Very Solid"), Some("my book.bin")]);
    for (name, value) in
        [("Move Overhead", "100"), ("Base", "1.6"), ("Ponder", "1"), ("Play Style", "x"), ("Book", "a\nquit")]
    {
        assert!(declared.command(name, value).is_err(), "{name}");
    }
}
