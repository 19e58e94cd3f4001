//! One page that needs no other file. Only its boards need a script.

use super::{Contents, boards};
use crate::lab::output::{Block, Table, escape_html as escape};

pub fn page(contents: &Contents) -> String {
    let note = contents.standings.plan.note.as_ref();
    let mut body = note.map_or(String::new(), |note| format!("<p><b>{}</b></p>\n", escape(note)));
    for block in &contents.summary.blocks {
        body += &match block {
            Block::Text(text) => {
                format!("<p>{}</p>\n", text.trim_end().lines().map(escape).collect::<Vec<_>>().join("<br>"))
            }
            Block::Table(rows) => table(rows),
        };
    }
    for plot in &contents.summary.plots {
        body += &format!("<h2>{}</h2>\n{}\n", escape(&plot.heading), plot.svg);
    }
    body += &format!("<h2>Players</h2>\n{}", table(&contents.players));
    body.extend(contents.sources.iter().map(|source| source.to_html()));
    body += &format!("<h2>To reproduce</h2>\n<pre>{}</pre>\n", escape(&contents.command));
    body += &boards::section(&contents.lost, contents.names());
    document(&contents.title, &body)
}

/// `body` is HTML, and `title` is text.
pub fn document(title: &str, body: &str) -> String {
    let title = escape(title);
    let style = include_str!("page.css");
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n<main>\n<h1>{title}</h1>\n{body}</main>\n</html>\n"
    )
}

fn table(table: &Table) -> String {
    let classes: Vec<_> = (0..table.headings.len())
        .map(|column| if table.is_numeric(column) { " class=\"figure\"" } else { "" })
        .collect();
    let line = |cells: &[String], tag: &str| {
        let cells = cells.iter().zip(&classes).map(|(cell, class)| format!("<{tag}{class}>{}</{tag}>", escape(cell)));
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    let rows: String = table.rows.iter().map(|row| line(row, "td")).collect();
    format!("<div class=\"wide\"><table>\n{}{rows}</table></div>\n", line(&table.headings, "th"))
}
