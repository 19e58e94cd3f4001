//! The file of self-play games, about five bytes a position.
//!
//! Two lines of text (the magic with the version, and the settings), then games. A game is the length of
//! its FEN (8 bits), the FEN, White's half points (8 bits), its number of moves (16 bits), and for each the
//! move and the mover's score (16 bits each), in little-endian order.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use crate::chess::{Move, Position, Rules};

const MAGIC: &str = "standpat-games";
const VERSION: &str = "1";
const MAX_HEADER_BYTES: u64 = 1 << 16;

#[derive(Clone, Debug, PartialEq)]
pub struct PlayedGame {
    pub start: Position,
    pub white_half_points: u8,
    /// Each with its search's score, for the side that played it.
    pub moves: Vec<(Move, i16)>,
}

impl PlayedGame {
    pub fn encode(&self) -> Vec<u8> {
        let fen = self.start.to_string();
        let count = (self.moves.len() as u16).to_le_bytes();
        let mut bytes = [&[fen.len() as u8], fen.as_bytes(), &[self.white_half_points], &count].concat();
        bytes
            .extend(self.moves.iter().flat_map(|(mv, score)| [mv.bits().to_le_bytes(), score.to_le_bytes()]).flatten());
        bytes
    }
}

/// `settings` is one line.
pub fn header(settings: &str) -> String {
    format!("{MAGIC} {VERSION}\n{settings}\n")
}

pub struct Reader<R> {
    input: R,
    pub settings: String,
    /// The length of the header and of the games read so far.
    pub whole_bytes: u64,
}

impl Reader<BufReader<File>> {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(BufReader::new(File::open(path)?))
    }
}

impl<R: BufRead> Reader<R> {
    pub fn new(mut input: R) -> Result<Self> {
        let mut line = || {
            let mut bytes = Vec::new();
            input.by_ref().take(MAX_HEADER_BYTES).read_until(b'\n', &mut bytes)?;
            String::from_utf8(bytes).ok().and_then(|line| line.strip_suffix('\n').map(String::from)).ok_or_else(foreign)
        };
        let first = line()?;
        let version = first.strip_prefix(MAGIC).and_then(|rest| rest.strip_prefix(' ')).ok_or_else(foreign)?;
        ensure!(version == VERSION, "the games have format version {version:?}; this build reads version {VERSION}");
        let settings = line()?;
        Ok(Self { input, whole_bytes: header(&settings).len() as u64, settings })
    }

    /// `None` at the end. A last game that was cut off while being written does not count.
    pub fn next_game(&mut self) -> Result<Option<PlayedGame>> {
        match self.read_game() {
            Err(error) if error.downcast_ref().map(std::io::Error::kind) == Some(ErrorKind::UnexpectedEof) => Ok(None),
            game => game.map(Some).with_context(|| format!("the game at byte {} is damaged", self.whole_bytes)),
        }
    }

    fn read_game(&mut self) -> Result<PlayedGame> {
        let fen_length = self.bytes(1)?[0];
        let (fen, fields) = (self.bytes(fen_length.into())?, self.bytes(3)?);
        let start = Position::from_fen(&String::from_utf8_lossy(&fen), Rules::Chess960)?;
        ensure!(fields[0] <= 2, "its result is {}", fields[0]);
        let steps = self.bytes(4 * usize::from(u16::from_le_bytes([fields[1], fields[2]])))?;
        let (mut position, mut moves) = (start.clone(), Vec::new());
        for &[m0, m1, s0, s1] in steps.as_chunks().0 {
            let mv = Move::from_present_bits(u16::from_le_bytes([m0, m1]));
            ensure!(position.is_legal(mv), "{mv:?} is not legal in {position}");
            position = position.play(mv);
            moves.push((mv, i16::from_le_bytes([s0, s1])));
        }
        self.whole_bytes += (1 + fen.len() + fields.len() + steps.len()) as u64;
        Ok(PlayedGame { start, white_half_points: fields[0], moves })
    }

    fn bytes(&mut self, count: usize) -> std::io::Result<Vec<u8>> {
        let mut bytes = vec![0; count];
        self.input.read_exact(&mut bytes).map(|()| bytes)
    }
}

fn foreign() -> anyhow::Error {
    anyhow!("this is not a file of standpat games; `standpat-lab datagen` makes one")
}
