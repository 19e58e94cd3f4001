//! Where the lines go: standard output, and the log.

use std::io::{self, Write};

use anyhow::Result;

use super::settings::{Level, Settings};
use super::{Persona, files};
use crate::lab::output::printable;
use crate::lab::players::outside::Log;
use crate::lab::system::console::remark;
use crate::search::Control;

pub struct Console {
    persona: Persona,
    /// The lines then go to standard error, so that the object is all of the output.
    is_json: bool,
    pub log: Option<Log>,
    least_logged: Level,
    interrupt: Control,
}

impl Console {
    pub fn new(persona: Persona, is_json: bool, settings: &Settings, interrupt: &Control) -> Result<Self> {
        Ok(Self {
            persona,
            is_json,
            log: files::open_log(&settings.log)?,
            least_logged: settings.log.level,
            interrupt: interrupt.clone(),
        })
    }

    pub fn say(&self, lines: impl IntoIterator<Item = String>) {
        let text: String = lines.into_iter().map(|line| printable(&line) + "\n").collect();
        let written = if self.is_json {
            io::stderr().write_all(text.as_bytes())
        } else {
            io::stdout().write_all(text.as_bytes())
        };
        // The other tools end when nobody listens. The lab has a run to finish.
        if written.is_err() && self.persona != Persona::Lab {
            self.interrupt.stop();
        }
    }

    /// fastchess has its warnings among the results, and cutechess-cli on standard error.
    pub fn warn(&self, lines: Vec<String>) {
        for line in &lines {
            self.note(Level::Warn, line);
        }
        if self.persona == Persona::Cutechess {
            lines.iter().for_each(|line| remark(&printable(&line.replacen("Warning;", "Warning:", 1))));
        } else {
            self.say(lines);
        }
    }

    /// For the log alone.
    pub fn note(&self, level: Level, text: &str) {
        if let Some(log) = self.log.as_ref().filter(|_| level >= self.least_logged) {
            log.note(&format!("{level:?}").to_uppercase(), &format!("fastchess --- {text}"));
        }
    }
}
