//! A file's text, whether plain, gzipped or zipped. Its first bytes tell which, not its name.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use crate::text;

/// Before and after unpacking.
const MAX_MEBIBYTES: u64 = 512;
const BOOK_ENDINGS: [&str; 3] = [".epd", ".fen", ".pgn"];

pub fn read(path: &Path) -> Result<String> {
    let unpacked = || {
        let file = File::open(path)?;
        check_size(file.metadata()?.len())?;
        let bytes = read_limited(file)?;
        let bytes = match bytes[..] {
            [0x1f, 0x8b, ..] => read_limited(MultiGzDecoder::new(&bytes[..])).context("unpacking it")?,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => unzip(bytes).context("unpacking it")?,
            _ => bytes,
        };
        let text = text::decode(from_latin_1(bytes));
        let is_binary = text.chars().take(1000).any(|character| ('\u{1}'..'\t').contains(&character));
        ensure!(!is_binary, "it is not text; it should be EPD, FEN or PGN, in at most one gzip or zip archive");
        Ok(text)
    };
    unpacked().with_context(|| path.display().to_string())
}

/// Latin-1 is PGN's own encoding, and two players' names may differ only in an accent.
fn from_latin_1(bytes: Vec<u8>) -> Vec<u8> {
    match str::from_utf8(&bytes) {
        Ok(_) => bytes,
        Err(_) => encoding_rs::WINDOWS_1252.decode(&bytes).0.into_owned().into_bytes(),
    }
}

fn unzip(bytes: Vec<u8>) -> Result<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    // macOS adds hidden companions.
    let is_file = |name: &&str| name.rsplit('/').next().is_some_and(|last| !last.is_empty() && !last.starts_with('.'));
    let mut names: Vec<String> = archive.file_names().filter(is_file).map(String::from).collect();
    if names.len() > 1 {
        names.retain(|name| BOOK_ENDINGS.iter().any(|ending| name.to_lowercase().ends_with(ending)));
    }
    let [name] = &names[..] else {
        bail!("it holds {} books, not one; unpack it, and name the one you want", names.len())
    };
    let file = archive.by_name(name)?;
    check_size(file.size())?;
    read_limited(file)
}

fn read_limited(input: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    check_size(input.take((MAX_MEBIBYTES << 20) + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

fn check_size(bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_MEBIBYTES << 20, "it may have at most {MAX_MEBIBYTES} MiB");
    Ok(())
}
