//! What `str` does at run time, but cannot yet do in a constant.

pub const fn is_same_text(a: &str, b: &str) -> bool {
    if a.len() != b.len() {
        return false;
    }
    let mut index = 0;
    while index < a.len() && a.as_bytes()[index] == b.as_bytes()[index] {
        index += 1;
    }
    index == a.len()
}

pub const fn index_of(word: &str, words: &[&str]) -> Option<i32> {
    let mut index = 0;
    while index < words.len() {
        if is_same_text(word, words[index]) {
            return Some(index as i32);
        }
        index += 1;
    }
    None
}

/// `KEY=VALUE` or `KEY`, as the key and any value.
pub const fn split_setting(setting: &str) -> (&str, Option<&str>) {
    let mut index = 0;
    while index < setting.len() {
        if setting.as_bytes()[index] == b'=' {
            return (setting.split_at(index).0, Some(setting.split_at(index + 1).1));
        }
        index += 1;
    }
    (setting, None)
}
