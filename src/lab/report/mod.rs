//! A run as documents: HTML, Markdown, CSV and JSON.

mod command;
mod csv;
mod html;
mod markdown;
mod players;

use std::fs;
use std::io::BufRead;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use super::experiments;
use super::output::{Output, Table};
use super::runs::{LogReader, Standings};
use super::system::files;
use crate::search::Control;
use crate::variants::Family;

pub struct Contents {
    pub summary: Output,
    standings: Standings,
    title: String,
    players: Table,
    /// It plays the same games, into a new folder.
    command: String,
}

impl Contents {
    pub fn new(mut log: LogReader<impl BufRead>, family: &Family, interrupt: &Control) -> Result<Self> {
        let mut standings = experiments::begin(log.plan.clone());
        log.replay(&mut standings, interrupt, |_, _, _| Ok(()))?;
        let plan = &standings.plan;
        let mut summary = experiments::summarize(&standings);
        summary.whole_json(family);
        if let Some(error) = summary.error.take() {
            summary.say(format!("No verdict: {error}."));
        }
        let title = format!("standpat-lab {}", plan.question.name());
        Ok(Self {
            summary,
            title,
            players: players::table(&plan.players),
            command: command::to_reproduce(&standings),
            standings,
        })
    }

    /// Names and texts.
    pub fn files(&self) -> Result<[(&'static str, String); 4]> {
        Ok([
            ("report.html", html::page(self)),
            ("report.md", markdown::page(self)),
            ("report.csv", csv::table(&self.standings)?),
            ("report.json", format!("{:#}\n", self.summary.json)),
        ])
    }
}

/// Writes the documents of the run in `folder` to `out`.
pub fn write(folder: &Path, out: &Path, family: &Family, interrupt: &Control) -> Result<Output> {
    let contents = Contents::new(LogReader::open(folder)?, family, interrupt)?;
    fs::create_dir_all(out).with_context(|| format!("making {}", out.display()))?;
    let mut paths = Vec::new();
    for (name, text) in contents.files()? {
        files::replace_with(&out.join(name), text)?;
        paths.push(out.join(name).display().to_string());
    }
    let mut output = Output::sentence(format!("Wrote {}", paths.join(", ")), contents.summary.json);
    output.note(json!({"files": paths}));
    Ok(output)
}
