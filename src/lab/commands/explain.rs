//! `explain`: one quiescence tree, in full.

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::json;

use crate::chess::{Epd, Move, Position};
use crate::lab::analysis::tracer::Tracer;
use crate::lab::output::Output;
use crate::lab::player::Player;
use crate::lab::system::pool::Pool;
use crate::search::trace::{Event, Exit, Skip};
use crate::search::{Score, Window};

/// Print the quiescence tree of a position: stand pat, window, and why each move was searched or skipped.
///
/// Scores are in centipawns, for the side to move at their node.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab explain \"4k3/8/2p5/3p4/4P3/2N5/8/3QK3 w - - 0 1\" default see-none")]
pub struct Explain {
    /// The position, in quotes.
    fen: String,
    /// Variants or variant files, with any settings.
    #[arg(value_name = "PLAYER", default_value = "default")]
    players: Vec<String>,
    /// Stop a tree after this many nodes.
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    nodes: u64,
}

#[derive(Serialize)]
struct Node {
    fen: String,
    alpha: i32,
    beta: i32,
    /// `None` in check, and where the node ended before it came to that.
    stand_pat: Option<i32>,
    moves: Vec<Branch>,
    score: i32,
    exit: &'static str,
}

#[derive(Serialize)]
struct Branch {
    #[serde(rename = "move")]
    san: String,
    reason: String,
    /// `None` for a move that was skipped.
    node: Option<Node>,
}

impl Explain {
    pub fn run(self, _: &Pool) -> Result<Output> {
        let position = Epd::parse(&self.fen).with_context(|| format!("the position {:?}", self.fen))?.position;
        let (mut output, mut players) = (Output::default(), Vec::new());
        for name in &self.players {
            let player = Player::parse(name)?;
            let trace = Tracer::new(&player.engine_spec()?)?.quiesce(&position, Window::FULL, self.nodes);
            let tree = Node::read(&mut trace.events.into_iter()).context("the search told nothing")?;
            let result = trace.score.map_or("stopped by --nodes".into(), |score| score.to_string());
            let mut text = format!("{}: {result}, after {} nodes\n  {}\n", player.name, trace.nodes, tree.heading());
            tree.write_moves("  ", &mut text);
            output.say(text + "\n");
            let score = trace.score.map(Score::centipawns);
            players.push(json!({"name": player.name, "score": score, "nodes": trace.nodes, "tree": tree}));
        }
        output.note(json!({"fen": position.to_string(), "players": players}));
        Ok(output)
    }
}

impl Node {
    /// Takes the events from a node's `Enter` to its `Leave`.
    fn read(events: &mut impl Iterator<Item = Event>) -> Option<Self> {
        let Event::Enter { position, window, .. } = events.next()? else { return None };
        let (mut stand_pat, mut moves) = (None, Vec::new());
        loop {
            let (mv, reason, node) = match events.next()? {
                Event::Try(mv) => (mv, why_searched(&position, mv).into(), Self::read(events)),
                Event::Skip(mv, skip) => (mv, why_skipped(skip), None),
                Event::Leave(score, exit) => {
                    let [alpha, beta, score] = [window.alpha, window.beta, score].map(Score::centipawns);
                    return Some(Self {
                        fen: position.to_string(),
                        alpha,
                        beta,
                        stand_pat,
                        moves,
                        score,
                        exit: why_left(exit),
                    });
                }
                Event::StandPat(score) => {
                    stand_pat = Some(score.centipawns());
                    continue;
                }
                Event::Node { .. } | Event::Enter { .. } => return None,
            };
            moves.push(Branch { san: position.to_san(mv), reason, node });
        }
    }

    fn heading(&self) -> String {
        let [alpha, beta] = [self.alpha, self.beta].map(|edge| match edge.abs() < Score::INFINITE.centipawns() {
            true => edge.to_string(),
            false => if edge < 0 { "-inf" } else { "inf" }.into(),
        });
        let stand_pat = self.stand_pat.map_or("no stand pat".into(), |score| format!("stand pat {score}"));
        format!("window {alpha}..{beta}, {stand_pat}, returns {} ({})", self.score, self.exit)
    }

    fn write_moves(&self, indent: &str, text: &mut String) {
        for (index, Branch { san, reason, node }) in self.moves.iter().enumerate() {
            let (twig, trunk) = if index + 1 == self.moves.len() { ("└─", "   ") } else { ("├─", "│  ") };
            match node {
                None => *text += &format!("{indent}{twig} {san} skipped: {reason}\n"),
                Some(node) => {
                    *text += &format!("{indent}{twig} {san} {reason}: {}\n", node.heading());
                    node.write_moves(&format!("{indent}{trunk}"), text);
                }
            }
        }
    }
}

fn why_searched(position: &Position, mv: Move) -> &'static str {
    match mv.promotion() {
        _ if position.in_check() => "evasion",
        Some(_) => "promotion",
        None if position.is_noisy(mv) => "capture",
        None => "quiet check",
    }
}

fn why_skipped(skip: Skip) -> String {
    match skip {
        Skip::LosingCapture => "it loses material by SEE".into(),
        Skip::Delta(bound) => format!("delta pruning; it brings at most {}, below alpha", bound.centipawns()),
        Skip::LateCapture => "past the move limit".into(),
        Skip::Underpromotion => "an underpromotion".into(),
        Skip::UnsafeCheck => "the check loses material by SEE".into(),
        Skip::QuietEvasion => "mate is already avoided, so no more quiet evasions".into(),
    }
}

fn why_left(exit: Exit) -> &'static str {
    match exit {
        Exit::Draw => "a draw by rule",
        Exit::LastPly => "the deepest ply",
        Exit::Stalemate => "stalemate",
        Exit::Table => "from the table",
        Exit::StandPat => "stand pat reaches beta",
        Exit::DepthLimit => "the depth limit",
        Exit::HangingPiece => "a hanging piece reaches beta",
        Exit::Checkmate => "checkmate",
        Exit::Cutoff => "a move reaches beta",
        Exit::NoMoreMoves => "no more moves",
        Exit::Stopped => "stopped",
    }
}
