//! The lost pairs in a page. `boards.js` steps through their games, which it is given as changes to the squares.

use serde_json::{Value, json};

use super::lost_pairs::{LostPair, LostPairs};
use crate::chess::Position;
use crate::lab::games::game::Played;
use crate::lab::games::pgn::RESULTS;
use crate::lab::output::escape_html as escape;
use crate::lab::runs::Pair;
use crate::lab::system::products::LOST_PAIRS_TABLE;

/// `names` are the two players'.
pub fn section(lost: &LostPairs, names: [&str; 2]) -> String {
    if lost.all.is_empty() {
        return String::new();
    }
    let [first, second] = names.map(escape);
    let mut html = format!("<h2>Lost pairs</h2>\n<p>{}</p>\n", escape(&introduction(lost, names[0])));
    html += &format!("<div id=\"lost\" data-first=\"{first}\" data-second=\"{second}\">\n");
    for (lost, pair) in &lost.shown {
        let [ours, theirs] = lost.choices().map(|choice| escape(&choice));
        let points = if lost.points == 0.0 { "0–2" } else { "½–1½" };
        html += &format!(
            "<details data-pair=\"{}\"><summary>Round {}, {points}: <b>{ours}</b> in place of {theirs}</summary></details>\n",
            escape(&games(lost, pair).to_string()),
            lost.round,
        );
    }
    html + &format!("</div>\n<script>\n{}</script>\n", include_str!("boards.js"))
}

pub fn introduction(lost: &LostPairs, first: &str) -> String {
    let mut text = format!("Pairs that {first} lost: {}. ", lost.all.len());
    if !lost.are_all_shown() {
        text += &format!("These are the worst {}, and {LOST_PAIRS_TABLE} has them all. ", lost.shown.len());
    }
    text + "Each has its move where the two games part, and then the opponent's in the same position, \
            with their scores and depths."
}

fn games(lost: &LostPair, pair: &Pair) -> Value {
    let Ok(opening) = pair.position() else { return Value::Null };
    let game = |game: &Played| {
        let result = format!("{}, {}", RESULTS[usize::from(game.white_half_points)], game.ending.words());
        json!({"moves": game.moves, "scores": game.evaluations, "changes": changes(&opening, game), "result": result})
    };
    json!({"opening": opening.to_string(), "alike": lost.plies_alike, "games": pair.games.each_ref().map(game)})
}

/// A word for each move, with three letters for each square that changes: `e2.e4P`.
fn changes(opening: &Position, game: &Played) -> String {
    let mut before = squares(opening);
    let mut words = Vec::new();
    for (_, position) in game.replay(opening) {
        let after = squares(&position);
        let changed = (0..64u8).filter(|&index| before[usize::from(index)] != after[usize::from(index)]);
        let change =
            |index: u8| [char::from(b'a' + index % 8), char::from(b'8' - index / 8), after[usize::from(index)]];
        words.push(changed.flat_map(change).collect::<String>());
        before = after;
    }
    words.join(" ")
}

/// In the order and the letters of a FEN, with a dot for an empty square.
fn squares(position: &Position) -> Vec<char> {
    let fen = position.to_string();
    let letters = fen.chars().take_while(|&letter| letter != ' ').filter(|&letter| letter != '/');
    letters.flat_map(|letter| letter.to_digit(10).map_or(vec![letter], |gap| vec!['.'; gap as usize])).collect()
}

#[test]
fn castling_a_capture_en_passant_and_a_promotion_change_all_their_squares() {
    let opening = Position::from_fen("4k3/1P1p4/8/4P3/8/8/8/4K2R w K - 0 1", crate::chess::Rules::Standard).unwrap();
    let game =
        json!({"white_half_points": 1, "ending": "move_cap", "moves": "O-O d5 exd6 Kd7 b8=N+", "evaluations": ""});
    let game = serde_json::from_value(game).unwrap();
    assert_eq!(changes(&opening, &game), "e1.f1Rg1Kh1. d7.d5p d6Pd5.e5. e8.d7k b8Nb7.");
}
