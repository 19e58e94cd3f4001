//! Rows of text under headings.

use super::printable;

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

    pub(super) fn to_text(&self) -> String {
        let lines = || [&self.headings].into_iter().chain(&self.rows);
        let width = |column: usize| lines().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let layout: Vec<(usize, bool)> =
            (0..self.headings.len()).map(|column| (width(column), self.is_numeric(column))).collect();
        let mut text = String::new();
        for line in lines() {
            let mut padded = String::new();
            for (cell, &(width, is_numeric)) in line.iter().zip(&layout) {
                let gap = " ".repeat(width - cell.chars().count());
                padded += &if is_numeric { gap + &printable(cell) } else { printable(cell) + &gap };
                padded += "  ";
            }
            text += padded.trim_end();
            text.push('\n');
        }
        text
    }
}
