//! Writing a game as PGN.

use super::game::Played;
use crate::chess::{Color, Position, Rules};
use crate::lab::games::referee::Cause;
use crate::lab::output::printable;
use crate::lab::players::limit::Limit;

const LINE_WIDTH: usize = 79;
/// By White's half points.
pub const RESULTS: [&str; 3] = ["0-1", "1/2-1/2", "1-0"];

/// What the tags say of a game, beyond its own record. The arrays are White's and Black's.
pub struct Heading<'a> {
    pub event: &'a str,
    pub round: String,
    pub names: [&'a str; 2],
    pub limits: [Limit; 2],
    pub opening: &'a Position,
}

pub fn write(heading: &Heading, game: &Played) -> String {
    let result = RESULTS[usize::from(game.white_half_points)];
    let [white, black] = heading.names;
    let mut text = String::new();
    let mut tag = |name: &str, value: &str| text += &tag_line(name, value);
    tag("Event", heading.event);
    tag("Site", "?");
    tag("Date", &game.began.get(..10).map_or("????.??.??".into(), |date| date.replace('-', ".")));
    tag("Round", &heading.round);
    tag("White", white);
    tag("Black", black);
    tag("Result", result);
    tag("SetUp", "1");
    tag("FEN", &heading.opening.to_string());
    if heading.opening.rules() == Rules::Chess960 {
        // The one name that cutechess, python-chess and fastchess all know.
        tag("Variant", "fischerandom");
    }
    if let Some(time) = game.began.get(11..19) {
        tag("UTCTime", time);
    }
    let [white_time, black_time] = heading.limits.map(time_control);
    if white_time == black_time {
        tag("TimeControl", &white_time);
    } else {
        tag("TimeControl", "?");
        tag("WhiteTimeControl", &white_time);
        tag("BlackTimeControl", &black_time);
    }
    tag("Termination", termination(game.ending));
    text + &format!("\n{}\n\n", wrap(movetext(heading.opening, game).into_iter().chain([result.into()]), LINE_WIDTH))
}

pub fn tag_line(name: &str, value: &str) -> String {
    format!("[{name} \"{}\"]\n", printable(value).replace('\\', "\\\\").replace('"', "\\\""))
}

/// The standard has no form for a move time, so that is a period of one move.
fn time_control(limit: Limit) -> String {
    let by_move = limit.move_time().map(|time| format!("1/{}", time.as_secs_f64()));
    limit.clock.map(|control| control.to_string()).or(by_move).unwrap_or("-".into())
}

/// Comments are in fastchess's form: `{+0.25/9 0.012s, n=5000}`.
fn movetext(opening: &Position, game: &Played) -> Vec<String> {
    let first_ply = 2 * usize::from(opening.fullmove()) + usize::from(opening.side() == Color::Black);
    let mut evaluations = game.evaluations.split_whitespace();
    let mut costs = game.seconds.split_whitespace().zip(game.nodes.split_whitespace());
    let mut pieces = Vec::new();
    for (ply, san) in (first_ply..).zip(game.moves.split_whitespace()) {
        pieces.push(format!("{}{} {san}", ply / 2, if ply % 2 == 0 { "." } else { "..." }));
        let evaluation = evaluations.next().filter(|&evaluation| evaluation != "?").map(String::from);
        let cost = costs.next().map(|(seconds, nodes)| format!("{seconds}s, n={nodes}"));
        let remarks: Vec<String> = evaluation.into_iter().chain(cost).collect();
        if !remarks.is_empty() {
            pieces.push(comment(&remarks.join(" ")));
        }
    }
    pieces.push(comment(game.fault.as_ref().unwrap_or(&game.ending.words())));
    pieces
}

/// An engine's own words may be in it.
pub fn comment(text: &str) -> String {
    format!("{{{}}}", printable(text).replace(['{', '}'], "?"))
}

pub fn wrap(pieces: impl Iterator<Item = String>, width: usize) -> String {
    let mut text = String::new();
    let mut line_start = 0;
    for piece in pieces {
        if text.len() - line_start + piece.len() >= width && !text.is_empty() {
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
pub fn termination(ending: Cause) -> &'static str {
    match ending {
        Cause::AdjudicatedWin | Cause::AdjudicatedDraw | Cause::Tablebase | Cause::MoveCap => "adjudication",
        Cause::TimeLoss => "time forfeit",
        Cause::Crash | Cause::Hang => "abandoned",
        Cause::Flood | Cause::IllegalMove => "rules infraction",
        _ => "normal",
    }
}
