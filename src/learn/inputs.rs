//! The games that users bring: files from `datagen`, runs, or PGN, plain or packed as OpenBench packs it.
//!
//! An OpenBench worker returns bzip2, and the server gathers those files in one tar archive.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;
use tempfile::TempPath;

use super::repeats::{SeenGames, Sifted, WRITING, temporary_games};
use crate::lab::system::console::warn;
use crate::lab::system::pool::Pool;
use crate::learn::train::games::{self, Count, PlayedGame, Reader};
use crate::learn::train::pgn::scored;
use crate::learn::train::runs;
use crate::pgn;

const TAR_MAGIC_AT: usize = 257;
const TAR_MAGIC: &[u8] = b"ustar";
const MOST_WRAPPINGS: u32 = 4;

/// Files in the format of `datagen`, with no game of an earlier one. Some are copies, which last as long as this.
pub struct Inputs {
    pub paths: Vec<PathBuf>,
    pub positions: u64,
    _copies: Vec<TempPath>,
}

impl Inputs {
    pub fn open(given: &[PathBuf], pool: &Pool) -> Result<Self> {
        let mut inputs = Self { paths: Vec::new(), positions: 0, _copies: Vec::new() };
        let mut seen = SeenGames::default();
        for path in given {
            let mut sift =
                || if is_plain_games(path)? { seen.sift(path, pool) } else { convert(path, &mut seen, pool) };
            let Sifted { new, repeated, copy } = sift().with_context(|| path.display().to_string())?;
            if repeated > 0 {
                warn(&format!("{}: left out {repeated} games that repeat earlier ones", path.display()));
            }
            inputs.positions += new.positions;
            inputs.paths.push(copy.as_deref().unwrap_or(path).into());
            inputs._copies.extend(copy);
        }
        Ok(inputs)
    }
}

fn is_plain_games(path: &Path) -> Result<bool> {
    if path.is_dir() {
        return Ok(false);
    }
    let mut head = Vec::new();
    File::open(path)?.take(games::MAGIC.len() as u64).read_to_end(&mut head)?;
    Ok(head == games::MAGIC.as_bytes())
}

fn convert(source: &Path, seen: &mut SeenGames, pool: &Pool) -> Result<Sifted> {
    let (output, copy) = temporary_games("{}")?;
    let mut converter = Converter { output, pool, seen, tally: Tally::default() };
    if source.is_dir() {
        runs::each_game(source, |game| converter.keep_if_finished(game))?;
    } else {
        converter.unpack(&mut File::open(source)?, 0)?;
    }
    converter.output.flush().context(WRITING)?;
    let Tally { kept, unfinished, unscored, other_variants, repeated } = converter.tally;
    if unfinished + unscored + other_variants > 0 {
        warn(&format!(
            "{}: left out {unfinished} unfinished or forfeited games, {unscored} without scores, \
             and {other_variants} of variants other than chess",
            source.display()
        ));
    }
    ensure!(kept.games + repeated > 0, "it has no finished game with scores, such as e4 {{+0.25/9}}");
    Ok(Sifted { new: kept, repeated, copy: Some(copy) })
}

#[derive(Default)]
struct Tally {
    kept: Count,
    unfinished: u64,
    unscored: u64,
    other_variants: u64,
    repeated: u64,
}

struct Converter<'a> {
    output: BufWriter<File>,
    pool: &'a Pool,
    seen: &'a mut SeenGames,
    tally: Tally,
}

impl Converter<'_> {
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
            self.copy_pgn(whole)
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

    fn copy_pgn(&mut self, input: impl Read) -> Result<()> {
        let read = pgn::read(input, |recorded| {
            if !recorded.is_chess() {
                self.tally.other_variants += 1;
                return Ok(());
            }
            self.keep_if_finished(scored(recorded)?).map_err(|error| (recorded.line, format!("{error:#}")))
        });
        read.map_err(|(line, cause)| anyhow!("line {line}: {cause}"))
    }

    fn copy_games(&mut self, input: impl BufRead) -> Result<()> {
        let mut reader = Reader::new(input)?;
        while let Some(game) = reader.next_game()? {
            self.keep(&game)?;
        }
        Ok(())
    }

    fn keep_if_finished(&mut self, game: Option<PlayedGame>) -> Result<()> {
        self.tally.unfinished += u64::from(game.is_none());
        game.map_or(Ok(()), |game| self.keep(&game))
    }

    /// With colours reversed, an engine that plays itself by nodes plays the same game again.
    fn keep(&mut self, game: &PlayedGame) -> Result<()> {
        self.pool.check_interrupt()?;
        if game.moves.iter().all(|played| played.score.is_none()) {
            self.tally.unscored += 1;
        } else if self.seen.insert(game) {
            self.tally.kept.add(game);
            self.output.write_all(&game.encode()).context(WRITING)?;
        } else {
            self.tally.repeated += 1;
        }
        Ok(())
    }
}
