//! Files made of random moves. They are streamed, since a child's peak memory starts at that of this process.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader, BufWriter, Write};

use anyhow::Result;
use standpat::{Game, Move, Position, Rules, internal};

use super::Trial;

/// Its quiescence tree outgrows any limit.
pub const MANY_CAPTURES: &str = "rnbqkbnr/qqqqqqqq/8/8/8/8/QQQQQQQQ/RNBQKBNR w - - 0 1";
const OPENING_PLIES: usize = 10;
const GAME_PLIES: usize = 60;
const GAMES_A_PLAYER: usize = 200;

struct Dice(DefaultHasher);

impl Dice {
    fn new(trial: &Trial) -> Self {
        let mut hasher = DefaultHasher::new();
        trial.seed.hash(&mut hasher);
        Self(hasher)
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0.write_u8(0);
        (self.0.finish() % bound as u64) as usize
    }

    /// Plays up to so many plies, and shows `each` every move before it is made.
    fn walk(&mut self, game: &mut Game, plies: usize, mut each: impl FnMut(&Position, Move)) -> Result<()> {
        for _ in 0..plies {
            let moves = internal::legal_moves(game.position());
            if moves.is_empty() {
                break;
            }
            let mv = moves[self.below(moves.len())];
            each(game.position(), mv);
            game.play_uci(&mv.to_uci(Rules::Standard))?;
        }
        Ok(())
    }
}

/// `positions.epd`, each with a `bm`.
pub fn positions(trial: &Trial, count: usize) -> Result<()> {
    let mut dice = Dice::new(trial);
    let mut file = BufWriter::new(File::create(trial.path("positions.epd"))?);
    for _ in 0..count {
        let mut game = Game::new(Position::start());
        let mut last = None;
        dice.walk(&mut game, OPENING_PLIES, |position, mv| last = Some((position.clone(), mv)))?;
        if let Some((position, mv)) = last {
            writeln!(file, "{position} bm {};", position.to_san(mv))?;
        }
    }
    Ok(file.flush()?)
}

/// `games.pgn`, with a comment on each move, between more players the more games it has.
pub fn games(trial: &Trial, count: usize) -> Result<()> {
    let mut dice = Dice::new(trial);
    let mut file = BufWriter::new(File::create(trial.path("games.pgn"))?);
    let players = count / GAMES_A_PLAYER;
    for round in 0..count {
        let white = dice.below(players);
        let black = (white + 1 + dice.below(players - 1)) % players;
        let result = ["1-0", "1/2-1/2", "0-1"][dice.below(3)];
        let mut moves = String::new();
        dice.walk(&mut Game::new(Position::start()), GAME_PLIES, |position, mv| {
            moves += &position.to_san(mv);
            moves += " {+0.25/12 0.1s} ";
        })?;
        writeln!(file, "[Round \"{round}\"]\n[White \"p{white}\"]\n[Black \"p{black}\"]\n[Result \"{result}\"]\n")?;
        writeln!(file, "{moves}{result}\n")?;
    }
    Ok(file.flush()?)
}

/// `study.toml`, with one question.
pub fn study(trial: &Trial, contrasts: usize) -> Result<()> {
    let mut text = format!(
        "page = 'page.md'\nbases = ['chessml']\nnodes = 20\nerror = 60\nseed = {}\n\
         [[question]]\nname = 'delta'\ntitle = 'Which margin?'\n",
        trial.seed
    );
    for margin in (1..=contrasts).map(|step| 10 * step) {
        text += &format!(
            "[[question.contrasts]]\nlabel = '{margin}'\nwithout = 'quiescence.delta_pruning=false'\n\
             with = 'quiescence.delta_pruning=true,quiescence.delta_margin={margin}'\n"
        );
    }
    Ok(fs::write(trial.path("study.toml"), text)?)
}

/// Cuts the log of `run` to so many pairs, as a kill would.
pub fn cut_run(trial: &Trial, pairs: usize) -> Result<()> {
    let log = File::options().read(true).write(true).open(trial.path("run/log.jsonl"))?;
    let mut length = 0;
    for line in BufReader::new(&log).lines().take(1 + pairs) {
        length += line?.len() as u64 + 1;
    }
    Ok(log.set_len(length)?)
}

/// Fills `runs` with copies of `run`.
pub fn copy_run(trial: &Trial, copies: usize) -> Result<()> {
    for number in 1..=copies {
        let folder = trial.path(&format!("runs/match-{number}"));
        fs::create_dir_all(&folder)?;
        fs::copy(trial.path("run/log.jsonl"), folder.join("log.jsonl"))?;
    }
    Ok(())
}
