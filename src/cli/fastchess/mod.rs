//! Standing in for fastchess and cutechess-cli: their command line in, their result lines out.

mod arguments;
mod engine;
mod lines;
mod words;

use std::fs::File;
use std::io::{self, Write};

use anyhow::{Context, Result};

use self::arguments::Arguments;
use self::lines::Lines;
use crate::lab::experiments::setup::{Setup, SpeedsUse};
use crate::lab::experiments::{self, Question, duel, tournament};
use crate::lab::launch;
use crate::lab::output::{Block, Exit, Output, printable};
use crate::lab::players::Player;
use crate::lab::players::limit::Limit;
use crate::lab::runs::pgn_of;
use crate::lab::system::console::{remark, warn};
use crate::lab::system::pool::Pool;

/// With `is_json` the result lines go to standard error, so that the object is all of the output.
pub fn run(words: &[String], is_json: bool, pool: &Pool) -> Result<Output> {
    let arguments = Arguments::parse(words)?;
    let pool = &Pool { jobs: arguments.concurrency, interrupt: pool.interrupt.clone() };
    // Every engine has a limit of its own.
    let (setup, question) = match <[Player; 2]>::try_from(arguments.players.clone()) {
        Ok(players) => (duel::setup(players, Limit::NONE, arguments.sprt), Question::Match),
        Err(players) => (tournament::setup(players, arguments.hosts, Limit::NONE), Question::Tournament),
    };
    // Their engines are not restarted between games, as measuring speeds would need.
    let setup = Setup { speeds_use: SpeedsUse::Ignored, ..setup };
    let (mut run, equipment) = launch::start(setup, question, &arguments.flags, pool)?;
    let mut pgn = arguments
        .pgn
        .as_ref()
        .map(|pgn| {
            let file =
                File::options().create(true).write(true).append(pgn.appends).truncate(!pgn.appends).open(&pgn.path);
            file.with_context(|| format!("writing {}", pgn.path.display()))
        })
        .transpose()?;

    let lines = Lines { arguments: &arguments };
    launch::play(&mut run, &equipment, pool, &mut |standings, scheduled, pair| {
        if let Some(file) = &mut pgn {
            let games = pgn_of(&standings.plan, scheduled, pair, Some([&arguments.event, &arguments.site]))?;
            file.write_all(games.as_bytes()).context("writing the PGN")?;
        }
        for line in lines.after_pair(standings, scheduled, pair) {
            if is_json {
                remark(&printable(&line));
            } else {
                // A script that has stopped listening has not asked for the games to stop.
                let _ = writeln!(io::stdout(), "{}", printable(&line));
            }
        }
        Ok(())
    })?;

    let mut output = experiments::summarize(&run.standings);
    for caution in output.json["cautions"].as_array().into_iter().flatten() {
        warn(&printable(caution.as_str().unwrap_or_default()));
    }
    remark(&format!("The run is in {}.", run.folder.display()));
    if output.error.is_none() {
        output.blocks = vec![Block::Text(lines.at_end(&run.standings).join("\n"))];
        // Their scripts read the verdict from the lines.
        output.exit = Exit::Done;
    }
    Ok(output)
}
