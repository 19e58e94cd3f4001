//! The games that users bring: files from `datagen`, or PGN, plain or packed as OpenBench packs it.
//!
//! An OpenBench worker returns bzip2, and the server gathers those files in one tar archive.

use std::collections::HashSet;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, BufWriter, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;
use tempfile::{NamedTempFile, TempPath};

use crate::lab::system::console::warn;
use crate::lab::system::pool::Pool;
use crate::train::games::{self, PlayedGame, Reader};
use crate::train::pgn;

const WRITING: &str = "writing a temporary copy";
const TAR_MAGIC_AT: usize = 257;
const TAR_MAGIC: &[u8] = b"ustar";
const MOST_WRAPPINGS: u32 = 4;
/// A repeated game lies near its twin, so this many are remembered, in bounded memory.
const REMEMBERED_GAMES: usize = 1 << 20;

/// Files in the format of `datagen`, some of them converted for as long as this lives.
pub struct Inputs {
    pub paths: Vec<PathBuf>,
    _copies: Vec<TempPath>,
}

impl Inputs {
    pub fn open(given: &[PathBuf], pool: &Pool) -> Result<Self> {
        let mut paths = Vec::new();
        let mut copies = Vec::new();
        for path in given {
            let name = || path.display().to_string();
            if is_plain_games(path).with_context(name)? {
                paths.push(path.clone());
            } else {
                let copy = convert(path, pool).with_context(name)?;
                paths.push(copy.to_path_buf());
                copies.push(copy);
            }
        }
        Ok(Self { paths, _copies: copies })
    }
}

fn is_plain_games(path: &Path) -> Result<bool> {
    let mut head = Vec::new();
    File::open(path)?.take(games::MAGIC.len() as u64).read_to_end(&mut head)?;
    Ok(head == games::MAGIC.as_bytes())
}

fn convert(source: &Path, pool: &Pool) -> Result<TempPath> {
    let (file, copy) = NamedTempFile::new().context(WRITING)?.into_parts();
    let mut output = BufWriter::new(file);
    output.write_all(games::header("{}").as_bytes()).context(WRITING)?;
    let mut converter =
        Converter { output, pool, hasher: RandomState::new(), seen: HashSet::new(), tally: Tally::default() };
    converter.convert(source)?;
    converter.output.flush().context(WRITING)?;
    Ok(copy)
}

#[derive(Default)]
struct Tally {
    kept: u64,
    unfinished: u64,
    unscored: u64,
    repeated: u64,
}

struct Converter<'a> {
    output: BufWriter<File>,
    pool: &'a Pool,
    hasher: RandomState,
    seen: HashSet<u64>,
    tally: Tally,
}

impl Converter<'_> {
    fn convert(&mut self, source: &Path) -> Result<()> {
        self.unpack(&mut File::open(source)?, 0)?;
        let Tally { kept, unfinished, unscored, repeated } = self.tally;
        ensure!(kept > 0, "it has no finished game with scores, such as e4 {{+0.25/9}}");
        if unfinished + unscored + repeated > 0 {
            warn(&format!(
                "{}: left out {unfinished} unfinished games, {unscored} without scores, and {repeated} repeated ones",
                source.display()
            ));
        }
        Ok(())
    }

    /// The first bytes tell what the input is, not its name.
    fn unpack(&mut self, input: &mut dyn Read, wrappings: u32) -> Result<()> {
        ensure!(wrappings <= MOST_WRAPPINGS, "it is packed more than {MOST_WRAPPINGS} times over");
        let mut head = Vec::new();
        input.take((TAR_MAGIC_AT + TAR_MAGIC.len()) as u64).read_to_end(&mut head)?;
        let whole = Cursor::new(&head).chain(input);
        if head.get(TAR_MAGIC_AT..) == Some(TAR_MAGIC) && head.contains(&0) {
            self.unpack_tar(whole, wrappings + 1)
        } else if head.starts_with(b"BZh") {
            self.unpack(&mut MultiBzDecoder::new(whole), wrappings + 1)
        } else if head.starts_with(&[0x1f, 0x8b]) {
            self.unpack(&mut MultiGzDecoder::new(whole), wrappings + 1)
        } else if head.starts_with(games::MAGIC.as_bytes()) {
            self.copy_games(BufReader::new(whole))
        } else {
            self.tally.unfinished += pgn::read(BufReader::new(whole), |game| self.keep(&game))?;
            Ok(())
        }
    }

    fn unpack_tar(&mut self, input: impl Read, wrappings: u32) -> Result<()> {
        for entry in tar::Archive::new(input).entries()? {
            let mut entry = entry?;
            let path = entry.path()?.into_owned();
            // macOS adds hidden companions.
            let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            if entry.header().entry_type().is_file() && !is_hidden {
                self.unpack(&mut entry, wrappings).with_context(|| path.display().to_string())?;
            }
        }
        Ok(())
    }

    fn copy_games(&mut self, input: impl BufRead) -> Result<()> {
        let mut reader = Reader::new(input)?;
        while let Some(game) = reader.next_game()? {
            self.keep(&game)?;
        }
        Ok(())
    }

    /// With colours reversed, an engine that plays itself by nodes plays the same game again.
    fn keep(&mut self, game: &PlayedGame) -> Result<()> {
        self.pool.check_interrupt()?;
        if self.seen.len() >= REMEMBERED_GAMES {
            self.seen.clear();
        }
        let bytes = game.encode();
        if game.moves.iter().all(|played| played.score.is_none()) {
            self.tally.unscored += 1;
        } else if self.seen.insert(self.hasher.hash_one(&bytes)) {
            self.tally.kept += 1;
            self.output.write_all(&bytes).context(WRITING)?;
        } else {
            self.tally.repeated += 1;
        }
        Ok(())
    }
}
