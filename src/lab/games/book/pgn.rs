//! Reading PGN as a book: each game's main line leads to one opening.

use super::{Flaw, is_remark};
use crate::chess::{Position, Rules};

const MAX_NESTING: usize = 1000;
/// The fifth is how "½-½" reads from a file in Latin-1.
const RESULTS: [&str; 7] = ["1-0", "0-1", "1/2-1/2", "½-½", "\u{fffd}-\u{fffd}", "1/2", "*"];

/// Whether the first line that says anything is PGN's: a FEN begins with a word that has slashes and letters.
pub fn is_pgn(text: &str) -> bool {
    let first = text.lines().find(|line| !is_remark(line)).and_then(|line| line.split_whitespace().next());
    first.is_some_and(|word| word.starts_with(['[', '{']) || !word.contains('/'))
}

/// The FEN of each game's last position, one on a line.
pub fn final_positions(text: &str) -> Result<String, Flaw> {
    let mut reader = Reader { rest: text, start: Position::start(), game: None, has_moves: false, fens: String::new() };
    loop {
        reader.rest = reader.rest.trim_start();
        let at = text.len() - reader.rest.len();
        if reader.rest.is_empty() {
            reader.end_game();
            return Ok(reader.fens);
        }
        reader.step().map_err(|cause| (1 + text[..at].matches('\n').count(), cause))?;
    }
}

struct Reader<'a> {
    rest: &'a str,
    start: Position,
    /// `None` between games.
    game: Option<Position>,
    has_moves: bool,
    fens: String,
}

impl<'a> Reader<'a> {
    fn step(&mut self) -> Result<(), String> {
        match self.rest.as_bytes()[0] {
            b'[' => self.tag(),
            b'(' => self.skip_variation(),
            b'{' | b';' | b'%' | b'#' => self.skip_comment(),
            b')' | b'}' | b']' => Err(format!("{:?} closes nothing", &self.rest[..1])),
            _ => {
                let word = self.take_until(|character| character.is_whitespace() || "[](){};".contains(character));
                self.word(word)
            }
        }
    }

    fn take_until(&mut self, ends: impl FnMut(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        taken
    }

    fn tag(&mut self) -> Result<(), String> {
        let end = tag_end(self.rest).ok_or("this tag is not closed; a tag is [Name \"value\"]")?;
        let tag = &self.rest[..end];
        self.rest = &self.rest[end + 1..];
        let (name, value) = tag[1..].split_once('"').unwrap_or_default();
        if self.has_moves {
            self.end_game();
        }
        let game = self.game.get_or_insert_with(|| self.start.clone());
        if name.trim().eq_ignore_ascii_case("FEN") {
            *game = Position::from_fen(value.trim_end().trim_end_matches('"'), Rules::Chess960)
                .map_err(|error| error.to_string())?;
        }
        Ok(())
    }

    fn skip_comment(&mut self) -> Result<(), String> {
        if self.rest.starts_with('{') {
            self.rest = self.rest.split_once('}').ok_or("this comment is never closed")?.1;
        } else {
            self.take_until(|character| character == '\n');
        }
        Ok(())
    }

    fn skip_variation(&mut self) -> Result<(), String> {
        let mut depth = 0;
        loop {
            self.take_until(|character| "(){;".contains(character));
            match self.rest.as_bytes().first() {
                None => return Err("this variation is never closed".into()),
                Some(b'(') if depth == MAX_NESTING => {
                    return Err(format!("variations may nest at most {MAX_NESTING} deep"));
                }
                Some(b'(') => (depth, self.rest) = (depth + 1, &self.rest[1..]),
                Some(b')') => (depth, self.rest) = (depth - 1, &self.rest[1..]),
                Some(_) => self.skip_comment()?,
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    fn word(&mut self, word: &str) -> Result<(), String> {
        if RESULTS.contains(&word) {
            self.end_game();
            return Ok(());
        }
        let (number, unnumbered) =
            word.split_at(word.find(|character: char| !character.is_ascii_digit()).unwrap_or(word.len()));
        let is_numbered = unnumbered.is_empty() || unnumbered.starts_with(['.', '…']);
        // A list of lines with neither tags nor results starts each at move 1.
        if number == "1" && self.game.as_ref().is_some_and(|game| game.fullmove() > 1) && self.has_moves {
            self.end_game();
        }
        let san = if is_numbered { unnumbered } else { word }.trim_start_matches(['.', '…']);
        let san = san.split('$').next().unwrap_or_default().trim_end_matches('*');
        // What is left may be only an annotation, such as `!?`, `+-` or `e.p.`.
        if san != "e.p." && (san.contains(|character: char| character.is_ascii_alphanumeric()) || san == "--") {
            let game = self.game.get_or_insert_with(|| self.start.clone());
            let mv = game.parse_san(san).or_else(|error| game.parse_uci(san).map_err(|_| error.to_string()))?;
            (*game, self.has_moves) = (game.play(mv), true);
        }
        if word.ends_with('*') {
            self.end_game();
        }
        Ok(())
    }

    fn end_game(&mut self) {
        self.fens.extend(self.game.take().map(|position| format!("{position}\n")));
        self.has_moves = false;
    }
}

/// Names often hold quotes and backslashes that nobody escaped. So a tag ends at the first bracket after a
/// quote that is not escaped, or failing that, after one that seems to be.
fn tag_end(text: &str) -> Option<usize> {
    let mut fallback = None;
    for (end, _) in text.match_indices([']', '\n']).take_while(|&(_, found)| found == "]") {
        match text[..end].trim_end().strip_suffix('"') {
            Some(value) if value.ends_with('\\') && !value.ends_with("\\\\") => fallback = Some(end),
            Some(_) => return Some(end),
            None => {}
        }
    }
    fallback
}
