//! `explain`: one quiescence tree.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Lab;
use crate::chess::Epd;
use crate::inspect::explain::{DEFAULT_NODES, Explanation, MOST_NODES, parse_window};
use crate::lab::output::Output;
use crate::lab::players::Player;
use crate::lab::system::files;
use crate::search::Window;

/// Show the quiescence tree of a position: the best line, and why each move was searched or skipped.
///
/// Scores are for the side to move in the position. In JSON they are for the side to move at their node.
/// In the example the material is level, but a capture wins a piece.
#[derive(clap::Args)]
#[command(
    after_help = "Example: standpat-lab explain \"3r2k1/3r1ppp/8/3n4/8/1B6/3R1PPP/3R2K1 w - -\" default see-none"
)]
pub struct Explain {
    /// The position, in quotes.
    fen: String,
    /// Variants or variant files, with any settings.
    #[arg(value_name = "PLAYER", default_value = "default")]
    players: Vec<String>,
    /// The scores that matter, in centipawns, as the main search would pass them; `audit` gives examples.
    #[arg(long, value_name = "ALPHA..BETA", default_value = "-inf..inf")]
    #[arg(allow_hyphen_values = true, value_parser = parse_window)]
    window: Window,
    /// Stop a search after this many nodes.
    #[arg(long, value_name = "N", default_value_t = DEFAULT_NODES)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MOST_NODES))]
    nodes: u64,
    /// Print at most this many moves of a tree.
    #[arg(long, value_name = "N", default_value_t = 30)]
    lines: usize,
    /// Also write a page, with a board beside each player's whole tree.
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Explain {
    pub fn run(self, Lab { family, .. }: &Lab) -> Result<Output> {
        let position = Epd::parse(&self.fen).with_context(|| format!("the position {:?}", self.fen))?.position;
        let players: Vec<Player> =
            self.players.iter().map(|name| Player::parse(name, family)).collect::<Result<_>>()?;
        let explanation = Explanation::new(position, self.window, &players, self.nodes)?;
        let mut output = explanation.to_output(self.lines);
        if let Some(path) = &self.html {
            files::replace_with(path, explanation.to_html())?;
            output.say(format!("\nWrote {}", path.display()));
        }
        Ok(output)
    }
}
