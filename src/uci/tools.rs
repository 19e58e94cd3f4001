//! The commands beyond UCI, for people at a terminal and for test frameworks.

use std::collections::HashSet;
use std::fs::File;
use std::path::Path;

use super::output::Output;
use crate::chess::perft::perft;
use crate::chess::{Color, Epd, Game, Position, Rules, Square};
use crate::engine::Engine;
use crate::engine::bench;
use crate::engine::openings;
use crate::eval::Signals;
use crate::pgn::openings::{MOST_BOOK_BYTES, Openings, is_remark};
use crate::random::Random;
use crate::search::Control;
use crate::text;

const MOST_WORDS_IN_PATH: usize = 32;
const MAX_PERFT_DEPTH: u64 = 32;
/// A perft this shallow takes a moment, so `stop` is looked for only above it.
const QUICK_PERFT_DEPTH: u32 = 4;

pub const HELP: &str = "\
standpat is a UCI chess engine: give this program to a chess GUI, or type commands.

  position startpos [moves e2e4 ...]    set up a game; or: position fen FEN [moves ...]
  go depth 12                           search; also nodes, movetime, wtime, btime, mate, infinite
  stop, quit                            end the search, or the program
  uci                                   list the options; setoption name NAME value VALUE sets one
  go perft 5                            count the move tree's leaves, move by move
  d, eval                               show the position, or its evaluation
  describe [--json]                     show the variant, its knobs and the CPU path
  bench [DEPTH]                         search fixed positions; show nodes and speed
  genfens N seed S book None|FILE       print N random openings

A command can also be given as arguments: standpat describe --json";

/// Prints each move's count as Stockfish does, and returns the closing lines.
pub fn divide(position: &Position, depth: u64, rules: Rules, control: &Control, output: &Output) -> String {
    if depth > MAX_PERFT_DEPTH {
        return format!("info string go perft takes a depth up to {MAX_PERFT_DEPTH}");
    }
    if depth == 0 {
        return "\nNodes searched: 1\n".into();
    }
    let mut total = 0;
    for mv in position.legal_moves() {
        let Some(leaves) = stoppable_perft(&position.play(mv), depth as u32 - 1, control) else {
            return "info string perft was stopped".into();
        };
        output.say(&format!("{}: {leaves}", mv.to_uci(rules)));
        total += leaves;
    }
    format!("\nNodes searched: {total}\n")
}

fn stoppable_perft(position: &Position, depth: u32, control: &Control) -> Option<u64> {
    match depth {
        ..=QUICK_PERFT_DEPTH => Some(perft(position, depth)),
        _ if control.is_stopped() => None,
        _ => position.legal_moves().iter().map(|&mv| stoppable_perft(&position.play(mv), depth - 1, control)).sum(),
    }
}

/// Runs on an engine of its own, so that neither Hash nor Threads changes the count.
pub fn bench(words: &[&str], mut engine: Engine) -> Result<String, String> {
    const USAGE: &str = "bench takes nothing, or a depth";
    let depth = match words {
        [] => None,
        [depth] => Some(depth.parse().map_err(|_| USAGE)?),
        _ => return Err(USAGE.into()),
    };
    let totals = bench::run(&mut engine, &bench::limits(depth));
    Ok(format!("{} nodes {} nps", totals.nodes, bench::per_second(totals.nodes, totals.elapsed)))
}

/// Distinct openings for OpenBench's data generation. Words after the book are for other engines.
pub fn genfens(words: &[&str], mut judge: Engine, output: &Output) -> Result<(), String> {
    const USAGE: &str = "genfens takes: COUNT seed SEED book None|FILE";
    let [count, "seed", seed, "book", rest @ ..] = words else {
        return Err(USAGE.into());
    };
    // A path may have spaces.
    let mut paths = (2..=rest.len().min(MOST_WORDS_IN_PATH)).map(|count| rest[..count].join(" "));
    let spaced_path = paths.find(|path| Path::new(path).is_file());
    let book = spaced_path.as_deref().or(rest.first().copied()).ok_or(USAGE)?;
    let count: usize = count.parse().map_err(|_| USAGE)?;
    let mut random = Random::new(seed.parse().map_err(|_| USAGE)?);
    let text = if book == "None" { Position::start().to_string() } else { read_book(book, output)? };
    let starts: Vec<_> = (1..).zip(text.lines()).filter(|(_, line)| !is_remark(line)).collect();

    let mut seen = HashSet::new();
    judge.set_hash(1).map_err(|error| error.to_string())?;
    let mut repeats = 0;
    while seen.len() < count && !output.is_gone() {
        let (number, line) = random.pick(&starts).ok_or_else(|| format!("{book} has no positions"))?;
        let start = Epd::parse(line).map_err(|error| format!("{book}:{number}: {error}"))?.position;
        let opening = openings::generate(&start, openings::SCORE_BAND, &mut judge, &mut random);
        match opening.filter(|opening| seen.insert(opening.key())) {
            Some(opening) => output.say(&format!("info string genfens {opening}")),
            None if repeats > 100 + seen.len() => return Err(format!("{book} leads to no more new openings")),
            None => repeats += 1,
        }
    }
    Ok(())
}

/// A position on each line, from EPD, FEN or PGN.
fn read_book(path: &str, output: &Output) -> Result<String, String> {
    let text = File::open(path).and_then(|file| text::read(file, MOST_BOOK_BYTES));
    let text = text.map_err(|error| format!("{path}: {error}"))?;
    let openings = Openings::of(text, usize::MAX).map_err(|(line, cause)| format!("{path}:{line}: {cause}"))?;
    if openings.other_variants > 0 {
        output.say(&format!("info string left out {} games of variants other than chess", openings.other_variants));
    }
    Ok(openings.fens)
}

pub fn diagram(position: &Position) -> String {
    let mut text = String::new();
    for rank in (0..8).rev() {
        text += &format!("{} ", rank + 1);
        for file in 0..8 {
            text.push(' ');
            text.push(position.piece_on(Square::at(file, rank)).map_or('.', |piece| piece.letter()));
        }
        text.push('\n');
    }
    format!("{text}   a b c d e f g h\n\nFen: {position}\nKey: {:016X}", position.key())
}

pub fn evaluation(engine: &mut Engine, game: &Game) -> String {
    let side = game.position().side();
    let centipawns = engine.evaluate(game).centipawns();
    let signals = Signals::of(game.position());
    let mut lines = vec![format!("Evaluation: {centipawns:+} centipawns for {side}, who is to move")];
    for color in Color::ALL {
        let danger = signals.king_danger[color];
        let passers = signals.passed_pawns[color];
        let hanging: Vec<String> = signals.hanging[color].into_iter().map(|square| square.to_string()).collect();
        let hanging = if hanging.is_empty() { "none".into() } else { hanging.join(" ") };
        lines.push(format!("{color}: king danger {danger}, passed pawns {passers}, hanging {hanging}"));
    }
    lines.push(format!("Mate threat: {}", if signals.mate_threat { "yes" } else { "no" }));
    lines.push(format!("Complexity: {}", signals.complexity));
    lines.join("\n")
}
