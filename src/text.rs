//! Text files as people save them. The build script includes this module too.
//!
//! They are UTF-8, or what a byte order mark announces. All that our formats give meaning to is ASCII. So a file in a
//! code page such as Latin-1 opens too, with U+FFFD for each accented letter in its comments and names.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

const MOST_SETTINGS_BYTES: u64 = 1 << 20;
/// Padding, the byte order mark in the middle of files that were joined, and the Ctrl-Z with which DOS ended files.
const DEBRIS: [char; 3] = ['\0', '\u{feff}', '\u{1a}'];

/// Reads text a piece at a time, with plain line feeds and no debris.
pub struct Decoder<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// A line feed that comes next belongs to the line that has ended.
    is_after_return: bool,
}

impl<R: Read> Decoder<R> {
    pub fn new(input: R) -> Self {
        let input = DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(input);
        Self { input: BufReader::new(input), is_after_return: false }
    }

    /// Appends the next piece. Returns whether there was one.
    pub fn read_into(&mut self, text: &mut String) -> io::Result<bool> {
        // The decoder gives whole characters.
        let piece = str::from_utf8(self.input.fill_buf()?).map_err(io::Error::other)?;
        let length = piece.len();
        let mut clean = piece.to_string();
        for debris in DEBRIS.into_iter().filter(|&debris| piece.contains(debris)) {
            clean = clean.replace(debris, "");
        }
        let fresh = clean.strip_prefix('\n').filter(|_| self.is_after_return).unwrap_or(&clean);
        for (index, stretch) in fresh.split('\r').enumerate() {
            if index > 0 && !stretch.starts_with('\n') {
                text.push('\n');
            }
            text.push_str(stretch);
        }
        if !clean.is_empty() {
            self.is_after_return = clean.ends_with('\r');
        }
        self.input.consume(length);
        Ok(length > 0)
    }
}

/// All of the input, which is refused if it is longer than `most_bytes`.
pub fn read(input: impl Read, most_bytes: u64) -> io::Result<String> {
    let mut input = input.take(most_bytes.saturating_add(1));
    let mut decoder = Decoder::new(&mut input);
    let mut text = String::new();
    while decoder.read_into(&mut text)? {}
    if input.limit() == 0 {
        return Err(io::Error::other(format!("it may have at most {most_bytes} bytes")));
    }
    Ok(text)
}

/// A file that people write by hand, and which is therefore small.
pub fn read_settings(path: &Path) -> io::Result<String> {
    read(File::open(path)?, MOST_SETTINGS_BYTES)
}

pub fn decode(bytes: Vec<u8>) -> String {
    read(&bytes[..], u64::MAX).expect("memory can be read")
}

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    // Long enough for pieces to end within letters and within line ends.
    let plain = "a = 1\n\n# é€\n".repeat(20_000);
    let windows = plain.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let saved: [Vec<u8>; 5] = [
        plain.replace('\n', "\r").into(),
        format!("{marked}\u{feff}\u{1a}").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ];
    for bytes in saved {
        assert!(decode(bytes) == plain);
    }
    assert_eq!(decode(b"a\0\r\0\n\0b\0".into()), "a\nb");
    assert_eq!(decode(b"[White \"R\xe9ti\xe9\"]\n".into()), "[White \"R\u{fffd}ti\u{fffd}\"]\n");
}
