//! The words that this process was started with, and picking flags out of such words.

use std::ffi::OsString;
use std::sync::OnceLock;

static WORDS: OnceLock<Vec<String>> = OnceLock::new();

/// `words` begin with the program's name, and include what a `--config` file has added.
pub fn remember(words: &[OsString]) {
    let words: Vec<String> = words.iter().skip(1).map(|word| word.to_string_lossy().into()).collect();
    WORDS.get_or_init(|| split_off(&words, |flag| flag == "--config").others);
}

/// They mean the same whatever becomes of that file.
pub fn words() -> Vec<String> {
    WORDS.get().cloned().unwrap_or_default()
}

#[derive(Default)]
pub struct Split {
    /// The chosen flags, with their values.
    pub chosen: Vec<String>,
    pub others: Vec<String>,
}

/// `is_chosen` must hold only for flags that take a value.
pub fn split_off(words: &[String], is_chosen: impl Fn(&str) -> bool) -> Split {
    let mut split = Split::default();
    let mut words = words.iter().cloned();
    while let Some(word) = words.next() {
        match word.split_once('=') {
            Some((flag, _)) if is_chosen(flag) => split.chosen.push(word),
            None if is_chosen(&word) => split.chosen.extend([word].into_iter().chain(words.next())),
            _ => split.others.push(word),
        }
    }
    split
}
