//! Tables and text as Markdown.

use super::{Table, printable};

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
