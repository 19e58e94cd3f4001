//! Numbering the positions of a table.
//!
//! The board is mirrored until the leading pieces stand in one standard part of it. They are numbered together. Each
//! further group of like pieces is numbered by the squares that are left, and these numbers are the index's digits.

use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::MOST_PIECES;
use super::bytes::Damage;
use super::material::Material;
use crate::chess::{Bitboard, Piece, PieceKind, Square};

pub type Squares = ArrayVec<Square, MOST_PIECES>;

/// Placings up to symmetry.
const TWO_KINGS: u64 = 462;
const THREE_PIECES: u64 = 31_332;
/// The squares below the a1-h8 diagonal; and of those, the ones in the triangle a1-d1-d4.
const BELOW_DIAGONAL: Bitboard = Bitboard(0x0080_c0e0_f0f8_fcfe);
const TRIANGLE: Bitboard = Bitboard(0x0008_0c0e);

/// How one part of a table numbers its positions.
pub struct Indexer {
    /// In the order in which `index` wants their squares.
    pub pieces: Vec<Piece>,
    pub position_count: u64,
    leaders: Leaders,
    /// The leaders' group is the first.
    groups: Vec<Group>,
}

#[derive(Clone, Copy, PartialEq)]
enum Leaders {
    Pawns,
    ThreePieces,
    /// No other piece is the only one of its kind.
    Kings,
}

struct Group {
    size: usize,
    are_pawns: bool,
    /// What the group's number is multiplied by.
    stride: u64,
}

impl Indexer {
    /// `digits` says which digit of the index the leaders are, and then the other side's pawns, if both have pawns.
    pub fn new(pieces: Vec<Piece>, digits: &[usize], pawn_file: u8) -> Result<Self, Damage> {
        let material = Material::of_pieces(&pieces);
        let (leaders, leader_count) = match material.sides_with_pawns() {
            0 if material.unique_pieces() > 2 => (Leaders::ThreePieces, 3),
            0 => (Leaders::Kings, 2),
            _ => (Leaders::Pawns, pieces.iter().take_while(|&&piece| piece == pieces[0]).count()),
        };
        let (leading, others) = pieces.split_at(leader_count);
        let runs = std::iter::once(leading).chain(others.chunk_by(|a, b| a == b));
        let group = |run: &[Piece]| Group { size: run.len(), are_pawns: run[0].kind() == PieceKind::Pawn, stride: 0 };
        let groups: Vec<Group> = runs.map(group).collect();

        let mut indexer = Self { pieces, position_count: 1, leaders, groups };
        if !indexer.is_in_order(material.sides_with_pawns()) {
            return Err(Damage::Header);
        }
        indexer.set_strides(digits, pawn_file)?;
        Ok(indexer)
    }

    /// Like pieces stand together, pawns come first, and the leaders are of the kind that is numbered together.
    fn is_in_order(&self, sides_with_pawns: usize) -> bool {
        let kinds = Piece::ALL.iter().filter(|piece| self.pieces.contains(piece)).count();
        let leading = &self.pieces[..self.groups[0].size];
        let is_unique = |piece: &Piece| self.pieces.iter().filter(|&other| other == piece).count() == 1;
        self.pieces.chunk_by(|a, b| a == b).count() == kinds
            && self.groups.iter().take_while(|group| group.are_pawns).count() == sides_with_pawns
            && (self.leaders == Leaders::Pawns || leading.iter().all(is_unique))
    }

    fn set_strides(&mut self, digits: &[usize], pawn_file: u8) -> Result<(), Damage> {
        let mut other_groups = digits.len()..self.groups.len();
        for digit in 0..self.groups.len() {
            let named_group = digits.iter().position(|&named| named == digit);
            let group = named_group.or_else(|| other_groups.next()).ok_or(Damage::Header)?;
            self.groups[group].stride = self.position_count;
            self.position_count *= self.placings(group, pawn_file);
        }
        Ok(())
    }

    fn placings(&self, group: usize, pawn_file: u8) -> u64 {
        let Group { size, are_pawns, .. } = self.groups[group];
        let placed: usize = self.groups[..group].iter().map(|earlier| earlier.size).sum();
        match (group, self.leaders) {
            (0, Leaders::Kings) => TWO_KINGS,
            (0, Leaders::ThreePieces) => THREE_PIECES,
            (0, Leaders::Pawns) => pawn_placings_below(Square::at(pawn_file, 7), size),
            _ if are_pawns => choose(48 - placed as u64, size),
            _ => choose(64 - placed as u64, size),
        }
    }

    /// `squares` are those of `pieces`, in their order.
    pub fn index(&self, mut squares: Squares) -> Option<u64> {
        let leader_count = self.groups[0].size;
        let mut index = self.groups[0].stride * self.number_leaders(&mut squares)?;
        let mut placed = leader_count;
        for group in &self.groups[1..] {
            let (earlier, rest) = squares.split_at_mut(placed);
            rest[..group.size].sort_unstable();
            let skipped = if group.are_pawns { 8 } else { 0 };
            let numbers = rest[..group.size].iter().map(|&square| among_free(square, earlier) - skipped);
            index += group.stride * number_of_set(numbers);
            placed += group.size;
        }
        Some(index)
    }

