//! Who played whom, and with what result, read from PGN.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Pairing, Tally};
use crate::lab::games::book::{located, read_text};
use crate::lab::games::pgn_reader::{DRAWS, Flaw, PgnReader, RecordedGame};
use crate::lab::system::console::warn;

/// Two games as long as this are not alike by chance, nor a list's stand-in for the moves.
const TELLING_PLIES: usize = 10;
/// Where a PGN does not mark its book moves, games that agree this far may be a pair.
const OPENING_PLIES: usize = 6;
const STANDARD_START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";

#[derive(Default)]
pub struct Results {
    pub names: Vec<String>,
    pub games: Vec<GameResult>,
    players_by_name: HashMap<String, usize>,
    fingerprints: HashSet<u64>,
    /// How many games were left out, by the reason.
    pub left_out: BTreeMap<&'static str, usize>,
}

/// Players are indexes into the names. The hashes tell which games belong together.
pub struct GameResult {
    pub white: usize,
    pub black: usize,
    pub white_half_points: u8,
    /// Of the start position and the book's moves, if the PGN gives either.
    pub opening: Option<u64>,
    pub round: Option<u64>,
    pub first_moves: Option<u64>,
}

impl Results {
    /// Leaves out the players with fewer than `min_games` games.
    pub fn read(paths: &[PathBuf], min_games: u64) -> Result<Self> {
        let mut results = Self::default();
        let mut texts_read = HashSet::new();
        for path in paths {
            let text = read_text(path)?;
            ensure!(text.contains('['), "{} is not PGN with tags, so it names no players", path.display());
            if texts_read.insert(hash(&text)) {
                results.add(&text).map_err(|flaw| located(path, flaw))?;
            } else {
                warn(&format!("{} repeats an earlier file, and is left out", path.display()));
            }
        }
        results.keep_players_with(min_games);
        for (reason, count) in &results.left_out {
            warn(&format!("games left out {reason}: {count}"));
        }
        ensure!(!results.games.is_empty(), "there is no finished game between two named players");
        Ok(results)
    }

    pub fn add(&mut self, pgn: &str) -> Result<(), Flaw> {
        for game in PgnReader::new(pgn) {
            let game = game?;
            if let Err(reason) = self.add_game(&game, white_half_points(&game)?) {
                *self.left_out.entry(reason).or_default() += 1;
            }
        }
        Ok(())
    }

    /// Or says why not.
    fn add_game(&mut self, game: &RecordedGame, white_half_points: Option<u8>) -> Result<(), &'static str> {
        let tag = |name| game.tag(name).map(|tag| tag.value.trim()).filter(|value| !["", "?", "-"].contains(value));
        let white_half_points = white_half_points.ok_or("for want of a result")?;
        let (white, black) = tag("White").zip(tag("Black")).ok_or("for want of a player's name")?;
        if white == black {
            return Err("since one name played both sides");
        }
        let start: Vec<&str> = tag("FEN").unwrap_or_default().split_whitespace().take(2).collect();
        let start = if start == [STANDARD_START, "w"] { Vec::new() } else { start };
        let moves: Vec<&str> = game.moves.iter().map(|mv| mv.text.trim_end_matches(['+', '#', '!', '?'])).collect();
        if moves.len() >= TELLING_PLIES
            && !self.fingerprints.insert(hash((white, black, &start, &moves, white_half_points)))
        {
            return Err("as repeats of others, move for move");
        }
        let book_plies = game.moves.iter().take_while(|mv| mv.is_from_book).count();
        let result = GameResult {
            white: self.player(white),
            black: self.player(black),
            white_half_points,
            opening: (book_plies > 0 || !start.is_empty()).then(|| hash((&start, &moves[..book_plies]))),
            round: tag("Round").map(|round| hash((tag("Event"), round.split('.').next()))),
            first_moves: moves.get(..OPENING_PLIES).map(hash),
        };
        self.games.push(result);
        Ok(())
    }

    fn player(&mut self, name: &str) -> usize {
        *self.players_by_name.entry(name.into()).or_insert_with(|| {
            self.names.push(name.into());
            self.names.len() - 1
        })
    }

    fn keep_players_with(&mut self, min_games: u64) {
        let tallies = self.tallies();
        let names = std::mem::take(&mut self.names);
        self.players_by_name.clear();
        for game in std::mem::take(&mut self.games) {
            if tallies[game.white].games.min(tallies[game.black].games) < min_games {
                *self.left_out.entry("by --min-games").or_default() += 1;
                continue;
            }
            let white = self.player(&names[game.white]);
            let black = self.player(&names[game.black]);
            self.games.push(GameResult { white, black, ..game });
        }
    }

    /// By player.
    pub fn tallies(&self) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); self.names.len()];
        for game in &self.games {
            tallies[game.white].record(game.white_half_points);
            tallies[game.black].record(2 - game.white_half_points);
        }
        tallies
    }

    pub fn pairings(&self) -> Vec<Pairing> {
        let mut tallies: BTreeMap<[usize; 2], Tally> = BTreeMap::new();
        for game in &self.games {
            if game.white < game.black {
                tallies.entry([game.white, game.black]).or_default().record(game.white_half_points);
            } else {
                tallies.entry([game.black, game.white]).or_default().record(2 - game.white_half_points);
            }
        }
        let name = |player: usize| self.names[player].clone();
        tallies
            .into_iter()
            .map(|([first, second], tally)| Pairing { first: name(first), second: name(second), tally })
            .collect()
    }

    /// The players that games link to `anchor`, or else the largest set of linked players, in ascending order.
    pub fn linked_players(&self, anchor: Option<usize>) -> Vec<usize> {
        let mut opponents = vec![Vec::new(); self.names.len()];
        for game in &self.games {
            opponents[game.white].push(game.black);
            opponents[game.black].push(game.white);
        }
        let mut is_reached = vec![false; self.names.len()];
        let mut largest = Vec::new();
        for start in anchor.map_or(0..self.names.len(), |anchor| anchor..anchor + 1) {
            let mut linked = Vec::new();
            let mut open = vec![start];
            while let Some(player) = open.pop() {
                if !is_reached[player] {
                    is_reached[player] = true;
                    linked.push(player);
                    open.extend(&opponents[player]);
                }
            }
            if linked.len() > largest.len() {
                largest = linked;
            }
        }
        largest.sort_unstable();
        largest
    }
}

/// `None` for an unfinished game.
fn white_half_points(game: &RecordedGame) -> Result<Option<u8>, Flaw> {
    let read = |result: &str| match result.replace(' ', "").replace('–', "-").as_str() {
        "1-0" => Some(2),
        draw if DRAWS.contains(&draw) => Some(1),
        "0-1" => Some(0),
        _ => None,
    };
    let by_tag = game.tag("Result").and_then(|tag| read(&tag.value));
    let by_moves = game.result.and_then(read);
    if by_tag.is_some() && by_moves.is_some() && by_tag != by_moves {
        return Err((game.line, "this game's Result tag and the result after its moves disagree".into()));
    }
    Ok(by_tag.or(by_moves))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
