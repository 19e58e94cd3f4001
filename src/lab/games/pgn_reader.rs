//! Reading PGN as people and programs write it: each game's tags, main line and result. No move is checked here.

const MAX_NESTING: usize = 1000;
/// The last is how "½-½" reads from a file in Latin-1 that claims to be UTF-8.
pub const DRAWS: [&str; 5] = ["1/2-1/2", "1/2", "0.5-0.5", "½-½", "\u{fffd}-\u{fffd}"];
const OTHER_RESULTS: [&str; 3] = ["1-0", "0-1", "*"];

/// A line's number, and what is wrong there.
pub type Flaw = (usize, String);

#[derive(Default)]
pub struct RecordedGame<'a> {
    /// Where it starts.
    pub line: usize,
    tags: Vec<Tag<'a>>,
    pub moves: Vec<RecordedMove<'a>>,
    /// As it stands after the moves.
    pub result: Option<&'a str>,
}

pub struct Tag<'a> {
    pub line: usize,
    name: &'a str,
    pub value: String,
}

pub struct RecordedMove<'a> {
    pub line: usize,
    pub text: &'a str,
    /// Match runners follow each move of the opening with `{book}`.
    pub is_from_book: bool,
}

impl RecordedGame<'_> {
    pub fn tag(&self, name: &str) -> Option<&Tag<'_>> {
        self.tags.iter().rfind(|tag| tag.name.eq_ignore_ascii_case(name))
    }

    fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.moves.is_empty()
    }
}

/// The games of a text. It ends after the first flaw.
pub struct PgnReader<'a> {
    rest: &'a str,
    line: usize,
    game: RecordedGame<'a>,
}

enum Step {
    GameGoesOn,
    GameIsOver,
}

impl<'a> Iterator for PgnReader<'a> {
    type Item = Result<RecordedGame<'a>, Flaw>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.take_until(|character| !character.is_whitespace());
            let line = self.line;
            if self.game.is_empty() {
                self.game.line = line;
            }
            match self.step() {
                Ok(Step::GameGoesOn) => {}
                Ok(Step::GameIsOver) => {
                    let game = std::mem::take(&mut self.game);
                    if !game.is_empty() {
                        return Some(Ok(game));
                    } else if self.rest.is_empty() {
                        return None;
                    }
                }
                Err(cause) => {
                    *self = Self::new("");
                    return Some(Err((line, cause)));
                }
            }
        }
    }
}

impl<'a> PgnReader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1, game: RecordedGame::default() }
    }

    fn step(&mut self) -> Result<Step, String> {
        match self.rest.as_bytes().first() {
            None => return Ok(Step::GameIsOver),
            Some(b'[') => return self.read_tag(),
            Some(b'(') => self.skip_variation()?,
            Some(b'{' | b';' | b'%' | b'#') => {
                let comment = self.read_comment()?;
                let first_word =
                    comment.split(|character: char| !character.is_alphabetic()).find(|word| !word.is_empty());
                if let Some(mv) = self.game.moves.last_mut() {
                    mv.is_from_book |= first_word.is_some_and(|word| word.eq_ignore_ascii_case("book"));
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
        self.line += taken.matches('\n').count();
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
        let ends = |character: char| character.is_whitespace() || "[](){};".contains(character);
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
            self.game.moves.push(RecordedMove { line: self.line, text, is_from_book: false });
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
