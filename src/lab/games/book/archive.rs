//! What a file holds, whether plain, gzipped or zipped. Its first bytes tell which, not its name.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use flate2::bufread::MultiGzDecoder;
use zip::ZipArchive;

use crate::pgn::openings::MOST_BOOK_BYTES;
use crate::{pgn, text};

const BOOK_ENDINGS: [&str; 3] = [".epd", ".fen", ".pgn"];

pub fn read_text(path: &Path) -> Result<String> {
    let read = || {
        let file = File::open(path)?;
        ensure!(file.metadata()?.len() <= MOST_BOOK_BYTES, "it may have at most {} MiB", MOST_BOOK_BYTES >> 20);
        let text = unpack(&file, |input| Ok(text::read(input, MOST_BOOK_BYTES)?))?;
        ensure!(
            !pgn::is_binary(&text),
            "it is not text; it should be EPD, FEN or PGN, in at most one gzip or zip archive"
        );
        Ok(text)
    };
    read().with_context(|| path.display().to_string())
}

/// Gives `read` the contents as they are unpacked.
pub fn unpack<T>(file: &File, read: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
    let mut input = BufReader::with_capacity(1 << 16, file);
    match input.fill_buf()? {
        [0x1f, 0x8b, ..] => read(&mut MultiGzDecoder::new(input)).context("unpacking it"),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => unzip(input, read).context("unpacking it"),
        _ => read(&mut input),
    }
}

fn unzip<T>(input: BufReader<&File>, read: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
    let mut archive = ZipArchive::new(input)?;
    // macOS adds hidden companions.
    let is_file = |name: &&str| name.rsplit('/').next().is_some_and(|last| !last.is_empty() && !last.starts_with('.'));
    let mut names: Vec<String> = archive.file_names().filter(is_file).map(String::from).collect();
    if names.len() > 1 {
        names.retain(|name| BOOK_ENDINGS.iter().any(|ending| name.to_lowercase().ends_with(ending)));
    }
    let [name] = &names[..] else {
        bail!("it holds {} books, not one; unpack it, and name the one you want", names.len())
    };
    read(&mut archive.by_name(name)?)
}
