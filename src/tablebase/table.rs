//! One file of a tablebase: its header, and looking a position up in it.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memmap2::Mmap;

use super::bytes::{Cursor, Damage, array_at};
use super::compression::{BLOCK_ALIGNMENT, Compressed};
use super::index::{self, Indexer, Squares};
use super::material::Material;
use super::{Outcome, checksum};
use crate::chess::{Color, Piece, PieceKind, Position, Square};

/// The file's flags.
const HAS_BOTH_SIDES: u8 = 1;
const HAS_PAWNS: u8 = 2;

/// A part's flags. All but the last concern DTZ.
const IS_FOR_BLACK: u8 = 1;
const IS_MAPPED: u8 = 2;
const WINS_ARE_IN_PLIES: u8 = 4;
const LOSSES_ARE_IN_PLIES: u8 = 8;
const HAS_WIDE_MAPS: u8 = 16;
const IS_CONSTANT: u8 = 128;

/// In the order of their values in a WDL table.
const OUTCOMES: [Outcome; 5] = [Outcome::Loss, Outcome::BlessedLoss, Outcome::Draw, Outcome::CursedWin, Outcome::Win];
/// In the order of their maps in a DTZ table.
const MAPPED_OUTCOMES: [Outcome; 4] = [Outcome::Win, Outcome::Loss, Outcome::CursedWin, Outcome::BlessedLoss];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Wdl,
    Dtz,
}

impl Kind {
    pub fn magic(self) -> [u8; 4] {
        match self {
            Self::Wdl => [0x71, 0xe8, 0x23, 0x5d],
            Self::Dtz => [0xd7, 0x66, 0x0c, 0xa5],
        }
    }
}

/// What a DTZ table has for a position.
pub enum Distance {
    Plies(i32),
    /// To save space, it holds only one side to move.
    OtherSideOnly,
}

pub struct Table {
    name: String,
    file: Mmap,
    /// With the colours as the file has them.
    material: Material,
    sides: usize,
    /// By the leading pawn's file, then by the side to move.
    parts: Vec<Part>,
    is_damaged: AtomicBool,
    is_reported: AtomicBool,
}

struct Part {
    flags: u8,
    indexer: Indexer,
    values: Values,
    /// For each of `MAPPED_OUTCOMES`, the distances that the values stand for.
    maps: [Range<usize>; 4],
}

enum Values {
    Constant(u8),
    Compressed(Box<Compressed>),
}

impl Table {
    pub fn open(path: &Path, material: Material, kind: Kind, verifies_checksum: bool) -> io::Result<Self> {
        let file = map(path)?;
        let damaged = |damage| io::Error::new(io::ErrorKind::InvalidData, damage);
        let parts = read_parts(&file, material, kind).map_err(damaged)?;
        if verifies_checksum && !checksum::is_right(&file) {
            return Err(damaged(Damage::Checksum));
        }
        Ok(Self {
            name: path.file_name().unwrap_or_default().to_string_lossy().into(),
            file,
            material: Material::of_pieces(&parts[0].indexer.pieces),
            sides: stored_sides(material, kind),
            parts,
            is_damaged: AtomicBool::new(false),
            is_reported: AtomicBool::new(false),
        })
    }

    /// What a WDL table holds. It may be too low if a capture is the best move.
    pub fn outcome(&self, position: &Position) -> Option<Outcome> {
        self.unless_damaged(|| {
            let view = self.view(position);
            OUTCOMES.get(self.value(self.part(&view), &view)?).copied()
        })
    }

    /// What a DTZ table holds, for a position that is not drawn and whose best move does not zero the count.
    pub fn distance(&self, position: &Position, outcome: Outcome) -> Option<Distance> {
        self.unless_damaged(|| {
            let view = self.view(position);
            let part = self.part(&view);
            let stored_side = Color::from_white(part.flags & IS_FOR_BLACK == 0);
            if view.side_to_move() != stored_side && !self.material.is_symmetric() {
                return Some(Distance::OtherSideOnly);
            }
            let distance = part.unmap(&self.file, self.value(part, &view)?, outcome)? as i32;
            let is_in_plies = match outcome {
                Outcome::Win => part.flags & WINS_ARE_IN_PLIES != 0,
                Outcome::Loss => part.flags & LOSSES_ARE_IN_PLIES != 0,
                _ => false,
            };
            Some(Distance::Plies(1 + if is_in_plies { distance } else { 2 * distance }))
        })
    }

