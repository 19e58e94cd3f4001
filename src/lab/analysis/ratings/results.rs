//! Who played whom, and with what result, read from PGN.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::{Pairing, Tally};
use crate::lab::games::book::archive;
use crate::lab::system::console::{Meter, warn};
use crate::pgn::{self, Flaw, RecordedGame};
use crate::search::Control;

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
    pub fn read(paths: &[PathBuf], min_games: u64, interrupt: &Control) -> Result<Self> {
        let mut results = Self::default();
        let mut files_read = HashSet::new();
        for path in paths {
            let (games_before, left_out_before) = (results.games.len(), results.left_out.clone());
            if !files_read.insert(results.add_file(path, interrupt).with_context(|| path.display().to_string())?) {
                warn(&format!("{} repeats an earlier file, and is left out", path.display()));
                results.games.truncate(games_before);
                results.left_out = left_out_before;
            }
        }
        results.keep_players_with(min_games);
        for (reason, count) in &results.left_out {
            warn(&format!("games left out {reason}: {count}"));
        }
        ensure!(!results.games.is_empty(), "there is no finished game between two named players");
        Ok(results)
    }

    /// Returns a hash of its games' text.
    fn add_file(&mut self, path: &Path, interrupt: &Control) -> Result<u64> {
        let file = File::open(path)?;
        let mut meter = Meter::new("MiB read", 0, file.metadata()?.len() >> 20);
        let mut shown = 0;
        let mut hasher = DefaultHasher::new();
        let mut has_names = false;
        let mut take = |game: &RecordedGame| {
            game.text.hash(&mut hasher);
            has_names |= game.tag("White").is_some();
            let read = (&file).stream_position().unwrap_or(0) >> 20;
            if read > shown {
                meter.advance(read - shown, String::new);
                shown = read;
            }
            self.add(game)
        };
        archive::unpack(&file, |input| {
            let input = Interruptible { input, interrupt };
            pgn::read(input, &mut take).map_err(|(line, cause)| anyhow!("line {line}: {cause}"))
        })?;
        ensure!(has_names, "it is not PGN with tags, so it names no players");
        Ok(hasher.finish())
    }

    pub fn add(&mut self, game: &RecordedGame) -> Result<(), Flaw> {
        // Two names may differ only in the letter that was lost.
        let mut names = ["White", "Black"].into_iter().filter_map(|side| game.tag(side));
        if let Some(name) = names.find(|name| name.value.contains(char::REPLACEMENT_CHARACTER)) {
            let advice = "save the file as UTF-8, as `iconv -f latin1 -t utf8` does";
            return Err((name.line, format!("the name {:?} is not in UTF-8; {advice}", name.value)));
        }
        if let Err(reason) = self.add_game(game, game.white_half_points()?) {
            *self.left_out.entry(reason).or_default() += 1;
        }
        Ok(())
    }

    /// Or says why not.
    fn add_game(&mut self, game: &RecordedGame, white_half_points: Option<u8>) -> Result<(), &'static str> {
        let tag = |name| game.tag(name).map(|tag| tag.value.trim()).filter(|value| !["", "?", "-"].contains(value));
        if !game.is_chess() {
            return Err("as variants other than chess");
        }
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
        let book_plies =
            game.moves.iter().take_while(|mv| game.comments_on(mv).iter().any(|comment| marks_book(comment))).count();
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

    /// The sets of players whom games link.
    pub fn linked_groups(&self) -> Vec<Vec<usize>> {
        let mut opponents = vec![Vec::new(); self.names.len()];
        for game in &self.games {
            opponents[game.white].push(game.black);
            opponents[game.black].push(game.white);
        }
        let mut is_reached = vec![false; self.names.len()];
        let mut groups = Vec::new();
        for start in 0..self.names.len() {
            let mut linked = Vec::new();
            let mut open = vec![start];
            while let Some(player) = open.pop() {
                if !is_reached[player] {
                    is_reached[player] = true;
                    linked.push(player);
                    open.extend(&opponents[player]);
                }
            }
            if !linked.is_empty() {
                groups.push(linked);
            }
        }
        groups
    }
}

/// Match runners follow each move of the opening with `{book}`.
fn marks_book(comment: &str) -> bool {
    let first_word = comment.split(|character: char| !character.is_alphabetic()).find(|word| !word.is_empty());
    first_word.is_some_and(|word| word.eq_ignore_ascii_case("book"))
}

/// Fails after Ctrl-C.
struct Interruptible<'a> {
    input: &'a mut dyn Read,
    interrupt: &'a Control,
}

impl Read for Interruptible<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        if self.interrupt.is_stopped() { Err(std::io::Error::other("interrupted")) } else { self.input.read(buffer) }
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
