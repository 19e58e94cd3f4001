//! The shape of that command line: `-flag`, then its values or `key=value` pairs.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use super::settings::Choice;

/// A flag and the words after it. Reading a key takes it out, so that what is left can be refused by name.
#[derive(Clone)]
pub struct Flag {
    pub name: String,
    pub words: Vec<String>,
}

pub fn split(words: &[String]) -> Result<Vec<Flag>> {
    let mut flags = Vec::<Flag>::new();
    for word in words {
        let is_flag = word.starts_with('-') && !word[1..].starts_with(|c: char| c.is_ascii_digit());
        match flags.last_mut() {
            Some(flag) if !is_flag => flag.words.push(word.clone()),
            None if !is_flag => bail!("{word:?} follows no flag"),
            _ => flags.push(Flag { name: word.clone(), words: Vec::new() }),
        }
    }
    Ok(flags)
}

impl Flag {
    /// The last value given for the key.
    pub fn text(&mut self, key: &str) -> Option<String> {
        self.texts(key).pop()
    }

    pub fn texts(&mut self, key: &str) -> Vec<String> {
        let prefix = format!("{key}=");
        let taken = self.words.extract_if(.., |word| word.starts_with(&prefix));
        taken.map(|word| word[prefix.len()..].into()).collect()
    }

    pub fn value<T: FromStr>(&mut self, key: &str) -> Result<Option<T>> {
        let name = self.name.clone();
        self.text(key)
            .map(|text| text.parse().ok().with_context(|| format!("{name} {key} cannot be {text:?}")))
            .transpose()
    }

    /// The next word, for a flag that takes a plain value.
    pub fn plain<T: FromStr>(&mut self) -> Result<T> {
        ensure!(!self.words.is_empty(), "{} needs a value", self.name);
        let text = self.words.remove(0);
        text.parse().ok().with_context(|| format!("{} cannot be {text:?}", self.name))
    }

    /// Changes the setting if the key is given.
    pub fn set<T: FromStr>(&mut self, key: &str, setting: &mut T) -> Result<()> {
        if let Some(value) = self.value(key)? {
            *setting = value;
        }
        Ok(())
    }

    /// Whether this word stands by itself among them.
    pub fn has(&mut self, bare: &str) -> bool {
        self.words.extract_if(.., |word| word == bare).count() > 0
    }

    /// A value that may be left out.
    pub fn optional<T: FromStr>(&mut self) -> Result<Option<T>> {
        self.words.first().is_some_and(|word| !word.contains('=')).then(|| self.plain()).transpose()
    }

    /// Takes a key that the lab has only some values of.
    pub fn only(&mut self, key: &str, accepted: &[&str]) -> Result<Option<String>> {
        let value = self.text(key);
        if let Some(value) = value.as_ref().filter(|value| !accepted.contains(&value.as_str())) {
            bail!("the lab lacks {} {key}={value}; it takes {}", self.name, accepted.join(" or "));
        }
        Ok(value)
    }

    /// Changes the setting if the key is given.
    pub fn choose<T: Choice>(&mut self, key: &str, setting: &mut T) -> Result<()> {
        if let Some(choice) = self.only(key, T::WORDS)?.and_then(|word| T::named(&word)) {
            *setting = choice;
        }
        Ok(())
    }

    pub fn plain_choice<T: Choice>(&mut self) -> Result<T> {
        let word: String = self.plain()?;
        T::named(&word)
            .with_context(|| format!("the lab lacks {} {word}; it takes {}", self.name, T::WORDS.join(" or ")))
    }

    pub fn refuse_rest(&self) -> Result<()> {
        match self.words.first() {
            Some(word) => bail!("the lab lacks {} {word}", self.name),
            None => Ok(()),
        }
    }
}

/// Splits at spaces outside quotes. A backslash always stays, since Windows has it in paths.
pub fn split_arguments(text: &str) -> Result<Vec<String>> {
    let mut arguments = Vec::new();
    let mut argument: Option<String> = None;
    let mut open_quote = None;
    for character in text.chars() {
        match (open_quote, character) {
            (Some(quote), _) if character == quote => open_quote = None,
            (None, '"' | '\'') => {
                open_quote = Some(character);
                argument.get_or_insert_default();
            }
            (None, ' ' | '\t') => arguments.extend(argument.take()),
            _ => argument.get_or_insert_default().push(character),
        }
    }
    ensure!(open_quote.is_none(), "{text:?} has a quote that is not closed");
    arguments.extend(argument);
    Ok(arguments)
}

#[test]
fn arguments_keep_their_backslashes() {
    let arguments = split_arguments(r#"--net C:\nets\a.nn  "C:\My Books\" --name='a "b"' """#).unwrap();
    assert_eq!(arguments, ["--net", r"C:\nets\a.nn", r"C:\My Books\", r#"--name=a "b""#, ""]);
    assert!(split_arguments("\"open").is_err());
}