    /// Says, once, that a probe has found the file damaged.
    pub fn take_fault(&self) -> Option<String> {
        let is_news = self.is_damaged.load(Relaxed) && !self.is_reported.swap(true, Relaxed);
        is_news.then(|| format!("{} is damaged, and is left out", self.name))
    }

    fn unless_damaged<T>(&self, read: impl FnOnce() -> Option<T>) -> Option<T> {
        if self.is_damaged.load(Relaxed) {
            return None;
        }
        let answer = read();
        if answer.is_none() {
            self.is_damaged.store(true, Relaxed);
        }
        answer
    }

    fn view<'a>(&self, position: &'a Position) -> View<'a> {
        let white = if self.material.is_symmetric() {
            position.side()
        } else {
            Color::from_white(Material::of(position) == self.material)
        };
        View { position, white }
    }

    fn part(&self, view: &View) -> &Part {
        let first_piece = self.parts[0].indexer.pieces[0];
        let pawns = view.squares_of(first_piece).filter(|_| first_piece.kind() == PieceKind::Pawn);
        let leading_pawn = pawns.max_by_key(|&square| index::pawn_precedence(square));
        let pawn_file = usize::from(leading_pawn.map_or(0, index::files_from_edge));
        &self.parts[pawn_file * self.sides + view.side_to_move() as usize % self.sides]
    }

    fn value(&self, part: &Part, view: &View) -> Option<usize> {
        match &part.values {
            Values::Constant(value) => Some(usize::from(*value)),
            Values::Compressed(values) => {
                let runs = part.indexer.pieces.chunk_by(|a, b| a == b);
                let squares: Squares = runs.flat_map(|run| view.squares_of(run[0])).collect();
                values.value(&self.file, part.indexer.index(squares)?)
            }
        }
    }
}

/// A position with its colours as a table has them.
struct View<'a> {
    position: &'a Position,
    /// The side that is White in the table.
    white: Color,
}

impl View<'_> {
    fn side_to_move(&self) -> Color {
        Color::from_white(self.position.side() == self.white)
    }

    fn squares_of(&self, piece: Piece) -> impl Iterator<Item = Square> {
        let owner = if piece.color() == Color::White { self.white } else { !self.white };
        self.position.pieces(owner, piece.kind()).into_iter().map(|square| square.seen_by(self.white))
    }
}

impl Part {
    fn read(cursor: &mut Cursor, indexer: Indexer) -> Result<Self, Damage> {
        let flags = cursor.u8()?;
        let values = match flags & IS_CONSTANT {
            0 => Values::Compressed(Box::new(Compressed::read_header(cursor)?)),
            _ => Values::Constant(cursor.u8()?),
        };
        Ok(Self { flags, indexer, values, maps: Default::default() })
    }

    /// Each map follows its length.
    fn locate_maps(&mut self, cursor: &mut Cursor) -> Result<(), Damage> {
        for map in &mut self.maps {
            let bytes = if self.flags & HAS_WIDE_MAPS == 0 {
                u64::from(cursor.u8()?)
            } else {
                cursor.align(2);
                2 * u64::from(cursor.u16()?)
            };
            *map = cursor.section(bytes)?;
        }
        Ok(())
    }

    fn unmap(&self, file: &[u8], value: usize, outcome: Outcome) -> Option<usize> {
        if self.flags & IS_MAPPED == 0 {
            return Some(value);
        }
        let map = file.get(self.maps[MAPPED_OUTCOMES.iter().position(|&mapped| mapped == outcome)?].clone())?;
        match self.flags & HAS_WIDE_MAPS {
            0 => map.get(value).map(|&distance| distance.into()),
            _ => array_at(map, 2 * value).map(|distance| u16::from_le_bytes(distance).into()),
        }
    }

