//! A book as other match runners read it: every entry in its place, with the moves of PGN.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{archive, located};
use crate::chess::Epd;
use crate::lab::games::openings::Opening;
use crate::pgn::openings::{is_pgn, is_remark};
use crate::pgn::{self, Flaw, RecordedGame};

pub enum Listing {
    /// A line is only parsed when it is asked for, since such books have millions.
    Positions {
        path: PathBuf,
        text: String,
        starts: Vec<u32>,
    },
    Lines(Vec<Opening>),
}

impl Listing {
    /// The lines of a PGN book are cut after `most_plies`.
    pub fn read(path: &Path, most_plies: usize) -> Result<Self> {
        let text = archive::read_text(path)?;
        let listing = if is_pgn(&text) {
            Self::Lines(lines_of(&text, most_plies).map_err(|flaw| located(path, flaw))?)
        } else {
            let entries = text.lines().filter(|line| !is_remark(line));
            let starts = entries.map(|line| (line.as_ptr().addr() - text.as_ptr().addr()) as u32).collect();
            Self::Positions { path: path.into(), text, starts }
        };
        ensure!(listing.len() > 0, "{} has no position to play from", path.display());
        Ok(listing)
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Positions { starts, .. } => starts.len(),
            Self::Lines(lines) => lines.len(),
        }
    }

    pub fn get(&self, index: usize) -> Result<Opening> {
        match self {
            Self::Positions { path, text, starts } => {
                let (before, rest) = text.split_at(starts[index] as usize);
                let epd = Epd::parse(rest.lines().next().unwrap_or_default());
                let epd = epd.map_err(|error| located(path, (before.matches('\n').count() + 1, error.to_string())))?;
                Ok(Opening::at(epd.position))
            }
            Self::Lines(lines) => Ok(lines[index].clone()),
        }
    }
}

fn lines_of(text: &str, most_plies: usize) -> Result<Vec<Opening>, Flaw> {
    let mut lines = Vec::new();
    pgn::read(text.as_bytes(), |recorded| {
        lines.extend(recorded.is_chess().then(|| line_of(recorded, most_plies)).transpose()?);
        Ok(())
    })?;
    Ok(lines)
}

fn line_of(recorded: &RecordedGame, most_plies: usize) -> Result<Opening, Flaw> {
    let mut position = recorded.start()?;
    let mut opening = Opening::at(position.clone());
    for mv in recorded.moves.iter().take(most_plies) {
        let mv = mv.in_position(&position)?;
        position = position.play(mv);
        opening.moves.push(mv);
    }
    Ok(opening)
}
