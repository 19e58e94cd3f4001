//! PGN as people and programs write it: each game's tags, main line and result. No move is checked here.

use super::Flaw;
use super::game::{DRAWS, RecordedGame, RecordedMove, Tag};

const MAX_NESTING: usize = 1000;
const OTHER_RESULTS: [&str; 3] = ["1-0", "0-1", "*"];

/// The games of a text. It ends after the first flaw.
pub struct Parser<'a> {
    pub rest: &'a str,
    /// The one on which the rest begins.
    pub line: usize,
    game: RecordedGame<'a>,
}

enum Step {
    GameGoesOn,
    GameIsOver,
}

impl<'a> Iterator for Parser<'a> {
    type Item = Result<RecordedGame<'a>, Flaw>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.take_until(|character| !character.is_whitespace());
            let line = self.line;
            if self.game.is_empty() {
                self.game.line = line;
                self.game.text = self.rest;
            }
            match self.step() {
                Ok(Step::GameGoesOn) => {}
                Ok(Step::GameIsOver) => {
                    let mut game = std::mem::take(&mut self.game);
                    game.text = game.text[..game.text.len() - self.rest.len()].trim_end();
                    if !game.is_empty() {
                        return Some(Ok(game));
                    } else if self.rest.is_empty() {
                        return None;
                    }
                }
                Err(cause) => {
                    *self = Self::new("", line);
                    return Some(Err((line, cause)));
                }
            }
        }
    }
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, line: usize) -> Self {
        Self { rest: text, line, game: RecordedGame::default() }
    }

    fn step(&mut self) -> Result<Step, String> {
        match self.rest.as_bytes().first() {
            None => return Ok(Step::GameIsOver),
            Some(b'[') => return self.read_tag(),
            Some(b'(') => self.skip_variation()?,
            Some(b'{' | b';' | b'%' | b'#') => {
                let comment = self.read_comment()?;
                if let Some(mv) = self.game.moves.last_mut() {
                    self.game.comments.push(comment);
                    mv.comments.end += 1;
                }
            }
            Some(b')' | b'}' | b']') => return Err(format!("{:?} closes nothing", &self.rest[..1])),
            Some(_) => return Ok(self.read_word()),
        }
        Ok(Step::GameGoesOn)
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        taken
    }

    fn take_until(&mut self, ends: impl FnMut(char) -> bool) -> &'a str {
        self.take(self.rest.find(ends).unwrap_or(self.rest.len()))
    }

    fn read_tag(&mut self) -> Result<Step, String> {
        let end = tag_end(self.rest).ok_or("this tag is not closed; a tag is [Name \"value\"]")?;
        let (name, quoted) = self.rest[1..end].split_once('"').unwrap_or_default();
        let name = name.trim();
        // In a list of results alone, nothing but the next game's tags ends a game.
        let is_next_games = ["Event", "White", "Black"].contains(&name) && self.game.tag(name).is_some();
        if is_next_games || !self.game.moves.is_empty() {
            return Ok(Step::GameIsOver);
        }
        let value = quoted.trim_end().strip_suffix('"').unwrap_or_default();
        let value = value.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\");
        self.game.tags.push(Tag { line: self.line, name, value });
        self.take(end + 1);
        Ok(Step::GameGoesOn)
    }

    fn read_comment(&mut self) -> Result<&'a str, String> {
        if !self.rest.starts_with('{') {
            return Ok(self.take_until(|character| character == '\n'));
        }
        let end = self.rest.find('}').ok_or("this comment is never closed")?;
        Ok(self.take(end + 1))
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
                Some(b'(') => depth += 1,
                Some(b')') => depth -= 1,
                Some(_) => {
                    self.read_comment()?;
                    continue;
                }
            }
            self.take(1);
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// A result, or any of a move's number, the move and its annotations.
    fn read_word(&mut self) -> Step {
        let ends =
            |character: char| character.is_whitespace() || matches!(character, '[' | ']' | '(' | ')' | '{' | '}' | ';');
        let word = self.rest.split(ends).next().unwrap_or_default();
        let unnumbered = word.trim_start_matches(|character: char| character.is_ascii_digit());
        let is_numbered = unnumbered.is_empty() || unnumbered.starts_with(['.', '…']);
        // A list of lines with neither tags nor results starts each at move 1.
        if is_numbered && word.strip_suffix(unnumbered) == Some("1") && self.game.moves.len() > 1 {
            return Step::GameIsOver;
        }
        self.take(word.len());
        if DRAWS.contains(&word) || OTHER_RESULTS.contains(&word) {
            self.game.result = Some(word);
            return Step::GameIsOver;
        }
        let text = if is_numbered { unnumbered } else { word }.trim_start_matches(['.', '…']);
        let text = text.split('$').next().unwrap_or_default().trim_end_matches('*');
        // What is left may be only an annotation, such as `!?`, `+-` or `e.p.`.
        if text != "e.p." && (text.contains(|character: char| character.is_ascii_alphanumeric()) || text == "--") {
            let comments = self.game.comments.len()..self.game.comments.len();
            self.game.moves.push(RecordedMove { line: self.line, text, comments });
        }
        if word.ends_with('*') { Step::GameIsOver } else { Step::GameGoesOn }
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