    fn compressed(&mut self) -> Option<&mut Compressed> {
        match &mut self.values {
            Values::Compressed(values) => Some(values),
            Values::Constant(_) => None,
        }
    }
}

#[allow(unsafe_code)]
fn map(path: &Path) -> io::Result<Mmap> {
    // SAFETY: a mapped file must not change. Tables are written once, and every engine that probes them relies on it.
    let file = unsafe { Mmap::map(&File::open(path)?) }?;
    // A probe needs one block, so reading ahead would only slow it. Refusal is harmless.
    #[cfg(unix)]
    let _ = file.advise(memmap2::Advice::Random);
    Ok(file)
}

fn stored_sides(material: Material, kind: Kind) -> usize {
    if kind == Kind::Wdl && !material.is_symmetric() { 2 } else { 1 }
}

/// Reads the header, which must account for the file's length to the byte.
fn read_parts(file: &[u8], material: Material, kind: Kind) -> Result<Vec<Part>, Damage> {
    let cursor = &mut Cursor::new(file);
    if cursor.array()? != kind.magic() {
        return Err(Damage::NotATable);
    }
    let mut parts = Vec::new();
    for indexer in read_indexers(cursor, material, kind)? {
        parts.push(Part::read(cursor, indexer)?);
    }
    for part in parts.iter_mut().filter(|part| kind == Kind::Dtz && part.flags & IS_MAPPED != 0) {
        part.locate_maps(cursor)?;
    }
    cursor.align(2);
    for part in &mut parts {
        let position_count = part.indexer.position_count;
        if let Some(values) = part.compressed() {
            values.locate_sparse_index(cursor, position_count)?;
        }
    }
    for values in parts.iter_mut().filter_map(Part::compressed) {
        values.locate_block_lengths(cursor)?;
    }
    for values in parts.iter_mut().filter_map(Part::compressed) {
        values.locate_blocks(cursor)?;
    }
    cursor.align(BLOCK_ALIGNMENT);
    cursor.section(checksum::BYTES as u64)?;
    if cursor.remaining() > 0 { Err(Damage::Header) } else { Ok(parts) }
}

fn read_indexers(cursor: &mut Cursor, material: Material, kind: Kind) -> Result<Vec<Indexer>, Damage> {
    let flags = cursor.u8()?;
    let has_pawns = material.sides_with_pawns() > 0;
    let sides = stored_sides(material, kind);
    if (flags & HAS_PAWNS != 0) != has_pawns || (kind == Kind::Wdl && (flags & HAS_BOTH_SIDES != 0) != (sides == 2)) {
        return Err(Damage::Header);
    }
    let digit_count = material.sides_with_pawns().max(1);
    let mut indexers: Vec<Indexer> = Vec::new();
    for pawn_file in 0..if has_pawns { 4 } else { 1 } {
        let bytes = (0..digit_count + material.count()).map(|_| cursor.u8()).collect::<Result<Vec<_>, _>>()?;
        for side in 0..sides {
            // Each byte has a half for each side to move.
            let codes: Vec<usize> = bytes.iter().map(|byte| usize::from(byte >> (4 * side) & 15)).collect();
            let (digits, pieces) = codes.split_at(digit_count);
            let pieces: Vec<Piece> = pieces.iter().map(|&code| decode_piece(code)).collect::<Result<_, _>>()?;
            let first_pieces = indexers.first().map_or(&pieces, |first| &first.pieces);
            let is_as_named = Material::of_pieces(&pieces).canonical() == material.canonical();
            let is_as_first = Material::of_pieces(&pieces) == Material::of_pieces(first_pieces);
            if !is_as_named || !is_as_first || (has_pawns && pieces[0] != first_pieces[0]) {
                return Err(Damage::Header);
            }
            indexers.push(Indexer::new(pieces, digits, pawn_file)?);
        }
    }
    cursor.align(2);
    Ok(indexers)
}

/// 1 to 6 are White's pawn to king, and 9 to 14 Black's.
fn decode_piece(code: usize) -> Result<Piece, Damage> {
    let kind = PieceKind::ALL.get((code % 8).wrapping_sub(1)).ok_or(Damage::Header)?;
    Ok(Piece::new(Color::from_white(code < 8), *kind))
}
