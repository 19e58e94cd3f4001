//! Finding the command in a line.

/// The first word of every command. `Dispatcher` and `Session` share them out.
const COMMANDS: [&str; 21] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "describe",
    "bench",
    "genfens",
    "d",
    "eval",
    "help",
    "--help",
    "-h",
    "--version",
    "-V",
];

/// UCI has unknown leading words skipped. A line without any command is left whole, for the error to quote.
pub fn skip_unknown_words(line: &str) -> &str {
    let line = line.trim_start_matches('\u{feff}').trim();
    let command = line.split_whitespace().find(|word| COMMANDS.contains(word));
    command.map_or(line, |command| &line[offset_in(line, command)..])
}

/// The text on both sides of a word. Spaces inside it are kept, since it may be a path.
pub fn split_at_word<'a>(text: &'a str, word: &str) -> Option<(&'a str, &'a str)> {
    let start = offset_in(text, text.split_whitespace().find(|&found| found == word)?);
    Some((text[..start].trim(), text[start + word.len()..].trim()))
}

/// `part` is a slice of `text`.
fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
