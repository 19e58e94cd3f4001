//! The trees as one page that needs no other file: a board beside a folding tree for each player.

use super::Explanation;
use super::tree::{Branch, Node};
use super::view::{View, best_line_text};
use crate::lab::output::escape_html as escape;

impl Explanation {
    pub fn to_html(&self) -> String {
        let view = View(self.position.side());
        let fen = escape(&self.fen);
        let mut trees = String::new();
        for player in &self.players {
            trees += &format!("<section>\n<h2>{}</h2>\n", escape(&player.name));
            trees += &format!(
                "<p>{}<br>Best line: {}</p>\n",
                escape(&view.verdict(player)),
                escape(&best_line_text(player))
            );
            let root = Row { title: "Start".into(), attributes: String::new(), is_on_best_line: true };
            write_node(&mut trees, view, &player.tree, &root);
            trees += "</section>\n";
        }
        let entry =
            |(term, meaning): (&str, String)| format!("<dt>{}</dt><dd>{}</dd>\n", escape(term), escape(&meaning));
        let legend: String = view.legend().into_iter().map(entry).collect();
        format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            script = include_str!("page.js"),
            side = view.0,
            fen = fen,
            trees = trees,
            legend = legend,
        )
    }
}

/// What a row says of the move that leads to it. The texts are HTML.
struct Row {
    title: String,
    attributes: String,
    is_on_best_line: bool,
}

impl Row {
    fn of(branch: &Branch, is_on_best_line: bool) -> Self {
        let attributes = format!(" data-from=\"{}\" data-to=\"{}\"", branch.mv.from(), branch.mv.to());
        let mark = if is_on_best_line { "*" } else { "" };
        Self { title: format!("{mark}{}", escape(&branch.san)), attributes, is_on_best_line }
    }

    fn element(&self, tag: &str, class: &str, fen: &str, rest: &str) -> String {
        let Self { title, attributes, .. } = self;
        let class = if self.is_on_best_line { "best" } else { class };
        let fen = escape(fen);
        format!(
            "<{tag} class=\"row {class}\" tabindex=\"0\" data-fen=\"{fen}\"{attributes}><b>{title}</b> {rest}</{tag}>\n"
        )
    }
}

fn write_node(html: &mut String, view: View, node: &Node, row: &Row) {
    let words = format!("{} <small>{}</small>", escape(&view.result(node)), escape(&view.details(node)));
    if node.moves.is_empty() {
        *html += &row.element("div", "", &node.fen, &words);
        return;
    }
    // The best line starts unfolded.
    *html += if row.is_on_best_line { "<details open>" } else { "<details>" };
    *html += &row.element("summary", "", &node.fen, &words);
    for branch in &node.moves {
        let row = Row::of(branch, row.is_on_best_line && node.is_best(branch));
        match &branch.node {
            Some(child) => write_node(html, view, child, &row),
            None => {
                let words = format!("<small>skipped: {}</small>", escape(&view.why_skipped(node, branch)));
                *html += &row.element("div", "skipped", &node.fen, &words);
            }
        }
    }
    *html += "</details>\n";
}
