//! A tree in words, with every score as one side sees it. The search itself turns scores round at each ply.

use super::PlayerTree;
use super::tree::{Branch, Node, why_left};
use crate::chess::Color;
use crate::search::trace::{Exit, Skip};
use crate::search::{Score, Window};

/// The side for which a higher score is better.
#[derive(Clone, Copy)]
pub struct View(pub Color);

impl View {
    /// Each term, with its meaning.
    pub fn legend(self) -> [(&'static str, String); 7] {
        let side = self.0;
        [
            ("scores", format!("centipawns for {side}, whoever is to move; mates count moves from the top")),
            (
                "≥ ≤",
                "only a bound, since the score fell outside the window; the knob `damping` pulls it toward the window"
                    .into(),
            ),
            ("stand pat", "the evaluation, which a side that is not in check can keep by not capturing".into()),
            ("window", "the scores that could still change the result (alpha to beta)".into()),
            ("cutoff", "the side to move has so much that its opponent would avoid this node".into()),
            ("SEE", "static exchange evaluation: counting the captures on one square, without a search".into()),
            ("*", "the best line".into()),
        ]
    }

    /// Such as `+250 for White (stand pat -30), in 5 nodes`.
    pub fn verdict(self, player: &PlayerTree) -> String {
        let PlayerTree { nodes, tree, .. } = player;
        let nodes = if *nodes == 1 { "1 node".into() } else { format!("{nodes} nodes") };
        if player.score.is_none() {
            return format!("no score, since --nodes stopped it after {nodes}");
        }
        let stand_pat = tree.stand_pat.map(|score| format!(" (stand pat {})", score_text(score)));
        format!("{} for {}{}, in {nodes}", self.result(tree), self.0, stand_pat.unwrap_or_default())
    }

    /// What a node returns.
    pub fn result(self, node: &Node) -> String {
        let score = self.see(node, node.score);
        let Window { alpha, beta } = self.window(node);
        let bound = match node.exit {
            Exit::Stopped => return "?".into(),
            Exit::Checkmate | Exit::Stalemate | Exit::Draw => "",
            _ if score >= beta => "≥ ",
            _ if score <= alpha => "≤ ",
            _ => "",
        };
        format!("{bound}{}", score_text(score))
    }

    /// How a node came by its result.
    pub fn details(self, node: &Node) -> String {
        let Window { alpha, beta } = self.window(node);
        let mut parts = Vec::new();
        if let Some(score) = node.stand_pat {
            parts.push(format!("stand pat {}", score_text(self.see(node, score))));
        }
        parts.push(format!("window {} to {}", score_text(alpha), score_text(beta)));
        match node.exit {
            Exit::NoMoreMoves => {}
            Exit::StandPat => parts.push("cutoff by standing pat".into()),
            Exit::HangingPiece => parts.push("cutoff by a hanging piece".into()),
            Exit::Cutoff => parts.push("cutoff".into()),
            exit => parts.push(why_left(exit).into()),
        }
        parts.join(", ")
    }

    pub fn why_skipped(self, parent: &Node, branch: &Branch) -> String {
        match branch.skip {
            Some(Skip::Delta(bound)) => {
                format!("delta pruning; even at best, {}, it changes nothing", score_text(self.see(parent, bound)))
            }
            _ => branch.reason.clone(),
        }
    }

    fn see(self, node: &Node, score: Score) -> Score {
        if node.side == self.0 { score } else { -score }
    }

    fn window(self, node: &Node) -> Window {
        let window = Window { alpha: node.alpha, beta: node.beta };
        if node.side == self.0 { window } else { -window }
    }
}

pub fn best_line_text(player: &PlayerTree) -> String {
    match (&player.best_line[..], player.tree.exit) {
        ([], Exit::Stopped) => "unknown".into(),
        ([], _) if player.tree.stand_pat.is_some() => "stand pat".into(),
        ([], exit) => format!("none ({})", why_left(exit)),
        (moves, _) => moves.join(" "),
    }
}

/// Such as `+25`, `mate in 2` or `-inf`.
pub fn score_text(score: Score) -> String {
    match score.mate_in() {
        _ if score >= Score::INFINITE => "inf".into(),
        _ if score <= -Score::INFINITE => "-inf".into(),
        Some(0) if score < Score::DRAW => "mated".into(),
        Some(moves @ 0..) => format!("mate in {moves}"),
        Some(moves) => format!("mated in {}", -moves),
        None => format!("{:+}", score.centipawns()),
    }
}

/// What `parse_window` reads.
pub fn window_argument(window: Window) -> String {
    let edge = |score: Score| match score.centipawns().abs() < Score::INFINITE.centipawns() {
        true => score.centipawns().to_string(),
        false => score_text(score),
    };
    format!("{}..{}", edge(window.alpha), edge(window.beta))
}

pub fn parse_window(text: &str) -> Result<Window, String> {
    let most = Score::INFINITE.centipawns();
    let edge = |text: &str| match text.trim() {
        "inf" | "+inf" => Some(Score::INFINITE),
        "-inf" => Some(-Score::INFINITE),
        number => {
            number.parse().ok().filter(|number| (-most..=most).contains(number)).map(|number| Score::DRAW + number)
        }
    };
    let (alpha, beta) = text.split_once("..").or(text.split_once(',')).unwrap_or_default();
    match (edge(alpha), edge(beta)) {
        (Some(alpha), Some(beta)) if alpha < beta => Ok(Window { alpha, beta }),
        (Some(_), Some(_)) => Err("alpha must be below beta".into()),
        _ => Err(format!("it takes ALPHA..BETA, each of them -inf, inf, or centipawns from -{most} to {most}")),
    }
}
