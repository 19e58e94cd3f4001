//! What a command has to say, apart from the form that it is shown in.

pub mod svg;

use serde_json::{Map, Value};

#[derive(Default)]
pub struct Output {
    pub blocks: Vec<Block>,
    pub json: Value,
    pub exit: Exit,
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
        Self { blocks: vec![Block::Text(text.into())], json, exit: Exit::Done }
    }

    /// Adds the fields of an object to the JSON.
    pub fn note(&mut self, fields: Value) {
        self.json = joined([self.json.take(), fields]);
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Text(text.into()));
    }

    pub fn show(&mut self, table: Table) {
        self.blocks.push(Block::Table(table));
    }

    /// For a terminal. Tables are set apart by blank lines.
    pub fn to_text(&self) -> String {
        let mut text = String::new();
        for block in &self.blocks {
            match block {
                Block::Text(lines) => lines.lines().for_each(|line| text += &(printable(line) + "\n")),
                Block::Table(table) if text.is_empty() || text.ends_with("\n\n") => text += &(table.to_text() + "\n"),
                Block::Table(table) => text += &format!("\n{}\n", table.to_text()),
            }
        }
        text.trim_end().into()
    }
}

pub struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(headings: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { headings: headings.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        let mut cells: Vec<_> = cells.into_iter().collect();
        cells.resize(self.headings.len(), String::new());
        self.rows.push(cells);
    }

    /// Whether a column holds figures, which are set to the right.
    pub fn is_numeric(&self, column: usize) -> bool {
        let is_figure =
            |cell: &str| cell.is_empty() || cell.starts_with(|c: char| c.is_ascii_digit() || "+-<>".contains(c));
        column > 0 && self.rows.iter().all(|row| is_figure(&row[column]))
    }

    fn to_text(&self) -> String {
        let lines = || [&self.headings].into_iter().chain(&self.rows);
        let layout: Vec<(usize, bool)> = (0..self.headings.len())
            .map(|column| {
                (lines().map(|line| line[column].chars().count()).max().unwrap_or(0), self.is_numeric(column))
            })
            .collect();
        let pad = |(cell, &(width, is_numeric)): (&String, &(usize, bool))| {
            let (cell, gap) = (printable(cell), " ".repeat(width - cell.chars().count()));
            if is_numeric { gap + &cell + "  " } else { cell + &gap + "  " }
        };
        lines()
            .map(|line| line.iter().zip(&layout).map(pad).collect::<String>().trim_end().to_string() + "\n")
            .collect()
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

/// Users' text must not steer a terminal, or break a line.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Users' text must stay text in a page or a plot.
pub fn escape_html(text: &str) -> String {
    html_escape::encode_quoted_attribute(&printable(text)).into()
}
