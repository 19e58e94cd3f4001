//! What was said to and by an engine, kept in case it forfeits.

use std::fmt::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::Log;

/// Beyond this the older half of a game's lines go, so that an engine that floods cannot fill the memory.
const MOST_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Voice {
    Lab,
    Engine,
    StandardError,
}

impl Voice {
    pub fn mark(self) -> char {
        match self {
            Self::Lab => '>',
            Self::Engine => '<',
            Self::StandardError => '!',
        }
    }
}

/// Where a copy of each line goes, and under what name.
#[derive(Clone)]
pub struct Tap {
    pub log: Log,
    pub name: String,
    pub job: usize,
}

/// Lines in one piece of text, so that a line costs no allocation.
#[derive(Default)]
struct Passage {
    text: String,
    lines: Vec<Line>,
}

struct Line {
    time: Instant,
    voice: Voice,
    length: usize,
}

#[derive(Default)]
struct Passages {
    /// The engine's start, which is kept from game to game.
    start: Passage,
    game: Passage,
    dropped: usize,
    tap: Option<Tap>,
}

/// Clones share their lines.
#[derive(Clone, Default)]
pub struct Transcript(Arc<Mutex<Passages>>);

impl Transcript {
    pub fn copy_to(&self, tap: Option<Tap>) {
        self.passages().tap = tap;
    }

    pub fn note(&self, voice: Voice, text: &str) {
        let Passages { game, dropped, tap, .. } = &mut *self.passages();
        if let Some(Tap { log, name, job }) = tap {
            log.note_engine(name, *job, voice, text);
        }
        game.text += text;
        game.lines.push(Line { time: Instant::now(), voice, length: text.len() });
        if game.text.len() + size_of_val(&game.lines[..]) > MOST_BYTES {
            let older = game.lines.len().div_ceil(2);
            game.text.drain(..game.lines.drain(..older).map(|line| line.length).sum::<usize>());
            *dropped += older;
        }
    }

    /// Forgets the process before.
    pub fn begin_process(&self) {
        let mut passages = self.passages();
        *passages = Passages { tap: passages.tap.take(), ..Passages::default() };
    }

    /// Forgets the game before, and keeps the engine's start.
    pub fn begin_game(&self) {
        let Passages { start, game, dropped, .. } = &mut *self.passages();
        if start.lines.is_empty() {
            std::mem::swap(start, game);
        }
        game.text.clear();
        game.lines.clear();
        *dropped = 0;
    }

    /// Each line has its time in seconds, and `>` if the lab said it, `<` the engine, or `!` its standard error.
    pub fn text(&self) -> String {
        let passages = self.passages();
        let mut text = String::new();
        let mut origin = None;
        for (index, (line, words)) in passages.start.read().chain(passages.game.read()).enumerate() {
            if index == passages.start.lines.len() && passages.dropped > 0 {
                let _ = writeln!(text, "({} lines are left out)", passages.dropped);
            }
            let seconds = (line.time - *origin.get_or_insert(line.time)).as_secs_f64();
            let _ = writeln!(text, "{seconds:9.3} {} {words}", line.voice.mark());
        }
        text
    }

    /// The last thing on standard error, which is often why an engine died.
    pub fn last_complaint(&self) -> Option<String> {
        let passages = self.passages();
        let all = passages.start.read().chain(passages.game.read());
        let (_, words) = all.filter(|(line, words)| line.voice == Voice::StandardError && !words.is_empty()).last()?;
        Some(words.chars().take(200).collect())
    }

    fn passages(&self) -> MutexGuard<'_, Passages> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Passage {
    fn read(&self) -> impl Iterator<Item = (&Line, &str)> {
        let mut end = 0;
        self.lines.iter().map(move |line| {
            end += line.length;
            (line, &self.text[end - line.length..end])
        })
    }
}
