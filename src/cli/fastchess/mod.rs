//! Standing in for fastchess and cutechess-cli: their command line in, their lines and files out.
//!
//! `arguments` makes the settings, and `contest` checks them. The games are played `one_by_one` or `in_a_run`, and
//! either way the `reporter` hears of each.

mod arguments;
mod compliance;
mod config;
mod console;
mod contest;
mod cutechess_lines;
mod engine;
mod engines_file;
mod files;
mod in_a_run;
mod lines;
mod one_by_one;
mod openings;
mod pgn;
mod reporter;
mod schedule;
mod scoreboard;
mod settings;
mod sprt;
mod warnings;
mod words;

use std::env;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Error, Result, anyhow, ensure};
use serde_json::json;

use self::console::Console;
use self::contest::Contest;
use self::reporter::{Reporter, Stop};
use self::settings::Level;
use crate::lab::output::{Block, Exit, Output, printable};
use crate::lab::system::console::{remark, warn};
use crate::lab::system::pool::Pool;
use crate::search::Control;

/// Their code for every failure. It is the number of the lab's for a failed SPRT.
const FAILED: Exit = Exit::SprtFailed;

/// The end of fastchess's last line, which a blank one follows.
const TIME_UNITS: &str = "(hours:minutes:seconds)";

/// Whose defaults and manners the lab has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Persona {
    /// `standpat-lab fastchess`: fastchess's flags and lines, with the lab's runs, errors and exit codes.
    Lab,
    Fastchess,
    Cutechess,
}

impl Persona {
    /// OpenBench's worker calls its copy `fastchess-ob`, so only the beginning counts.
    pub fn of_program_name() -> Option<Self> {
        let name = Path::new(&env::args_os().next()?).file_name()?.to_string_lossy().to_lowercase();
        let personas = [("fastchess", Self::Fastchess), ("cutechess", Self::Cutechess)];
        personas.into_iter().find(|(beginning, _)| name.starts_with(beginning)).map(|(_, persona)| persona)
    }

    /// Scripts read the first number, which is that of the release whose manual the lab follows.
    fn version(self) -> String {
        let tool = if self == Self::Cutechess { "cutechess-cli 1.5.1" } else { "fastchess alpha 1.8.2" };
        format!("{tool} (standpat-lab {})", env!("CARGO_PKG_VERSION"))
    }
}

/// `standpat-lab fastchess`. With `is_json` the result lines go to standard error.
pub fn run(words: &[String], is_json: bool, interrupt: &Control) -> Result<Output> {
    answer(Persona::Lab, words, is_json, interrupt)
}

/// The whole program, under another tool's name.
pub fn stand_in(persona: Persona, interrupt: &Control) -> ExitCode {
    let words = env::args_os().skip(1).map(|word| word.into_string().map_err(|word| anyhow!("{word:?} is not text")));
    let output = match words.collect::<Result<Vec<_>>>().and_then(|words| answer(persona, &words, false, interrupt)) {
        Ok(output) => output,
        Err(error) => return fail(persona, &error),
    };
    let text = output.to_text();
    let _ = writeln!(io::stdout(), "{text}{}", if text.ends_with(TIME_UNITS) { "\n" } else { "" });
    match output.error {
        Some(error) => fail(persona, &Error::msg(error)),
        None => ExitCode::from(output.exit as u8),
    }
}

/// fastchess has its errors on standard output.
pub fn fail(persona: Persona, error: &Error) -> ExitCode {
    let cause = printable(&format!("{error:#}"));
    if persona == Persona::Cutechess {
        remark(&format!("Warning: {cause}"));
    } else {
        let _ = writeln!(io::stdout(), "{}{cause}", if cause.starts_with("Fatal;") { "" } else { "Error: " });
    }
    ExitCode::from(FAILED as u8)
}

fn answer(persona: Persona, words: &[String], is_json: bool, interrupt: &Control) -> Result<Output> {
    let has = |flags: &[&str]| words.iter().any(|word| flags.contains(&word.as_str()));
    let text = if words.first().is_some_and(|word| word == "--compliance") {
        let mut steps = Vec::new();
        compliance::check(&words[1..], interrupt, &mut |step| steps.push(step))?;
        steps.join("\n")
    } else if has(&["-version", "--version", "-v", "--v"]) {
        persona.version()
    } else if has(&["-help", "--help"]) || words.is_empty() {
        include_str!("help.txt").into()
    } else if has(&["-engines", "--engines"]) {
        engines_file::names()?.join("\n")
    } else {
        return play(Contest::new(persona, arguments::parse(persona, words)?)?, is_json, interrupt);
    };
    Ok(Output::sentence(&text, json!({"text": text})))
}

