//! The command line of `standpat-lab`: its flags, printing an answer, and the exit code.
//!
//! A file in `commands` turns its flags into work for `lab`, `inspect` or `learn`. Start at `commands/duel.rs`.

mod commands;
mod fastchess;
mod openbench;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;
use std::thread;

use anyhow::{Context, Result};
use clap::{CommandFactory, FromArgMatches};
use serde_json::json;

use self::commands::{Cli, Lab, config_file};
use crate::engine::STACK_BYTES;
use crate::lab::output::{Exit, Output, printable};
use crate::lab::system::pool::{self, Pool};
use crate::lab::system::{command_line, console};
use crate::search::Control;
use crate::variants::Family;

pub fn main(family: Family) -> ExitCode {
    if let Some(persona) = fastchess::Persona::of_program_name() {
        let mut words: Vec<OsString> = std::env::args_os().collect();
        words.insert(words.len().min(1), "fastchess".into());
        command_line::remember(&words);
        let interrupt = Control::default();
        let exit = execute(&interrupt, || Ok(fastchess::stand_in(persona, &interrupt)));
        return exit.unwrap_or_else(|error| fastchess::fail(persona, &error));
    }
    let words = config_file::expand(std::env::args_os().collect(), Cli::command(), &family);
    let Cli { command, json, jobs, .. } =
        words.inspect(|words| command_line::remember(words)).and_then(parse).unwrap_or_else(|error| {
            if error.use_stderr() && std::env::args_os().any(|word| word == "--json") {
                let _ = writeln!(io::stdout(), "{}", json!({"error": error.to_string().trim()}));
            }
            error.exit()
        });
    let pool = Pool { jobs: jobs.map_or_else(pool::cores, usize::from), interrupt: Control::default() };
    let lab = Lab { family, pool };
    let answer = lab.family.check_names().and_then(|()| execute(&lab.pool.interrupt, || command.run(&lab)));
    let exit = answer.and_then(|output| print(output, json, &lab.family)).unwrap_or_else(|error| {
        let cause = printable(&format!("{error:#}"));
        console::remark(&format!("error: {cause}"));
        if json {
            let _ = writeln!(io::stdout(), "{}", json!({"error": cause}));
        }
        Exit::Error
    });
    ExitCode::from(if lab.pool.interrupt.is_stopped() { Exit::Interrupted } else { exit } as u8)
}

fn parse(words: Vec<OsString>) -> Result<Cli, clap::Error> {
    Cli::from_arg_matches(&Cli::grouped().try_get_matches_from(words)?)
}

fn execute<Answer: Send>(interrupt: &Control, work: impl FnOnce() -> Result<Answer> + Send) -> Result<Answer> {
    let interrupt = interrupt.clone();
    ctrlc::set_handler(move || interrupt.stop()).context("listening for Ctrl-C")?;
    // Commands search too, and the main thread's stack is small on some systems.
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn print(mut output: Output, as_json: bool, family: &Family) -> Result<Exit> {
    let text = if as_json { output.whole_json(family).to_string() } else { output.to_text() };
    let written = writeln!(io::stdout(), "{text}");
    if let Some(error) = &output.error {
        console::remark(&format!("error: {}", printable(error)));
    }
    match written {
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
            let words = shlex::split(example.split(" > ").next().unwrap()).unwrap();
            parse(words.into_iter().map(OsString::from).collect()).unwrap_or_else(|error| panic!("{example}: {error}"));
        }
    }
}
