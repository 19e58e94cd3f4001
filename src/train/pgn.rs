//! Games with scores from PGN, one at a time, as OpenBench's data generation returns them.
//!
//! Each move's comment starts with its player's score and depth: `e4 {+0.25/9}` or `Qh7 {+M3/12 0.1s, n=5000}`.
//! A move with any other comment, such as `{book}` or `{unknown}`, has no score.

use std::io::{BufRead, Read};

use anyhow::{Context, Result, bail, ensure};

use super::games::{MOST_MOVES, PlayedGame, ScoredMove};
use crate::chess::{Position, Rules};
use crate::search::Score;

const MAX_GAME_BYTES: usize = 1 << 24;
/// Larger scores are cut to this, which is still far beyond what is learned from.
const MOST_CENTIPAWNS: f64 = 30_000.0;

/// Calls `each` with every game that has a result. Returns how many had none.
pub fn read(mut input: impl BufRead, mut each: impl FnMut(PlayedGame) -> Result<()>) -> Result<u64> {
    let mut unfinished = 0;
    let mut finish = |text: GameText| match text.parse().with_context(|| format!("the game at line {}", text.line))? {
        Some(game) => each(game),
        None => {
            unfinished += 1;
            Ok(())
        }
    };
    let mut current: Option<GameText> = None;
    let mut bytes = Vec::new();
    for number in 1.. {
        bytes.clear();
        if input.by_ref().take(MAX_GAME_BYTES as u64).read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() || line.starts_with('%') {
            continue;
        }
        let is_tag = line.starts_with('[') && !current.as_ref().is_some_and(GameText::is_in_comment);
        if let Some(text) = current.take_if(|text| is_tag && !text.moves.is_empty()) {
            finish(text)?;
        }
        match &mut current {
            _ if is_tag => current.get_or_insert_with(|| GameText::new(number)).add_tag(line),
            Some(text) => text.add_moves(line)?,
            None => bail!("this is neither a file from `standpat-lab datagen` nor PGN in UTF-8"),
        }
    }
    current.map(&mut finish).transpose()?;
    Ok(unfinished)
}

struct GameText {
    line: u64,
    fen: Option<String>,
    white_half_points: Option<u8>,
    moves: String,
}

impl GameText {
    fn new(line: u64) -> Self {
        Self { line, fen: None, white_half_points: None, moves: String::new() }
    }

    fn add_tag(&mut self, line: &str) {
        let mut parts = line[1..].split('"');
        match (parts.next().map(str::trim), parts.next()) {
            (Some("FEN"), Some(fen)) => self.fen = Some(fen.into()),
            (Some("Result"), Some(result)) => self.white_half_points = half_points(result),
            _ => {}
        }
    }

    fn add_moves(&mut self, line: &str) -> Result<()> {
        ensure!(self.moves.len() < MAX_GAME_BYTES, "the game at line {} has no end", self.line);
        self.moves += line;
        self.moves.push('\n');
        Ok(())
    }

    fn is_in_comment(&self) -> bool {
        self.moves.rfind('{') > self.moves.rfind('}')
    }

    fn parse(&self) -> Result<Option<PlayedGame>> {
        let Some(white_half_points) = self.white_half_points else { return Ok(None) };
        let start = match &self.fen {
            Some(fen) => Position::from_fen(fen, Rules::Chess960)?,
            None => Position::start(),
        };
        let mut position = start.clone();
        let mut moves: Vec<ScoredMove> = Vec::new();
        for stretch in self.moves.split('}') {
            let (words, comment) = stretch.split_once('{').unwrap_or((stretch, ""));
            for san in words.split_whitespace().filter_map(move_in_word) {
                let mv = position.parse_san(san)?;
                position = position.play(mv);
                moves.push(ScoredMove { mv, score: None });
            }
            if let Some(last) = moves.last_mut() {
                last.score = last.score.or(score_in_comment(comment));
            }
        }
        ensure!(moves.len() <= MOST_MOVES, "it has more than {MOST_MOVES} moves");
        Ok(Some(PlayedGame { start, white_half_points, moves }))
    }
}

fn half_points(result: &str) -> Option<u8> {
    match result {
        "1-0" => Some(2),
        "1/2-1/2" => Some(1),
        "0-1" => Some(0),
        _ => None,
    }
}

/// `None` for a move number, an annotation or a result.
fn move_in_word(word: &str) -> Option<&str> {
    let san = word.rsplit('.').next()?;
    let is_other = san.is_empty() || san == "*" || san.starts_with('$') || half_points(san).is_some();
    (!is_other).then_some(san)
}

fn score_in_comment(comment: &str) -> Option<i16> {
    if comment.contains("lowerbound") || comment.contains("upperbound") {
        return None;
    }
    let (score, depth) = comment.trim_start().split_once('/')?;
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

    fn games(text: &str) -> Result<Vec<PlayedGame>> {
        let mut games = Vec::new();
        read(text.as_bytes(), |game| {
            games.push(game);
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
    fn a_bad_move_is_named_with_its_game() {
        let error = games("\n\n[Result \"1-0\"]\n\ne5 {+0.10/3} 1-0").unwrap_err();
        assert!(format!("{error:#}").contains("line 3") && format!("{error:#}").contains("e5"), "{error:#}");
        assert!(games("hello").is_err());
    }
}
