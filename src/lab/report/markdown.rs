//! The report without its plots, for a pull request or a forum.

use super::{Contents, boards};
use crate::lab::output::markdown::{escape, table};
use crate::lab::output::{Block, Table, printable};

pub fn page(contents: &Contents) -> String {
    let mut page = format!("# {}\n\n", contents.title);
    page.extend(contents.standings.plan.note.iter().map(|note| escape(note) + "\n\n"));
    for block in &contents.summary.blocks {
        page += &match block {
            Block::Text(text) => text.trim_end().lines().map(|line| escape(line) + "\n\n").collect(),
            Block::Table(rows) => table(rows),
        };
    }
    page += &format!("## Players\n\n{}", table(&contents.players));
    for source in &contents.sources {
        page += &format!("{}\n\n", escape(&source.sentence));
        if let Some(diff) = &source.diff {
            page.extend(diff.lines().map(|line| format!("    {}\n", printable(&line.replace('\t', "    ")))));
            page.push('\n');
        }
    }
    page += &format!("## To reproduce\n\n    {}\n", printable(&contents.command));
    page + &lost_pairs(contents)
}

fn lost_pairs(contents: &Contents) -> String {
    let mut rows = Table::new(["Round", "Points", "Its move", "The opponent's"]);
    for (lost, _) in &contents.lost.shown {
        rows.row([lost.round.to_string(), lost.points.to_string()].into_iter().chain(lost.choices()));
    }
    if rows.rows.is_empty() {
        return String::new();
    }
    let introduction = escape(&boards::introduction(&contents.lost, contents.names()[0]));
    format!("\n## Lost pairs\n\n{introduction}\n\n{}", table(&rows))
}