    /// Mirrors all of `squares` first.
    fn number_leaders(&self, squares: &mut [Square]) -> Option<u64> {
        let count = self.groups[0].size;
        if self.leaders == Leaders::Pawns {
            squares[..count].sort_unstable_by_key(|&square| std::cmp::Reverse(pawn_precedence(square)));
        }
        if squares[0].file() > 3 {
            mirror(squares, |square| Square::at(7 - square.file(), square.rank()));
        }
        if self.leaders == Leaders::Pawns {
            let followers = &mut squares[1..count];
            followers.sort_unstable_by_key(|&square| pawn_precedence(square));
            let followers = number_of_set(followers.iter().map(|&square| pawn_precedence(square)));
            return Some(pawn_placings_below(squares[0], count) + followers);
        }
        if squares[0].rank() > 3 {
            mirror(squares, |square| Square::at(square.file(), 7 - square.rank()));
        }
        let first_off_diagonal = squares[..count].iter().find(|&&square| !is_on_diagonal(square));
        if first_off_diagonal.is_some_and(|square| square.rank() > square.file()) {
            mirror(squares, |square| Square::at(square.rank(), square.file()));
        }
        match self.leaders {
            Leaders::Kings => KING_PAIRS[squares[0]][squares[1]].map(u64::from),
            _ => Some(number_three_pieces(squares[0], squares[1], squares[2])),
        }
    }
}

/// The highest leads: the pawn nearest an edge, then the least advanced. It is also how many squares rank lower.
pub fn pawn_precedence(square: Square) -> u64 {
    let on_kingside = u64::from(square.file() > 3);
    47 - 12 * u64::from(files_from_edge(square)) - 2 * u64::from(square.rank() - 1) - on_kingside
}

pub fn files_from_edge(square: Square) -> u8 {
    square.file().min(7 - square.file())
}

/// The placings of `count` pawns whose leader is on the file of `square`, and on a lower rank.
fn pawn_placings_below(square: Square, count: usize) -> u64 {
    (1..square.rank()).map(|rank| choose(pawn_precedence(Square::at(square.file(), rank)), count - 1)).sum()
}

/// Four cases follow one another, by which piece is the first that is off the diagonal.
fn number_three_pieces(first: Square, second: Square, third: Square) -> u64 {
    const SECOND_IS_OFF: u64 = 6 * 63 * 62;
    const THIRD_IS_OFF: u64 = SECOND_IS_OFF + 4 * 28 * 62;
    const NONE_IS_OFF: u64 = THIRD_IS_OFF + 4 * 7 * 28;
    let along_diagonal = |square: Square, earlier: &[Square]| {
        u64::from(square.rank()) - earlier.iter().filter(|&&other| other < square).count() as u64
    };
    let third_anywhere = among_free(third, &[first, second]);
    if !is_on_diagonal(first) {
        return (place_in(TRIANGLE, first) * 63 + among_free(second, &[first])) * 62 + third_anywhere;
    }
    if !is_on_diagonal(second) {
        return SECOND_IS_OFF
            + (along_diagonal(first, &[]) * 28 + place_in(BELOW_DIAGONAL, second)) * 62
            + third_anywhere;
    }
    let first_two = along_diagonal(first, &[]) * 7 + along_diagonal(second, &[first]);
    if is_on_diagonal(third) {
        NONE_IS_OFF + first_two * 6 + along_diagonal(third, &[first, second])
    } else {
        THIRD_IS_OFF + first_two * 28 + place_in(BELOW_DIAGONAL, third)
    }
}

/// The number of each legal placing of the kings, once mirrored. Those with both on the diagonal come last.
static KING_PAIRS: LazyLock<[[Option<u16>; 64]; 64]> = LazyLock::new(|| {
    let mut numbers = [[None; 64]; 64];
    let mut count = 0;
    for both_on_diagonal in [false, true] {
        for first in TRIANGLE.into_iter().chain((0..4).map(|step| Square::at(step, step))) {
            for second in Bitboard::FULL {
                let is_mirrored_away = is_on_diagonal(first) && second.rank() > second.file();
                let is_its_turn = both_on_diagonal == (is_on_diagonal(first) && is_on_diagonal(second));
                if first.distance(second) > 1 && !is_mirrored_away && is_its_turn {
                    numbers[first][second] = Some(count);
                    count += 1;
                }
            }
        }
    }
    numbers
});

fn mirror(squares: &mut [Square], image: impl Fn(Square) -> Square) {
    for square in squares {
        *square = image(*square);
    }
}

fn is_on_diagonal(square: Square) -> bool {
    square.file() == square.rank()
}

/// How many squares of `region` come before `square`.
fn place_in(region: Bitboard, square: Square) -> u64 {
    (region.0 & (square.bitboard().0 - 1)).count_ones().into()
}

/// How many squares that are not `taken` come before `square`.
fn among_free(square: Square, taken: &[Square]) -> u64 {
    (square.index() - taken.iter().filter(|&&other| other < square).count()) as u64
}

/// The combinatorial number system: one number for each set of ascending numbers.
fn number_of_set(ascending: impl Iterator<Item = u64>) -> u64 {
    ascending.zip(1..).map(|(number, place)| choose(number, place)).sum()
}

fn choose(from: u64, chosen: usize) -> u64 {
    (0..chosen as u64).fold(1, |ways, step| ways * from.saturating_sub(step) / (step + 1))
}
