//! The report without its plots, for a pull request or a forum.

use super::Contents;
use crate::lab::output::markdown::{escape, table};
use crate::lab::output::{Block, printable};

pub fn page(contents: &Contents) -> String {
    let mut page = format!("# {}\n\n", contents.title);
    for block in &contents.summary.blocks {
        page += &match block {
            Block::Text(text) => text.trim_end().lines().map(|line| escape(line) + "\n\n").collect(),
            Block::Table(rows) => table(rows),
        };
    }
    page += &format!("## Players\n\n{}", table(&contents.players));
    page + &format!("## To reproduce\n\n    {}\n", printable(&contents.command))
}
