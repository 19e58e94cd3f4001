//! What a command has to say, apart from the form that it is shown in.

pub mod charts;
pub mod markdown;
mod shell;
pub mod svg;
mod table;

use serde::Serialize;
use serde_json::{Map, Value, json};

pub use self::shell::{lab_line, shell_line};
pub use self::table::Table;
use crate::variants::Family;

/// What a command has found. Its fields are the JSON, and `render` says the same to people.
pub trait Findings: Serialize {
    fn render(&self, output: &mut Output);

    fn to_output(&self) -> Output {
        let mut output = Output { json: json!(self), ..Output::default() };
        self.render(&mut output);
        output
    }
}

#[derive(Default)]
pub struct Output {
    pub blocks: Vec<Block>,
    /// Only a report shows them.
    pub plots: Vec<Plot>,
    pub json: Value,
    /// Fields of the JSON that take too long to work out for a reader who does not ask.
    pub slow_json: Option<SlowFields>,
    /// Why what is said here is no answer.
    pub error: Option<String>,
    pub exit: Exit,
    pub gist: Gist,
    /// The further play that would decide the nearest verdict that is still open.
    pub more_seconds: Option<f64>,
    /// What to do next, said after all the rest.
    pub last_words: Option<String>,
}

/// A run's answer in a line, for a list of runs.
#[derive(Default, Serialize)]
pub struct Gist {
    pub result: Option<String>,
    pub verdict: Option<String>,
}

/// They may need to run a player.
type SlowFields = Box<dyn FnOnce(&Family) -> Value + Send>;

pub struct Plot {
    pub heading: String,
    pub svg: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Exit {
    #[default]
    Done = 0,
    SprtFailed = 1,
    /// What clap gives for a bad command line, too.
    Error = 2,
    SprtUndecided = 3,
    Interrupted = 130,
}

pub enum Block {
    Text(String),
    Table(Table),
}

impl Output {
    pub fn sentence(text: impl Into<String>, json: Value) -> Self {
        Self { blocks: vec![Block::Text(text.into())], json, ..Self::default() }
    }

    /// Adds the fields of an object to the JSON.
    pub fn note(&mut self, fields: Value) {
        self.json = joined([self.json.take(), fields]);
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Text(text.into()));
    }

    pub fn note_when_asked(&mut self, fields: impl FnOnce(&Family) -> Value + Send + 'static) {
        self.slow_json = Some(Box::new(fields));
    }

    pub fn whole_json(&mut self, family: &Family) -> &Value {
        if let Some(fields) = self.slow_json.take() {
            self.note(fields(family));
        }
        &self.json
    }

    /// A table without rows is left out.
    pub fn show(&mut self, table: Table) {
        if !table.rows.is_empty() {
            self.blocks.push(Block::Table(table));
        }
    }

    pub fn plot(&mut self, heading: impl Into<String>, canvas: svg::Canvas) {
        self.plots.push(Plot { heading: heading.into(), svg: canvas.finish() });
    }

    pub fn fail(&mut self, error: String) {
        self.note(json!({"error": error}));
        self.error = Some(error);
        self.exit = Exit::Error;
    }

    /// For a terminal. Tables are set apart by blank lines.
    pub fn to_text(&self) -> String {
        let mut text = String::new();
        for block in &self.blocks {
            match block {
                Block::Text(lines) => text.extend(lines.lines().map(|line| printable(line) + "\n")),
                Block::Table(table) if text.is_empty() || text.ends_with("\n\n") => text += &(table.to_text() + "\n"),
                Block::Table(table) => text += &format!("\n{}\n", table.to_text()),
            }
        }
        text.truncate(text.trim_end().len());
        text
    }
}

/// The fields of several objects in one.
pub fn joined(objects: impl IntoIterator<Item = Value>) -> Value {
    let fields = |object| if let Value::Object(fields) = object { fields } else { Map::new() };
    objects.into_iter().flat_map(fields).collect()
}

/// Such as `12.5%`.
pub fn percent(share: f64) -> String {
    if share.is_finite() { format!("{:.1}%", 100.0 * share) } else { "-".into() }
}

pub fn p_text(p_value: f64) -> String {
    if p_value < 0.001 { "<0.001".into() } else { format!("{p_value:.3}") }
}

/// Users' text must not steer a terminal, or break a line.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Users' text must stay text in a page or a plot.
pub fn escape_html(text: &str) -> String {
    html_escape::encode_quoted_attribute(&printable(text)).into()
}
