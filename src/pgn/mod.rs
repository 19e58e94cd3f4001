//! Reading PGN of any length, a game at a time, for books, ratings and training.

mod game;
pub mod openings;
mod parser;

use std::io::Read;

pub use self::game::RecordedGame;
use self::parser::Parser;
use crate::text::Decoder;

/// About so much text is parsed at once.
const BATCH_BYTES: usize = 1 << 18;
const MOST_GAME_MEBIBYTES: usize = 16;
/// Zero bytes give no text, so they would never reach that limit.
const MOST_EMPTY_PIECES: usize = 1024;

/// A line's number, and what is wrong there.
pub type Flaw = (usize, String);

/// Calls `each` with every game, up to the first flaw.
pub fn read(input: impl Read, mut each: impl FnMut(&RecordedGame) -> Result<(), Flaw>) -> Result<(), Flaw> {
    let mut decoder = Decoder::new(input);
    // From the start of the first game that has not been given, which is on `line`.
    let mut text = String::new();
    let mut line = 1;
    let mut has_more = true;
    while has_more {
        let wanted = BATCH_BYTES.max(2 * text.len());
        let mut empty_pieces = 0;
        while has_more && text.len() < wanted && empty_pieces < MOST_EMPTY_PIECES {
            let length = text.len();
            has_more = decoder.read_into(&mut text).map_err(|error| (line, error.to_string()))?;
            empty_pieces += usize::from(text.len() == length);
        }
        if empty_pieces == MOST_EMPTY_PIECES || (line == 1 && is_binary(&text)) {
            return Err((line, "it is not text".into()));
        }
        // Half a word may read as another: `12.` as the `1` that starts a game.
        let end = if has_more { text.rfind(char::is_whitespace).unwrap_or(0) } else { text.len() };
        let mut parser = Parser::new(&text[..end], line);
        let mut unread = text.len();
        while let Some(game) = parser.next() {
            // The text that is still to come may finish it.
            if has_more && (game.is_err() || parser.rest.is_empty()) {
                if unread > MOST_GAME_MEBIBYTES << 20 {
                    game?;
                }
                break;
            }
            each(&game?)?;
            unread = parser.rest.len() + text.len() - end;
            line = parser.line;
        }
        if unread > MOST_GAME_MEBIBYTES << 20 {
            return Err((line, format!("a game may have at most {MOST_GAME_MEBIBYTES} MiB")));
        }
        text.drain(..text.len() - unread);
    }
    Ok(())
}

pub fn is_binary(text: &str) -> bool {
    text.chars().take(1000).any(|character| ('\u{1}'..'\t').contains(&character))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAME: &str = "[White \"é\"]\n[Black \"B\"]\n\n1. e4 {a\n[b]} e5 (1... c5\n{)}) 12. Nf3 {c} {d} 1-0\n\n";

    #[test]
    fn a_game_reads_whole_wherever_a_batch_ends() {
        const COUNT: usize = 1000;
        for shift in 0..GAME.len() {
            // The batch ends among the games, each time at another place in one.
            let padding = " ".repeat(BATCH_BYTES - 1000 - shift);
            let mut games = 0;
            let flaw = read(format!("{padding}{}{{", GAME.repeat(COUNT)).as_bytes(), |game| {
                assert_eq!((game.line, game.text, game.moves.len()), (1 + 7 * games, GAME.trim(), 3));
                assert_eq!(game.comments_on(&game.moves[2]), ["{c}", "{d}"]);
                games += 1;
                Ok(())
            });
            assert_eq!((games, flaw), (COUNT, Err((1 + 7 * COUNT, "this comment is never closed".into()))));
        }
    }

    #[test]
    fn an_endless_game_is_refused() {
        for (start, filling, cause) in [
            ("1. e4 {", b' ', "never closed"),
            ("1. e4", b' ', "at most 16 MiB"),
            ("", b'a', "at most 16 MiB"),
            ("", 0, "not text"),
        ] {
            let flaw = read(start.as_bytes().chain(std::io::repeat(filling)), |_| Ok(())).unwrap_err();
            assert!(flaw.1.contains(cause), "{flaw:?}");
        }
    }

    #[test]
    fn only_chess_and_chess960_are_chess() {
        let variant = |name: &str| format!("[Variant \"{name}\"] 1. e4 *");
        let chess = ["Standard", "From Position", "Chess960", "chess 960", "fischerandom", "Fischer Random", "?", ""];
        let others = ["Atomic", "Crazyhouse", "Three-check", "King of the Hill", "antichess", "Crazyhouse960"];
        let untagged = ["1. e4 d5 2. exd5 Qxd5 3. P@e4 *", "[FEN \"4k3/8/8/8/8/8/8/4K3[Qq] w - - 0 1\"] *"];
        let not_chess = others.map(variant).into_iter().chain(untagged.map(String::from));
        for (text, expected) in
            chess.map(|name| (variant(name), true)).into_iter().chain(not_chess.map(|text| (text, false)))
        {
            assert_eq!(Parser::new(&text, 1).next().unwrap().unwrap().is_chess(), expected, "{text}");
        }
    }
}
