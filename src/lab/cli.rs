//! The command line: choosing a command, printing its answer, and the exit code.

use std::io::{self, Write};
use std::process::ExitCode;
use std::thread;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};
use serde_json::json;

use super::commands::Command;
use super::output::{Exit, Output, printable};
use crate::engine::STACK_BYTES;
use crate::lab::player::family;
use crate::lab::system::console;
use crate::lab::system::pool::{self, Pool};
use crate::search::Control;
use crate::variants::Family;

const AFTER_HELP: &str = "\
A player is a variant (chessml), a variant file (mine.toml) or a UCI engine (cmd=PATH), with settings after commas:
  default,quiescence.check_plies=2
  cmd=stockfish,option.Hash=16,name=SF

Exit codes: 0 done, or the SPRT passed; 1 it failed; 3 it is undecided; 2 error; 130 interrupted.

Example: standpat-lab match default,quiescence.see=none default --games 1000";

/// Measures what a search feature is worth.
#[derive(Parser)]
#[command(name = "standpat-lab", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the answer as one JSON object.
    #[arg(long, global = true, help_heading = "For any command")]
    json: bool,
    /// Games or searches at a time [default: all cores].
    #[arg(long, global = true, value_name = "N", help_heading = "For any command")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
}

pub fn main(variants: Family) -> ExitCode {
    let Cli { command, json, jobs } = Cli::try_parse().unwrap_or_else(|error| {
        if error.use_stderr() && std::env::args_os().any(|word| word == "--json") {
            let _ = writeln!(io::stdout(), "{}", json!({"error": error.to_string().trim()}));
        }
        error.exit()
    });
    let pool = Pool { jobs: jobs.map_or_else(pool::cores, usize::from), interrupt: Control::default() };
    let exit = family::install(variants)
        .and_then(|()| execute(command, &pool))
        .and_then(|output| print(&output, json))
        .unwrap_or_else(|error| {
            let cause = printable(&format!("{error:#}"));
            console::remark(&format!("error: {cause}"));
            if json {
                let _ = writeln!(io::stdout(), "{}", json!({"error": cause}));
            }
            Exit::Error
        });
    ExitCode::from(if pool.interrupt.is_stopped() { Exit::Interrupted } else { exit } as u8)
}

pub fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "standpat-lab", &mut script);
    String::from_utf8_lossy(&script).into()
}

fn execute(command: Command, pool: &Pool) -> Result<Output> {
    let interrupt = pool.interrupt.clone();
    ctrlc::set_handler(move || interrupt.stop()).context("listening for Ctrl-C")?;
    // Commands search too, and the main thread's stack is small on some systems.
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || command.run(pool))?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn print(output: &Output, as_json: bool) -> Result<Exit> {
    let text = if as_json { output.json.to_string() } else { output.to_text() };
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error).context("writing the answer"),
        _ => Ok(output.exit),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_an_example_that_parses() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let (_, example) = help.split_once("Example: ").unwrap_or_else(|| panic!("{command} has no example"));
            let words =
                example.split(" > ").next().unwrap().split('"').enumerate().flat_map(|(index, part)| {
                    if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
                });
            Cli::try_parse_from(words).unwrap_or_else(|error| panic!("{example}: {error}"));
        }
    }
}
