//! Syzygy tablebases (Ronald de Man's format): the outcome of a position, and a ranking of the root's moves.
//!
//! A WDL table (`.rtbw`) says win, draw or loss. A DTZ table (`.rtbz`) gives the distance to zeroing: the plies
//! until a capture, a pawn move or mate. No file is trusted, so a damaged one fails a probe and nothing more.

mod bytes;
mod checksum;
mod compression;
mod folders;
mod index;
mod material;
mod probe;
mod root;
mod table;

use std::collections::HashMap;
use std::ffi::OsStr;
use std::ops::Neg;
use std::sync::Arc;

use self::material::Material;
pub use self::root::{Rank, RankedMoves};
use self::table::{Kind, Table};
use crate::chess::Position;

pub const MOST_PIECES: usize = 7;

/// For the side to move, worst first. The fifty-move rule draws a blessed loss and a cursed win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Loss,
    BlessedLoss,
    Draw,
    CursedWin,
    Win,
}

impl Outcome {
    pub fn is_draw(self) -> bool {
        !matches!(self, Self::Win | Self::Loss)
    }
}

impl Neg for Outcome {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::BlessedLoss => Self::CursedWin,
            Self::Draw => Self::Draw,
            Self::CursedWin => Self::BlessedLoss,
            Self::Win => Self::Loss,
        }
    }
}

/// A set of open tables. Any number of threads may probe it, and its clones share the files.
#[derive(Clone)]
pub struct Tablebases {
    tables: Arc<HashMap<(Material, Kind), Table>>,
    /// Kings count.
    pub most_pieces: usize,
    /// The files and folders that were left out on opening, each with its cause.
    pub faults: Vec<String>,
}

impl Tablebases {
    /// `paths` is a list of folders, written as the system writes its search path. Fails if no WDL table is usable.
    pub fn open(paths: impl AsRef<OsStr>) -> Result<Self, String> {
        let folders::Found { tables, faults } = folders::open_tables(paths.as_ref());
        let sizes = tables.keys().filter(|(_, kind)| *kind == Kind::Wdl).map(|(material, _)| material.count());
        match sizes.max() {
            Some(most_pieces) => Ok(Self { tables: Arc::new(tables), most_pieces, faults }),
            None if faults.is_empty() => Err("no usable Syzygy table (.rtbw) was found".into()),
            None => Err(format!("no usable Syzygy table (.rtbw) was found; {}", faults.join("; "))),
        }
    }

    /// A line that says what was found.
    pub fn summary(&self) -> String {
        let count = |wanted: Kind| self.tables.keys().filter(|(_, kind)| *kind == wanted).count();
        let pieces = self.most_pieces;
        format!("found {} Syzygy tables, of up to {pieces} pieces, and {} for DTZ", count(Kind::Wdl), count(Kind::Dtz))
    }

    /// As if a capture or pawn move had just been made. `None` if the tables do not hold the position.
    pub fn outcome(&self, position: &Position) -> Option<Outcome> {
        if self.covers(position) { self.probe_wdl(position) } else { None }
    }

    /// A line for each table that probes have found damaged since the last call. Such a table is not read again.
    pub fn take_new_faults(&self) -> Vec<String> {
        self.tables.values().filter_map(Table::take_fault).collect()
    }

    fn covers(&self, position: &Position) -> bool {
        position.occupied().count() as usize <= self.most_pieces && !position.may_castle_later()
    }

    fn table(&self, position: &Position, kind: Kind) -> Option<&Table> {
        self.tables.get(&(Material::of(position).canonical(), kind))
    }
}

#[cfg(test)]
pub mod tests;
