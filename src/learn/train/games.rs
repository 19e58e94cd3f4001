//! The file of self-play games, about five bytes a position.
//!
//! Two lines of text (the magic with the version, and the settings), then games. A game is the length of
//! its FEN (8 bits), the FEN, White's half points (8 bits), its number of moves (16 bits), and for each the
//! move and the mover's score (16 bits each), in little-endian order. A score of -32768 stands for none.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use crate::chess::{Move, Position, Rules};

pub const MAGIC: &str = "standpat-games";
pub const MOST_MOVES: usize = u16::MAX as usize;
const VERSION: &str = "1";
const MAX_HEADER_BYTES: u64 = 1 << 16;
const NO_SCORE: i16 = i16::MIN;

#[derive(Clone, Debug, PartialEq)]
pub struct PlayedGame {
    pub start: Position,
    pub white_half_points: u8,
    pub moves: Vec<ScoredMove>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScoredMove {
    pub mv: Move,
    /// For the side that played it. A book move has none, nor has a search that ended with only a bound.
    pub score: Option<i16>,
}

impl PlayedGame {
    /// Each move, after the position that it was played in.
    pub fn turns(&self) -> impl Iterator<Item = (Position, ScoredMove)> {
        self.moves.iter().scan(self.start.clone(), |position, &played| {
            let next = position.play(played.mv);
            Some((std::mem::replace(position, next), played))
        })
    }

    pub fn encode(&self) -> Vec<u8> {
        let fen = self.start.to_string();
        let mut bytes = vec![fen.len() as u8];
        bytes.extend(fen.as_bytes());
        bytes.push(self.white_half_points);
        bytes.extend((self.moves.len() as u16).to_le_bytes());
        for played in &self.moves {
            bytes.extend(played.mv.bits().to_le_bytes());
            bytes.extend(played.score.unwrap_or(NO_SCORE).to_le_bytes());
        }
        bytes
    }
}

/// `settings` is one line.
pub fn header(settings: &str) -> String {
    format!("{MAGIC} {VERSION}\n{settings}\n")
}

/// How much a file holds. A position counts whether or not it is fit to learn from.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Count {
    pub games: u64,
    pub positions: u64,
}

impl Count {
    pub fn add(&mut self, game: &PlayedGame) {
        self.games += 1;
        self.positions += game.moves.len() as u64;
    }
}

pub struct Reader<R> {
    input: R,
    pub settings: String,
    /// Where the next game starts.
    pub offset: u64,
}

impl Reader<BufReader<File>> {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(BufReader::new(File::open(path)?))
    }

    /// Goes to a game whose `offset` was noted earlier.
    pub fn seek(&mut self, offset: u64) -> io::Result<()> {
        self.offset = self.input.seek(SeekFrom::Start(offset))?;
        Ok(())
    }
}

impl<R: BufRead> Reader<R> {
    pub fn new(mut input: R) -> Result<Self> {
        let first_line = header_line(&mut input)?;
        let version = first_line.strip_prefix(MAGIC).and_then(|rest| rest.strip_prefix(' ')).ok_or_else(foreign)?;
        ensure!(version == VERSION, "the games have format version {version:?}; this build reads version {VERSION}");
        let settings = header_line(&mut input)?;
        Ok(Self { input, offset: header(&settings).len() as u64, settings })
    }

    /// `None` at the end. A last game that was cut off while being written does not count.
    pub fn next_game(&mut self) -> Result<Option<PlayedGame>> {
        match self.read_game() {
            Ok(game) => Ok(Some(game)),
            Err(error) if error.is::<CutOff>() => Ok(None),
            Err(error) if error.is::<io::Error>() => Err(error),
            Err(_) if self.has_only_zeros_left()? => Ok(None),
            Err(error) => Err(error.context(format!("the game at byte {} is damaged", self.offset))),
        }
    }

    /// Reads to the end.
    pub fn count(&mut self) -> Result<Count> {
        let mut count = Count::default();
        while let Some(game) = self.next_game()? {
            count.add(&game);
        }
        Ok(count)
    }

    /// Each move is checked as it comes, so a damaged count of moves does not pass for a game that was cut off.
    fn read_game(&mut self) -> Result<PlayedGame> {
        let fen_length = self.byte()?;
        let fen = (0..fen_length).map(|_| self.byte()).collect::<Result<Vec<u8>>>()?;
        let white_half_points = self.byte()?;
        let move_count = self.word()?;
        let start = Position::from_fen(&String::from_utf8_lossy(&fen), Rules::Chess960)?;
        ensure!(white_half_points <= 2, "its result is {white_half_points}");

        let mut position = start.clone();
        let mut moves = Vec::with_capacity(move_count.into());
        for _ in 0..move_count {
            let mv = Move::from_present_bits(self.word()?);
            let score = self.word()?.cast_signed();
            ensure!(position.is_legal(mv), "{mv:?} is not legal in {position}");
            position = position.play(mv);
            moves.push(ScoredMove { mv, score: (score != NO_SCORE).then_some(score) });
        }
        self.offset += (1 + fen.len() + 3 + 4 * moves.len()) as u64;
        Ok(PlayedGame { start, white_half_points, moves })
    }

    /// A power cut can leave zeros in place of what was being written.
    fn has_only_zeros_left(&mut self) -> io::Result<bool> {
        let is_at_end = self.input.fill_buf()?.is_empty();
        let first_other = (&mut self.input).bytes().find(|byte| !matches!(byte, Ok(0))).transpose()?;
        Ok(!is_at_end && first_other.is_none())
    }

    fn word(&mut self) -> Result<u16> {
        Ok(u16::from_le_bytes([self.byte()?, self.byte()?]))
    }

    fn byte(&mut self) -> Result<u8> {
        let &byte = self.input.fill_buf()?.first().ok_or(CutOff)?;
        self.input.consume(1);
        Ok(byte)
    }
}

/// The input ended within a game. A packed input that ends early is another matter, which its decoder reports.
#[derive(Debug, thiserror::Error)]
#[error("the game is cut off")]
struct CutOff;

fn header_line(input: &mut impl BufRead) -> Result<String> {
    let mut bytes = Vec::new();
    input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut bytes)?;
    let line = bytes.strip_suffix(b"\n").and_then(|line| str::from_utf8(line).ok());
    line.map(String::from).ok_or_else(foreign)
}

fn foreign() -> anyhow::Error {
    anyhow!("this is not a file of standpat games; `standpat-lab datagen` makes one")
}
