//! `--compliance ENGINE [ARGS]`: whether an engine answers the commands that a match needs.

use anyhow::{Context, Result, ensure};

use super::Persona;
use super::engine::Engine;
use super::settings::More;
use super::words::Flag;
use crate::chess::{Position, Rules};
use crate::lab::players::outside::Outside;
use crate::search::Control;

const BLACK_TO_MOVE: &str = "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPPBPPP/RNBQK2R b KQkq - 3 3";
/// A FEN or `None` for the start, the moves from there, and the limits of a search.
const SEARCHES: [(Option<&str>, &str, &str); 5] = [
    (None, "", "wtime 100"),
    (Some(BLACK_TO_MOVE), "", "btime 100"),
    (Some(BLACK_TO_MOVE), "g8f6 e1g1", "wtime 100 winc 100 btime 100 binc 100"),
    (Some(BLACK_TO_MOVE), "g8f6", "btime 100 binc 100 wtime 100 winc 100"),
    (None, "e2e4 e7e5", "wtime 100 btime 100"),
];

/// `say` hears of each step that is passed. The first that is not is the error.
pub fn check(words: &[String], interrupt: &Control, say: &mut dyn FnMut(String)) -> Result<()> {
    let (command, arguments) = words.split_first().context("--compliance needs the path of an engine")?;
    let words = vec![format!("cmd={command}"), format!("args={}", arguments.join(" ")), "depth=1".into()];
    let player =
        Engine::parse(&mut Flag { name: "--compliance".into(), words })?.player(Persona::Lab, &More::default())?;
    let mut engine = Outside::new(player.program().context("an engine is a program")?, &Vec::new(), None);
    let mut number = 0;
    let mut step = |task: &str, outcome: Result<()>| {
        number += 1;
        outcome.with_context(|| format!("Failed Step {number}: {task}"))?;
        say(format!("Passed Step {number}: {task}"));
        anyhow::Ok(())
    };
    step("uci", introduce(&mut engine, interrupt))?;
    step("ucinewgame", engine.new_game(Rules::Standard, interrupt).map_err(|fault| anyhow::anyhow!("it {fault}")))?;
    for (fen, moves, limits) in SEARCHES {
        let start = fen.map_or("startpos".into(), |fen| format!("fen {fen}"));
        let position = format!("position {start}{}{moves}", if moves.is_empty() { "" } else { " moves " });
        let lines = format!("{position}\ngo {limits}\n");
        step(&format!("{position}, go {limits}"), search(&mut engine, &lines, position_of(fen, moves)?, interrupt))?;
    }
    say("Engine passed all compliance checks.".into());
    Ok(())
}

fn introduce(engine: &mut Outside, interrupt: &Control) -> Result<()> {
    let declared = engine.introduce(interrupt)?;
    ensure!(!declared.engine_name.is_empty() && !declared.author.is_empty(), "it must give `id name` and `id author`");
    Ok(())
}

fn position_of(fen: Option<&str>, moves: &str) -> Result<Position> {
    let start = fen.map_or(Ok(Position::start()), |fen| Position::from_fen(fen, Rules::Standard))?;
    moves.split_whitespace().try_fold(start, |position, mv| Ok(position.play(position.parse_uci(mv)?)))
}

fn search(engine: &mut Outside, commands: &str, position: Position, interrupt: &Control) -> Result<()> {
    let lines = engine.ask(commands, "bestmove", interrupt);
    let lines = lines.map_err(|fault| anyhow::anyhow!("it {fault}{}", engine.last_words()))?;
    position.parse_uci(lines.last().and_then(|line| line.split_whitespace().nth(1)).unwrap_or_default())?;
    let is_scored = |line: &&String| line.starts_with("info") && !line.contains(" string ") && line.contains(" score ");
    let info = lines.iter().rfind(is_scored).context("it gave no info line with a score")?;
    let words: Vec<&str> = info.split_whitespace().chain([""]).collect();
    for pair in words.windows(2).filter(|pair| ["time", "nps", "cp", "mate"].contains(&pair[0])) {
        ensure!(pair[1].parse::<i64>().is_ok(), "{} is not followed by a whole number in {info:?}", pair[0]);
    }
    Ok(())
}
