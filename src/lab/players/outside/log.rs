//! One file for all that the engines say and are told, as it happens.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Instant, SystemTime};

use anyhow::{Context, Result};

use super::transcript::Voice;
use crate::lab::output::printable;
use crate::lab::system::console::warn;

/// Clones write to the same place.
#[derive(Clone)]
pub struct Log {
    /// `None` once a write has failed.
    sink: Arc<Mutex<Option<Box<dyn Write + Send>>>>,
    layout: Layout,
}

#[derive(Clone, Copy)]
enum Layout {
    /// As fastchess has it, since tools read that: a label, the time of day, the job, and an arrow.
    Labelled,
    /// As cutechess-cli's `-debug` has it: the milliseconds since this time, and a mark.
    Debug(Instant),
}

impl Log {
    /// Each line is written at once, so that a kill loses none.
    pub fn appending_to(path: &Path) -> Result<Self> {
        let file = File::options().create(true).append(true).open(path);
        Ok(Self::new(file.with_context(|| format!("writing {}", path.display()))?))
    }

    pub fn new(sink: impl Write + Send + 'static) -> Self {
        Self { sink: Arc::new(Mutex::new(Some(Box::new(sink)))), layout: Layout::Labelled }
    }

    pub fn buffered(sink: impl Write + Send + 'static) -> Self {
        Self::new(BufWriter::new(sink))
    }

    pub fn on_standard_output() -> Self {
        Self { layout: Layout::Debug(Instant::now()), ..Self::new(io::stdout()) }
    }

    /// A line of the runner's own.
    pub fn note(&self, label: &str, text: &str) {
        self.write(&labelled(label, "", text));
    }

    pub(super) fn note_engine(&self, name: &str, job: usize, voice: Voice, text: &str) {
        let text = match (self.layout, voice) {
            (Layout::Labelled, Voice::Lab) => format!("{name} <--- {text}"),
            (Layout::Labelled, Voice::Engine) => format!("{name} ---> {text}"),
            (Layout::Labelled, Voice::StandardError) => format!("<stderr> {name} ---> {text}"),
            (Layout::Debug(_), voice) => format!("{}{name}({job}): {text}", voice.mark()),
        };
        self.write(&match self.layout {
            Layout::Labelled => labelled("Engine", &job.to_string(), &text),
            Layout::Debug(start) => format!("{} {}\n", start.elapsed().as_millis(), printable(&text)),
        });
    }

    /// The games matter more than their log, so they go on without it.
    fn write(&self, line: &str) {
        let mut sink = self.sink.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(Err(error)) = sink.as_mut().map(|sink| sink.write_all(line.as_bytes())) {
            warn(&format!("the log ends here, since it cannot be written: {error}"));
            *sink = None;
        }
    }
}

fn labelled(label: &str, job: &str, text: &str) -> String {
    let now = humantime::format_rfc3339_micros(SystemTime::now()).to_string();
    let time_of_day = now.trim_end_matches('Z').rsplit('T').next().unwrap_or_default();
    format!("[{label:<6}] [{time_of_day}] <{job:>3}> {}\n", printable(text))
}
