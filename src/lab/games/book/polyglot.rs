//! Books in the format of Fabien Letouzey's Polyglot: weighted moves, sorted by the key of their position.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::chess::{Color, Game, Move, Position, Square};
use crate::lab::games::openings::Opening;
use crate::pgn::openings::MOST_BOOK_BYTES;
use crate::random::Random;

/// The 781 random numbers that the format fixes, each in 8 bytes with the highest first.
const KEYS: &[u8; 781 * 8] = include_bytes!("polyglot.keys");
/// Where each kind of number begins. Those before are for the pieces.
const CASTLING: usize = 768;
const EN_PASSANT: usize = 772;
const WHITE_TO_MOVE: usize = 780;
const ENTRY_BYTES: usize = 16;

pub struct Polyglot {
    entries: Vec<Entry>,
    /// It gives no move after this many moves of a game.
    depth: usize,
}

struct Entry {
    key: u64,
    mv: u16,
    weight: u16,
}

impl Polyglot {
    pub fn read(path: &Path, depth: usize) -> Result<Self> {
        let read = || {
            ensure!(fs::metadata(path)?.len() <= MOST_BOOK_BYTES, "it may have at most {} MiB", MOST_BOOK_BYTES >> 20);
            Self::parse(&fs::read(path)?, depth)
        };
        read().with_context(|| path.display().to_string())
    }

    fn parse(bytes: &[u8], depth: usize) -> Result<Self> {
        let (entries, rest) = bytes.as_chunks::<ENTRY_BYTES>();
        let entries = entries.iter().map(|&bytes| u128::from_be_bytes(bytes));
        let entries: Vec<Entry> = entries
            .map(|bits| Entry { key: (bits >> 64) as u64, mv: (bits >> 48) as u16, weight: (bits >> 32) as u16 })
            .collect();
        let is_book = !entries.is_empty() && rest.is_empty() && entries.is_sorted_by_key(|entry| entry.key);
        ensure!(is_book, "it is not a Polyglot book");
        Ok(Self { entries, depth })
    }

    /// Each move is as likely as its weight says.
    fn pick(&self, position: &Position, random: &mut Random) -> Option<Move> {
        let key = key_of(position);
        let from_first = &self.entries[self.entries.partition_point(|entry| entry.key < key)..];
        let mut entries = from_first.iter().take_while(|entry| entry.key == key);
        let total: usize = entries.clone().map(|entry| usize::from(entry.weight)).sum();
        let drawn = (total > 0).then(|| random.below(total))?;
        let mut passed = 0;
        let entry = entries.find(|entry| {
            passed += usize::from(entry.weight);
            passed > drawn
        })?;
        let square = |bits: u16| Square::at((bits & 7) as u8, (bits >> 3 & 7) as u8);
        let promotion = ["", "n", "b", "r", "q"].get(usize::from(entry.mv >> 12))?;
        position.parse_uci(&format!("{}{}{promotion}", square(entry.mv >> 6), square(entry.mv))).ok()
    }
}

/// Adds moves from White's book and Black's, until one has none that leads to a new position and a live game.
pub fn extend(opening: &mut Opening, books: [&Polyglot; 2], random: &mut Random) {
    let mut game = Game::new(opening.position());
    loop {
        let book = books[game.position().side()];
        let is_within_depth = opening.moves.len() / 2 < book.depth;
        let Some(mv) = book.pick(game.position(), random).filter(|_| is_within_depth) else { return };
        game.play(mv);
        if game.has_repeated() || game.ending().is_some() {
            return;
        }
        opening.moves.push(mv);
    }
}

fn key_of(position: &Position) -> u64 {
    let fen = position.to_string();
    let fields: Vec<&str> = fen.split(' ').collect();
    let pieces = position.occupied().into_iter().filter_map(|square| {
        let piece = position.piece_on(square)?;
        Some(64 * (2 * piece.kind() as usize + usize::from(piece.color() == Color::White)) + square.index())
    });
    let castling = fields[2].chars().filter_map(|right| Some(CASTLING + "KQkq".find(right)?));
    let en_passant = Square::parse(fields[3]).map(|square| EN_PASSANT + usize::from(square.file()));
    let side = (position.side() == Color::White).then_some(WHITE_TO_MOVE);
    let features = pieces.chain(castling).chain(en_passant).chain(side);
    features.fold(0, |key, feature| key ^ u64::from_be_bytes(KEYS.as_chunks().0[feature]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(moves: &str) -> Position {
        moves.split_whitespace().fold(Position::start(), |position, mv| position.play(position.parse_uci(mv).unwrap()))
    }

    #[test]
    fn keys_are_those_of_the_formats_own_examples() {
        for (moves, key) in [
            ("", 0x463b_9618_1691_fc9c),
            ("e2e4", 0x823c_9b50_fd11_4196),
            ("e2e4 d7d5 e4e5 f7f5", 0x22a4_8b5a_8e47_ff78),
            ("e2e4 d7d5 e4e5 f7f5 e1e2 e8f7", 0x00fd_d303_c946_bdd9),
            ("a2a4 b7b5 h2h4 b5b4 c2c4 b4c3 a1a3", 0x5c3f_9b82_9b27_9560),
        ] {
            assert_eq!(key_of(&after(moves)), key, "{moves}");
        }
    }

    #[test]
    fn a_line_follows_the_weights_as_deep_as_is_asked() {
        let mut entries = [("", "e2e4", 1), ("", "d2d4", 0), ("e2e4", "c7c5", 7), ("e2e4 c7c5", "g1f3", 1)].map(
            |(before, mv, weight): (&str, &str, u128)| {
                let [from, to] = [&mv[..2], &mv[2..]].map(|text| Square::parse(text).unwrap().index() as u128);
                (u128::from(key_of(&after(before))) << 64 | (from << 6 | to) << 48 | weight << 32).to_be_bytes()
            },
        );
        entries.sort_unstable();
        for (depth, line) in [(1, "e2e4 c7c5"), (9, "e2e4 c7c5 g1f3")] {
            let book = Polyglot::parse(entries.as_flattened(), depth).unwrap();
            let mut opening = Opening::at(Position::start());
            extend(&mut opening, [&book; 2], &mut Random::new(depth as u64));
            assert_eq!(opening.position(), after(line));
        }
        assert!(Polyglot::parse(b"1. e4 e5 2. Nf3 Nc6 3. Bb5 *", 1).is_err());
    }
}
