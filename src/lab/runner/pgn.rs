//! Writing a pair's games as PGN.

use anyhow::Result;

use super::{Pair, Plan};
use crate::chess::{Color, Position, Rules};
use crate::lab::games::game::{Cause, Played};
use crate::lab::games::limit::Limit;
use crate::lab::output::printable;

const LINE_WIDTH: usize = 79;
const RESULTS: [&str; 3] = ["0-1", "1/2-1/2", "1-0"];

pub fn pair(plan: &Plan, pair: &Pair) -> Result<String> {
    let (pairing, opening) = (&plan.pairings[pair.pairing], pair.position()?);
    let [first, second] = plan.names(pairing);
    let mut text = String::new();
    for ((game, [white, black]), number) in pair.games.iter().zip([[first, second], [second, first]]).zip(1..) {
        let result = RESULTS[usize::from(game.white_half_points)];
        let (event, round) =
            (format!("standpat-lab, {}", pairing.limit), format!("{}.{number}", pair.round.saturating_add(1)));
        let time_control = if let Limit::Clock(control) = pairing.limit { control.to_string() } else { "-".into() };
        let mut tags = vec![("Event", event.as_str()), ("Site", "?"), ("Date", "????.??.??"), ("Round", &round)];
        tags.extend([("White", white), ("Black", black), ("Result", result), ("SetUp", "1"), ("FEN", &pair.opening)]);
        tags.extend((opening.rules() == Rules::Chess960).then_some(("Variant", "Chess960")));
        tags.extend([("TimeControl", time_control.as_str()), ("Termination", termination(game.ending))]);
        for (name, value) in tags {
            text += &format!("[{name} \"{}\"]\n", printable(value).replace('\\', "\\\\").replace('"', "\\\""));
        }
        text += &format!("\n{}\n\n", wrap(movetext(&opening, game).chain([result.into()])));
    }
    Ok(text)
}

fn movetext(opening: &Position, game: &Played) -> impl Iterator<Item = String> {
    let first_ply = 2 * usize::from(opening.fullmove()) + usize::from(opening.side() == Color::Black);
    let moves = (first_ply..).zip(game.moves.split_whitespace().zip(game.evaluations.split_whitespace()));
    let moves = moves.map(|(ply, (san, evaluation))| {
        let text = format!("{}{} {san}", ply / 2, if ply % 2 == 0 { "." } else { "..." });
        if evaluation == "?" { text } else { format!("{text} {}", comment(evaluation)) }
    });
    moves.chain([comment(game.fault.as_ref().unwrap_or(&game.ending.words()))])
}

/// An engine's own words may be in it.
fn comment(text: &str) -> String {
    format!("{{{}}}", printable(text).replace(['{', '}'], "?"))
}

fn wrap(pieces: impl Iterator<Item = String>) -> String {
    let (mut text, mut line_start) = (String::new(), 0);
    for piece in pieces {
        if text.len() - line_start + piece.len() >= LINE_WIDTH && !text.is_empty() {
            text.push('\n');
            line_start = text.len();
        } else if !text.is_empty() {
            text.push(' ');
        }
        text += &piece;
    }
    text
}

/// The standard's own words.
fn termination(ending: Cause) -> &'static str {
    match ending {
        Cause::AdjudicatedWin | Cause::AdjudicatedDraw | Cause::MoveCap => "adjudication",
        Cause::TimeLoss => "time forfeit",
        Cause::Crash | Cause::Hang => "abandoned",
        Cause::Flood | Cause::IllegalMove => "rules infraction",
        _ => "normal",
    }
}
