//! The shape of that command line: `-flag`, then its values or `key=value` pairs.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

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
        let prefix = format!("{key}=");
        let taken = self.words.extract_if(.., |word| word.starts_with(&prefix));
        taken.last().map(|word| word[prefix.len()..].into())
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

    /// Takes a key that the lab has only some values of.
    pub fn only(&mut self, key: &str, accepted: &[&str]) -> Result<Option<String>> {
        let value = self.text(key);
        if let Some(value) = value.as_ref().filter(|value| !accepted.contains(&value.as_str())) {
            bail!("the lab lacks {} {key}={value}; it takes {}", self.name, accepted.join(" or "));
        }
        Ok(value)
    }

    pub fn refuse_rest(&self) -> Result<()> {
        match self.words.first() {
            Some(word) => bail!("the lab lacks {} {word}", self.name),
            None => Ok(()),
        }
    }
}
