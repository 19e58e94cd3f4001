//! A run as documents: HTML, Markdown, CSV and JSON.

mod boards;
mod command;
mod csv;
pub mod html;
mod lost_pairs;
mod markdown;
mod players;
pub mod sources;

use std::fs;
use std::io::BufRead;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use self::lost_pairs::LostPairs;
use self::sources::Source;
use super::experiments::{self, Question};
use super::output::{Output, Table};
use super::runs::{LogReader, Standings};
use super::system::{files, products};
use crate::search::Control;
use crate::variants::Family;

pub struct Contents {
    pub summary: Output,
    standings: Standings,
    title: String,
    players: Table,
    sources: Vec<Source>,
    /// Only a match has them.
    lost: LostPairs,
    /// It plays the same games, into a new folder.
    command: String,
}

impl Contents {
    pub fn new(mut log: LogReader<impl BufRead>, family: &Family, interrupt: &Control) -> Result<Self> {
        let mut standings = experiments::begin(log.plan.clone());
        let mut lost = LostPairs::default();
        log.replay(&mut standings, interrupt, |standings, _, pair| {
            let is_repeat = standings.results.latest_repeats > 0;
            if matches!(standings.plan.question, Question::Match) && !is_repeat {
                lost.consider(pair);
            }
            Ok(())
        })?;
        let plan = &standings.plan;
        let mut summary = experiments::summarize(&standings);
        summary.whole_json(family);
        if let Some(error) = summary.error.take() {
            summary.say(format!("No verdict: {error}."));
        }
        if matches!(plan.question, Question::Match) {
            let shown: Vec<_> = lost.shown.iter().map(|(lost, _)| lost).collect();
            summary.note(json!({"lost_pairs": shown}));
        }
        let title = format!("{} {}", products::TITLE_START, plan.question.name());
        Ok(Self {
            summary,
            title,
            players: players::table(&plan.players),
            sources: sources::of(&plan.players),
            lost,
            command: command::to_reproduce(&standings),
            standings,
        })
    }

    /// Names and texts.
    pub fn files(&self) -> Result<Vec<(&'static str, String)>> {
        let mut files = vec![
            (products::REPORT_PAGE, html::page(self)),
            (products::REPORT_MARKDOWN, markdown::page(self)),
            (products::REPORT_TABLE, csv::table(&self.standings)?),
            (products::REPORT_JSON, format!("{:#}\n", self.summary.json)),
        ];
        if !self.lost.are_all_shown() {
            files.push((products::LOST_PAIRS_TABLE, csv::lost_pairs(&self.lost.all)?));
        }
        Ok(files)
    }

    /// Those of a match.
    fn names(&self) -> [&str; 2] {
        self.standings.plan.names(&self.standings.plan.pairings[0])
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
