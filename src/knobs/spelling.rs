//! Guessing what a mistyped word was meant to be.

use strsim::damerau_levenshtein;

/// No name is this long, and comparing a longer word would only take time.
const LONGEST_WORD: usize = 128;
/// A shorter start could begin too many words.
const SHORTEST_START: usize = 4;

/// The candidate that is spelled most like `word`, if any is close to it.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > LONGEST_WORD {
        return None;
    }
    let word = word.to_lowercase();
    let close = candidates.into_iter().filter(|candidate| is_close(&word, &candidate.to_lowercase()));
    close.min_by_key(|candidate| damerau_levenshtein(&word, &candidate.to_lowercase()))
}

/// The end of an error message: `; the nearest is WORD`, or nothing if no candidate is close.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates).map_or(String::new(), |meant| format!("; the nearest is {meant}"))
}

/// Dotted names are compared part by part, or a long section that is right would excuse any key.
fn is_close(word: &str, candidate: &str) -> bool {
    match (word.split_once('.'), candidate.split_once('.')) {
        (Some((section, key)), Some((other_section, other_key))) => {
            is_close(section, other_section) && is_close(key, other_key)
        }
        _ => is_slip_for(word, candidate) || is_start_of(word, candidate),
    }
}

/// A third of it, at least.
fn is_start_of(word: &str, candidate: &str) -> bool {
    word.len() >= SHORTEST_START && 3 * word.len() >= candidate.len() && candidate.starts_with(word)
}

/// At most one letter in three is wrong.
fn is_slip_for(word: &str, candidate: &str) -> bool {
    3 * damerau_levenshtein(word, candidate) <= word.len().max(candidate.len())
}

#[test]
fn only_a_close_word_is_suggested() {
    let options = ["Hash", "Threads", "Move Overhead", "UCI_Chess960"];
    for (typed, meant) in [("hsah", "Hash"), ("Thread", "Threads"), ("MoveOverhead", "Move Overhead")] {
        assert_eq!(nearest(typed, options), Some(meant));
    }
    for typed in ["", "H", "Contempt", "Ponder", "UCI_Elo"] {
        assert_eq!(nearest(typed, options), None, "{typed}");
    }
}
