//! Games with scores from PGN, as OpenBench's data generation returns them.
//!
//! Each move's comment starts with its player's score and depth: `e4 {+0.25/9}` or `Qh7 {+M3/12 0.1s, n=5000}`.
//! A move with any other comment, such as `{book}` or `{unknown}`, has no score.

use super::games::{MOST_MOVES, PlayedGame, ScoredMove};
use crate::pgn::{Flaw, RecordedGame};
use crate::search::Score;

/// Larger scores are cut to this, which is still far beyond what is learned from.
const MOST_CENTIPAWNS: f64 = 30_000.0;

/// `None` for a game without a result, and for a forfeit, whose result says nothing of its positions.
pub fn scored(recorded: &RecordedGame) -> Result<Option<PlayedGame>, Flaw> {
    let Some(white_half_points) = recorded.white_half_points()?.filter(|_| !recorded.is_forfeit()) else {
        return Ok(None);
    };
    if recorded.moves.len() > MOST_MOVES {
        return Err((recorded.line, format!("this game has more than {MOST_MOVES} moves")));
    }
    let start = recorded.start()?;
    let mut position = start.clone();
    let mut moves = Vec::new();
    for written in &recorded.moves {
        let mv = written.in_position(&position)?;
        position = position.play(mv);
        let score = recorded.comments_on(written).iter().find_map(|comment| score_in_comment(comment));
        moves.push(ScoredMove { mv, score });
    }
    Ok(Some(PlayedGame { start, white_half_points, moves }))
}

fn score_in_comment(comment: &str) -> Option<i16> {
    if comment.contains("lowerbound") || comment.contains("upperbound") {
        return None;
    }
    score_before_depth(comment.strip_prefix('{')?.trim_start())
}

/// From such as `+0.25/12`.
pub(super) fn score_before_depth(text: &str) -> Option<i16> {
    let (score, depth) = text.split_once('/')?;
    // Runners write depth 0 when the engine gave no score.
    if !depth.starts_with(|first| ('1'..='9').contains(&first)) {
        return None;
    }
    if let Some((sign, _)) = score.split_once('M') {
        let mate = Score::mate_in_moves(if sign == "-" { -1 } else { 1 });
        return Some(mate.centipawns() as i16);
    }
    let pawns: f64 = score.parse().ok().filter(|pawns: &f64| pawns.is_finite())?;
    Some((100.0 * pawns).round().clamp(-MOST_CENTIPAWNS, MOST_CENTIPAWNS) as i16)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn games(text: &str) -> Result<Vec<PlayedGame>, Flaw> {
        let mut games = Vec::new();
        crate::pgn::read(text.as_bytes(), |game| {
            games.extend(scored(game)?);
            Ok(())
        })?;
        Ok(games)
    }

    fn scores(game: &PlayedGame) -> Vec<Option<i16>> {
        game.moves.iter().map(|played| played.score).collect()
    }

    #[test]
    fn compact_verbose_and_numbered_games_give_the_same_scores() {
        let tags = "[Event \"a\"]\n[Result \"0-1\"]\n\n";
        let texts = [
            "f3 {book} e5 {+0.25/9} g4 {unknown} Qh4# {+M1/3} 0-1\n",
            "f3 {book} e5 {+0.25/9 0.002s, n=5000, sd=12} g4 {unknown} Qh4# {+M1/3 0.000s, n=9, sd=1} 0-1\n",
            "1.f3 e5 {+0.25/9\r\n[%clk 0:01]} 2. g4 {-3.00/2 upperbound} 2... Qh4# {+M1/3, Black mates} 0-1\r\n",
        ];
        let games = games(&format!("\u{feff}{tags}{}", texts.join(tags))).unwrap();
        assert_eq!(games.len(), 3);
        for game in &games {
            assert_eq!(scores(game)[..3], [None, Some(25), None]);
            assert!(scores(game)[3] > Some(10_000) && game.white_half_points == 0);
        }
    }

    #[test]
    fn a_game_starts_at_its_fen_and_needs_a_result() {
        let game =
            |result| format!("[Result \"{result}\"]\n[FEN \"4k3/8/8/8/8/8/8/RK6 w A - 0 1\"]\n\nO-O-O {{-1.5/4}}\n");
        assert_eq!(scores(&games(&game("1/2-1/2")).unwrap()[0]), [Some(-150)]);
        assert_eq!(games(&game("*")).unwrap(), []);
    }

    #[test]
    fn a_forfeit_is_left_out() {
        let kept = |termination| {
            games(&format!("[Result \"0-1\"]\n[Termination \"{termination}\"]\n\ne4 {{+9.00/9}} 0-1\n")).unwrap().len()
        };
        assert_eq!(["normal", "adjudication"].map(kept), [1, 1]);
        assert_eq!(["time forfeit", "Time forfeit", "abandoned", "illegal move"].map(kept), [0; 4]);
    }

    #[test]
    fn a_bad_move_is_named_with_its_line() {
        let error = games("\n\n[Result \"1-0\"]\n\ne5 {+0.10/3} 1-0").unwrap_err();
        assert!(error.0 == 5 && error.1.contains("e5"), "{error:?}");
    }
}
