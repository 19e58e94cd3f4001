//! The UCI protocol. One thread reads input and answers what cannot wait; another carries out the
//! remaining commands in order, searches among them.

mod command;
pub mod family;
mod go;
mod info;
mod input;
mod options;
mod output;
mod session;
mod source;
mod tools;

use std::io::{self, BufRead, BufReader, Write};
use std::process::ExitCode;
use std::sync::mpsc;
use std::{env, thread};

pub use self::family::Family;
use self::input::{Dispatcher, Searches};
use self::output::Output;
use self::session::Session;
pub use self::source::EngineSource;
use crate::engine::STACK_BYTES;

/// An engine binary's whole work. Arguments are commands, carried out in place of standard input's.
pub fn main(source: impl EngineSource) -> ExitCode {
    let arguments: Vec<String> = env::args_os().skip(1).map(|argument| argument.to_string_lossy().into()).collect();
    let refusals = if arguments.is_empty() {
        // A client's bad lines are no failure of the engine's.
        converse(source, BufReader::new(io::stdin()), io::stdout()).map(|_| 0)
    } else {
        converse(source, io::Cursor::new(script(&arguments)), io::stdout())
    };
    match refusals {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::from(2),
        Err(error) => {
            let _ = writeln!(io::stderr(), "standpat cannot start its threads: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Arguments are the words of one command (`describe --json`), or whole commands (`"go depth 9" quit`).
fn script(arguments: &[String]) -> String {
    // The end of the script quits, and unlike `quit` lets a search finish.
    let commands: Vec<&str> = arguments.iter().map(String::as_str).filter(|&argument| argument != "quit").collect();
    commands.join(if commands.first().is_some_and(|first| first.contains(' ')) { "\n" } else { " " })
}

/// Speaks UCI until told to quit, or until input or output is gone. Returns how many lines were refused.
pub fn converse(
    source: impl EngineSource,
    input: impl BufRead + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<usize> {
    let output = Output::new(output);
    let searches = Searches::default();
    let (queue, requests) = mpsc::channel();
    let dispatcher = Dispatcher { queue, searches: searches.clone(), output: output.clone() };
    // Never joined: it may be waiting for input when the session ends.
    thread::Builder::new().spawn(move || dispatcher.read(input))?;
    let session = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || Session::new(Box::new(source), output, searches).serve(requests))?;
    session.join().map_err(|_| io::Error::other("the session ended abnormally"))
}

#[cfg(test)]
mod tests;
