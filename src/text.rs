//! Text files as people save them. The build script includes this module too.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const MOST_SETTINGS_MEBIBYTES: u64 = 1;

/// What editors and old systems leave in a file, and what it stands for.
const MARKS: [(&str, &str); 5] = [
    // Half of each letter, in UTF-16 that has lost its byte order mark.
    ("\0", ""),
    ("\r\n", "\n"),
    ("\r", "\n"),
    // Files that were joined have a byte order mark in the middle.
    ("\u{feff}", ""),
    // DOS ended files with Ctrl-Z.
    ("\u{1a}", ""),
];

/// A file that people write by hand, and which is therefore small.
pub fn read_settings(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    let most_bytes = MOST_SETTINGS_MEBIBYTES << 20;
    if File::open(path)?.take(most_bytes + 1).read_to_end(&mut bytes)? as u64 > most_bytes {
        return Err(io::Error::other(format!("it may have at most {most_bytes} bytes")));
    }
    Ok(decode(bytes))
}

/// Reads UTF-8, or what a byte order mark announces, and leaves plain line feeds and no marks.
///
/// All that our formats give meaning to is ASCII. So a file in a code page such as Latin-1 opens too, with
/// U+FFFD for each accented letter in its comments and names.
pub fn decode(bytes: Vec<u8>) -> String {
    let mut text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
    drop(bytes);
    for (mark, plain) in MARKS {
        if text.contains(mark) {
            text = text.replace(mark, plain);
        }
    }
    text
}

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    let plain = "a = 1\n# b\n";
    let windows = plain.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let saved: [Vec<u8>; 7] = [
        plain.replace('\n', "\r").into(),
        format!("{marked}\u{feff}\u{1a}").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ];
    for bytes in saved {
        assert_eq!(decode(bytes), plain);
    }
    assert_eq!(decode(b"[White \"R\xe9ti\xe9\"]\n".into()), "[White \"R\u{fffd}ti\u{fffd}\"]\n");
}
