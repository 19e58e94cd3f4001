//! `list`, `book` and `completions`: commands that only print what is there.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::Cli;
use super::Lab;
use crate::knobs::Knobs;
use crate::lab::games::book;
use crate::lab::output::{Output, Table};
use crate::variants::describe::{knob_json, knobs_json};

/// Show the variants, and how each differs from its parent.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab list --json")]
pub struct List {}

impl List {
    pub fn run(self, Lab { family, .. }: &Lab) -> Result<Output> {
        let (mut table, mut variants) = (Table::new(["Variant", "Extends", "Changes", "Description"]), Vec::new());
        for variant in family.variants() {
            let parent = variant.parent.and_then(|name| family.named(name)).map_or(&Knobs::BASE, |parent| parent.knobs);
            let changed: Vec<_> = variant.knobs.differences(parent).collect();
            let settings: Vec<_> =
                changed.iter().map(|knob| format!("{}={}", knob.name, knob.value(variant.knobs))).collect();
            let changes = match variant.parent {
                None => format!("{} knobs from all off", settings.len()),
                Some(_) if settings.is_empty() => "none at present".into(),
                Some(_) => settings.join(", "),
            };
            table.row([
                variant.name().into(),
                variant.parent.unwrap_or("-").into(),
                changes,
                variant.description().into(),
            ]);
            let changes: Map<String, Value> =
                changed.iter().map(|knob| (knob.name.into(), knob_json(knob, variant.knobs))).collect();
            variants.push(json!({
                "name": variant.name(),
                "description": variant.description(),
                "extends": variant.parent,
                "changes": changes,
                "knobs": knobs_json(variant.knobs),
            }));
        }
        let mut output = Output { json: json!({"variants": variants}), ..Output::default() };
        output.show(table);
        Ok(output)
    }
}

/// Check a book, and print its positions as FEN.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab book openings.pgn.zip > openings.fen")]
pub struct Book {
    /// EPD, FEN or PGN, plain, gzipped or zipped.
    file: PathBuf,
}

impl Book {
    pub fn run(self, _: &Lab) -> Result<Output> {
        let book = book::Book::read(&self.file)?;
        let mut output =
            Output::sentence(String::from_iter(fens(&book).map(|fen| fen + "\n")), json!({"sha256": book.sha256}));
        output.note_when_asked(move |_| Value::from_iter([("positions", Value::from_iter(fens(&book)))]));
        Ok(output)
    }
}

fn fens(book: &book::Book) -> impl Iterator<Item = String> {
    (0..book.len()).map(|index| book.get(index).to_string())
}

/// Print a script of completions for a shell.
#[derive(clap::Args)]
#[command(
    after_help = "Example: standpat-lab completions bash > ~/.local/share/bash-completion/completions/standpat-lab"
)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, _: &Lab) -> Result<Output> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut <Cli as clap::CommandFactory>::command(), "standpat-lab", &mut script);
        let script = String::from_utf8(script)?;
        Ok(Output::sentence(script.clone(), json!({"script": script})))
    }
}
