//! The report without its charts, for a pull request or a forum.

use super::Contents;
use crate::lab::output::{Block, Table, printable};

pub fn page(contents: &Contents) -> String {
    let mut page = format!("# {}\n\n", contents.title());
    for block in &contents.summary.blocks {
        page += &match block {
            Block::Text(text) => text.trim_end().lines().map(|line| escape(line) + "\n\n").collect(),
            Block::Table(rows) => table(rows),
        };
    }
    let (players, command) = (table(&contents.players()), printable(&contents.command()));
    page + &format!("## Players\n\n{players}## To reproduce\n\n    {command}\n")
}

pub fn table(table: &Table) -> String {
    let line = |cells: &Vec<String>| {
        format!("| {} |\n", cells.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(" | "))
    };
    let rules: String =
        (0..table.headings.len()).map(|column| if table.is_numeric(column) { "--:|" } else { "---|" }).collect();
    format!("{}|{rules}\n{}\n", line(&table.headings), table.rows.iter().map(line).collect::<String>())
}

pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        if "\\`*_[]<>|#&~$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
