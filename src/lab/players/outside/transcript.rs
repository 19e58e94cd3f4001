//! What was said to and by an engine, kept in case it forfeits.

use std::collections::VecDeque;
use std::fmt::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

/// Beyond this the oldest lines go, so that an engine that floods cannot fill the memory.
const MOST_BYTES: usize = 4 << 20;

#[derive(Clone, Copy)]
pub enum Voice {
    Lab,
    Engine,
    StandardError,
}

struct Line {
    time: Instant,
    voice: Voice,
    text: String,
}

#[derive(Default)]
struct Lines {
    /// The engine's start, which is kept from game to game.
    start: Vec<Line>,
    game: VecDeque<Line>,
    game_bytes: usize,
    dropped: usize,
}

/// Clones share their lines.
#[derive(Clone, Default)]
pub struct Transcript(Arc<Mutex<Lines>>);

impl Transcript {
    pub fn note(&self, voice: Voice, text: &str) {
        let size = |text: &str| text.len() + size_of::<Line>();
        let mut lines = self.lines();
        lines.game.push_back(Line { time: Instant::now(), voice, text: text.into() });
        lines.game_bytes += size(text);
        while lines.game_bytes > MOST_BYTES
            && let Some(oldest) = lines.game.pop_front()
        {
            lines.game_bytes -= size(&oldest.text);
            lines.dropped += 1;
        }
    }

    /// Forgets the game before, and keeps the engine's start.
    pub fn begin_game(&self) {
        let mut lines = self.lines();
        let Lines { start, game, .. } = std::mem::take(&mut *lines);
        lines.start = if start.is_empty() { game.into() } else { start };
    }

    /// Each line has its time in seconds, and `>` if the lab said it, `<` the engine, or `!` its standard error.
    pub fn text(&self) -> String {
        let lines = self.lines();
        let mut text = String::new();
        let mut origin = None;
        for (index, line) in lines.start.iter().chain(&lines.game).enumerate() {
            if index == lines.start.len() && lines.dropped > 0 {
                let _ = writeln!(text, "({} lines are left out)", lines.dropped);
            }
            let seconds = (line.time - *origin.get_or_insert(line.time)).as_secs_f64();
            let mark = match line.voice {
                Voice::Lab => '>',
                Voice::Engine => '<',
                Voice::StandardError => '!',
            };
            let _ = writeln!(text, "{seconds:9.3} {mark} {}", line.text);
        }
        text
    }

    /// The last thing on standard error, which is often why an engine died.
    pub fn last_complaint(&self) -> Option<String> {
        let lines = self.lines();
        let mut all = lines.start.iter().chain(&lines.game);
        let line = all.rfind(|line| matches!(line.voice, Voice::StandardError) && !line.text.is_empty())?;
        Some(line.text.chars().take(200).collect())
    }

    fn lines(&self) -> MutexGuard<'_, Lines> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
