//! The trees, for a terminal.

use std::collections::{HashMap, VecDeque};

use serde_json::json;

use super::Explanation;
use super::tree::Node;
use super::view::{View, best_line_text};
use crate::lab::output::{Output, printable};

impl Explanation {
    /// Each tree shows at most `most_moves` moves. The JSON has them all.
    pub fn to_output(&self, most_moves: usize) -> Output {
        let view = View(self.position.side());
        let mut output = Output { json: json!(self), ..Output::default() };
        let mut is_cut = false;
        for player in &self.players {
            let mut text = format!("{}: {}\n", printable(&player.name), view.verdict(player));
            text += &format!("Best line: {}\n", best_line_text(player));
            let mut writer = Writer { view, shown: share_out(&player.tree, most_moves), text, is_cut: false };
            writer.write_node(&player.tree, "  ", "  ", true);
            is_cut |= writer.is_cut;
            output.say(writer.text + "\n");
        }
        if is_cut {
            output.say("Some moves are not shown; --lines shows more, and --html all.\n\n");
        }
        for (term, meaning) in view.legend() {
            output.say(format!("{term:10} {meaning}"));
        }
        output
    }
}

struct Writer {
    view: View,
    /// How many moves to show at a node, by its address.
    shown: HashMap<*const Node, usize>,
    text: String,
    is_cut: bool,
}

impl Writer {
    /// `lead` starts the node's own line, and `indent` those of its moves.
    fn write_node(&mut self, node: &Node, lead: &str, indent: &str, is_on_best_line: bool) {
        let shown = self.shown.get(&std::ptr::from_ref(node)).copied().unwrap_or(0);
        self.text += &format!("{lead}{}  ({})", self.view.result(node), self.view.details(node));
        if shown < node.moves.len() {
            self.text += &format!(" … {} not shown", node.moves.len() - shown);
            self.is_cut = true;
        }
        self.text.push('\n');
        for (index, branch) in node.moves[..shown].iter().enumerate() {
            let (twig, trunk) = if index + 1 == shown { ("└─", "   ") } else { ("├─", "│  ") };
            let is_best = is_on_best_line && node.is_best(branch);
            let mark = if is_best { '*' } else { ' ' };
            let lead = format!("{indent}{twig}{mark}{}", branch.san);
            match &branch.node {
                Some(child) => {
                    self.write_node(child, &format!("{lead} {}: ", branch.reason), &format!("{indent}{trunk}"), is_best)
                }
                None => self.text += &format!("{lead} skipped: {}\n", self.view.why_skipped(node, branch)),
            }
        }
    }
}

/// The nodes of the best line get their moves shown first, and then the others, from the top down.
fn share_out(root: &Node, mut moves_left: usize) -> HashMap<*const Node, usize> {
    let mut shown = HashMap::new();
    let mut waiting = VecDeque::from([root]);
    waiting.extend(root.best_line().filter_map(|branch| branch.node.as_ref()));
    while let Some(node) = waiting.pop_front() {
        shown.entry(std::ptr::from_ref(node)).or_insert_with(|| {
            let count = node.moves.len().min(moves_left);
            moves_left -= count;
            waiting.extend(node.moves[..count].iter().filter_map(|branch| branch.node.as_ref()));
            count
        });
    }
    shown
}