fn play(mut contest: Contest, is_json: bool, interrupt: &Control) -> Result<Output> {
    let began = Instant::now();
    ensure!(
        contest.settings.more.out.is_none() || contest.fits_a_run(),
        "--out needs games that a run can hold: new pairs from one opening each, and an SPRT of pairs"
    );
    let console = Console::new(contest.persona, is_json, &contest.settings, interrupt)?;
    console.note(Level::Info, &contest.persona.version());
    remark_on_openings(&contest, &console);
    let pool = Pool { jobs: contest.jobs, interrupt: interrupt.clone() };
    let lineup = (!contest.keeps_a_run()).then(|| one_by_one::start_engines(&mut contest, &console, interrupt));
    let mut reporter = Reporter::new(&contest, &console);
    let summary = match lineup.transpose()? {
        None => Some(in_a_run::play(&contest, &console, &mut reporter, &pool)?),
        Some(lineup) => {
            if lineup.has_warned && contest.settings.more.is_strict {
                reporter.stop = Some(Stop::Warned);
            }
            if reporter.stop.is_none() {
                one_by_one::play(&contest, lineup, &mut reporter, &pool)?;
            }
            None
        }
    };
    Ok(conclude(&contest, &mut reporter, summary, interrupt.is_stopped(), began))
}

fn remark_on_openings(contest: &Contest, console: &Console) {
    let Contest { persona, settings, .. } = contest;
    console.note(Level::Info, &format!("Setting seed to: {}", settings.seed));
    let has_book = !settings.opening.file.is_empty() || settings.engines.iter().any(|engine| engine.book.is_some());
    match persona {
        Persona::Lab if !has_book => {
            warn("without -openings the lab generates them, since games from one position would repeat each other");
        }
        Persona::Fastchess if !has_book && !contest.keeps_a_run() => console.warn(vec![
            "Warning: No opening book specified! Consider using one, otherwise all games will be played from the starting position.".into(),
        ]),
        Persona::Fastchess if contest.uses_seed() => console.say(["Indexing opening suite...".into()]),
        _ => {}
    }
    if *persona == Persona::Lab && contest.uses_seed() && !settings.more.is_seed_given {
        remark(&format!("The openings' seed is {0}; -srand {0} gives the same ones again.", settings.seed));
    }
}

/// `summary` is that of the run, if there was one.
fn conclude(
    contest: &Contest,
    reporter: &mut Reporter,
    summary: Option<Output>,
    is_interrupted: bool,
    began: Instant,
) -> Output {
    let config_name = reporter.save();
    let scoreboard = &reporter.scoreboard;
    if summary.is_none() && scoreboard.repeats() > 0 {
        warn(&format!("{} of the games repeat earlier ones, and so are no evidence", scoreboard.repeats()));
    }
    let own =
        || Output { json: json!({"games": scoreboard.games(), "stats": scoreboard.stats()}), ..Output::default() };
    let mut output = summary.unwrap_or_else(own);
    if output.error.is_none() && scoreboard.reached().is_some() && scoreboard.accepted().is_none() {
        output.fail("forfeits decide this SPRT, so it has no verdict".into());
    }
    if output.error.is_some() && !output.blocks.is_empty() {
        return output;
    }
    let is_cut_short = is_interrupted || matches!(reporter.stop, Some(Stop::Warned | Stop::Crashed));
    let mut lines = reporter.closing_lines();
    let advice = config_name.zip(env::args_os().next()).filter(|_| contest.persona == Persona::Fastchess);
    let advice = advice
        .map(|(name, program)| format!(" To resume the tournament, run: {} -config file={name}", program.display()));
    if is_cut_short && contest.persona != Persona::Cutechess {
        lines.push(format!("Tournament was interrupted.{}", advice.unwrap_or_default()));
    }
    if !is_cut_short || contest.persona != Persona::Lab {
        lines.push("Finished match".into());
    }
    if contest.persona == Persona::Fastchess {
        lines.push(format!("Total Time: {} {TIME_UNITS}", pgn::clock_text(began.elapsed())));
    }
    output.blocks = vec![Block::Text(lines.join("\n"))];
    if output.error.is_none() {
        // Their scripts read an SPRT's verdict from the lines, and cutechess-cli ends well once it has begun.
        let has_failed = reporter.stop == Some(Stop::Warned) || (is_cut_short && contest.persona == Persona::Fastchess);
        output.exit = if has_failed { FAILED } else { Exit::Done };
    }
    output
}
