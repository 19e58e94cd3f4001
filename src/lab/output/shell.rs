//! Commands that can be pasted into a shell, in which users' text stays text.

/// A command for the lab, called as it was this time. An installed one may be missing, or lack a new knob.
pub fn lab_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let is_run_by_cargo = std::env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == env!("CARGO_PKG_NAME"));
    let lab = if is_run_by_cargo { "cargo lab" } else { "standpat-lab" };
    format!("{lab} {}", shell_line(words))
}

/// For this system's shell.
pub fn shell_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    if cfg!(windows) {
        words.into_iter().map(for_windows).collect::<Vec<_>>().join(" ")
    } else {
        shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default()
    }
}

/// Both PowerShell and cmd take double quotes. Where either would read more into them, the word is for PowerShell.
fn for_windows(word: &str) -> String {
    const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
    const READ_IN_DOUBLE_QUOTES: [char; 8] = ['"', '“', '”', '„', '$', '`', '%', '!'];
    let is_plain = |character: char| character.is_alphanumeric() || r"-_.:=+/\".contains(character);
    // PowerShell splits a word such as `-a.b` at its dot.
    let is_split = word.starts_with('-') && !word.starts_with("--") && word.contains(['.', ':']);
    if !word.is_empty() && word.chars().all(is_plain) && !is_split {
        word.into()
    } else if !word.contains(READ_IN_DOUBLE_QUOTES) {
        // Backslashes before the closing quote would escape it.
        let last_backslashes = &word[word.trim_end_matches('\\').len()..];
        format!("\"{word}{last_backslashes}\"")
    } else {
        let doubled =
            SINGLE_QUOTES.iter().fold(word.to_string(), |word, &quote| word.replace(quote, &format!("{quote}{quote}")));
        format!("'{doubled}'")
    }
}

#[test]
fn a_word_for_windows_is_quoted_for_both_its_shells_where_that_is_safe() {
    for (word, written) in [
        (r"runs\match-1", r"runs\match-1"),
        (r"C:\My Games\it's", r#""C:\My Games\it's""#),
        (r"a b\", r#""a b\\""#),
        ("default,option.Hash=1&x", r#""default,option.Hash=1&x""#),
        ("-0.5", r#""-0.5""#),
        ("", r#""""#),
        ("$(it's)", "'$(it''s)'"),
    ] {
        assert_eq!(for_windows(word), written);
    }
}
