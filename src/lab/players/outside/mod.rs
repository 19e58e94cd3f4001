//! Any UCI engine as a player. After a fault its process is ended, and the next game starts a new one.

mod checks;
mod commands;
mod info;
mod log;
mod options;
mod pipes;
mod process;
mod program;
mod search;
mod session;
mod supervision;
mod transcript;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use self::checks::Checker;
pub use self::checks::{Flaw, Objection, ending_words};
use self::commands::Request;
use self::info::Info;
pub use self::info::{has_form_of_move, pv_words};
pub use self::log::Log;
pub use self::options::Declarations;
use self::process::Process;
pub use self::program::{Handling, Program, Timeouts};
pub use self::search::Remarks;
use self::session::Session;
pub use self::supervision::{Checks, Etiquette, Supervision};
use self::transcript::{Tap, Transcript};
use super::Fault;
use crate::chess::Rules;
use crate::lab::system::{processor_time, stalls};
use crate::search::Control;

/// For a handshake, and beyond what a move's limit can need.
const PATIENCE: Duration = Duration::from_secs(10);
const CHESS960: &str = "UCI_Chess960";
const PONDER: &str = "Ponder";

/// Names and values.
type Options = Vec<(String, String)>;

pub struct Outside {
    program: Program,
    /// As they are wanted for the next game.
    pub options: Options,
    patience: Option<Duration>,
    supervision: Arc<Supervision>,
    session: Option<Session>,
    transcript: Transcript,
    request: Request,
    /// Of its last search.
    info: Info,
    checker: Checker,
    remarks: Remarks,
}

impl Outside {
    pub fn new(program: &Program, options: &Options, patience: Option<Duration>) -> Self {
        Self {
            program: program.clone(),
            options: options.clone(),
            patience,
            supervision: Arc::default(),
            session: None,
            transcript: Transcript::default(),
            request: Request::default(),
            info: Info::default(),
            checker: Checker::default(),
            remarks: Remarks::default(),
        }
    }

    /// The name and the job's number are for the log.
    pub fn supervise(&mut self, supervision: &Arc<Supervision>, name: &str, job: usize) {
        self.supervision = supervision.clone();
        self.transcript.copy_to(supervision.log.clone().map(|log| Tap { log, name: name.into(), job }));
    }

    pub fn handling(&self) -> &Handling {
        &self.program.handling
    }

    /// Starts the engine, and returns what it says of itself.
    pub fn introduce(&mut self, control: &Control) -> Result<Declarations> {
        let process = Process::start(&self.program, &self.transcript).context("it cannot be started")?;
        let session = self.shake_hands(process, control).map_err(|fault| {
            let advice = match (&fault, self.program.timeouts.startup) {
                (Fault::Hang, Some(time)) => format!("; it had {} ms to start", time.as_millis()),
                (Fault::Hang, None) => "; if it is slow to start, give it more --patience".into(),
                _ => String::new(),
            };
            anyhow!("it {fault} when sent \"uci\"{}{advice}", self.last_words())
        })?;
        let is_able = session.declared.has(PONDER) || self.supervision.etiquette != Etiquette::Lab;
        ensure!(is_able || !self.handling().ponders, "it has no option {PONDER}, so it cannot ponder");
        Ok(self.session.insert(session).declared.clone())
    }

    /// Sends lines to an engine that has been introduced. Returns its own, up to one whose first word is `reply`.
    pub fn ask(&mut self, lines: &str, reply: &str, control: &Control) -> Result<Vec<String>, Fault> {
        let wait = self.wait(self.program.timeouts.ping);
        self.session.as_mut().ok_or(Fault::Crash)?.ask(lines, reply, wait, control)
    }

    /// A clause for an error, if the engine wrote to its standard error.
    pub fn last_words(&self) -> String {
        self.transcript.last_complaint().map_or(String::new(), |words| format!(", and said {words:?}"))
    }

    pub fn new_game(&mut self, rules: Rules, control: &Control) -> Result<(), Fault> {
        let mut session = match self.session.take() {
            Some(session) => session,
            None => {
                self.transcript.begin_process();
                let process = Process::start(&self.program, &self.transcript).map_err(|_| Fault::Crash)?;
                self.shake_hands(process, control)?
            }
        };
        if session.has_played {
            self.transcript.begin_game();
        }
        let Timeouts { ping, new_game, .. } = self.program.timeouts;
        let etiquette = self.supervision.etiquette;
        let commands = session.changes(&self.options, rules, self.handling().ponders, etiquette);
        if etiquette == Etiquette::Fastchess {
            session.process.send(&commands);
        } else if !commands.is_empty() {
            session.ask(&(commands + "isready\n"), "readyok", self.wait(ping), control)?;
        }
        if !std::mem::replace(&mut session.has_played, true) {
            self.transcript.begin_game();
        }
        session.ask("ucinewgame\nisready\n", "readyok", self.wait(new_game), control)?;
        self.session = Some(session);
        Ok(())
    }

    /// Where the system does not say, it is the time that has passed over its moves.
    pub fn processor_time(&self) -> Duration {
        let time = |session: &Session| processor_time::of_process(session.process.id()).unwrap_or(session.thought);
        self.session.as_ref().map_or(Duration::ZERO, time)
    }

    pub fn time_without_core(&self) -> Duration {
        self.session.as_ref().map_or(Duration::ZERO, |session| stalls::process_waited(session.process.id()))
    }

    /// All that it said and was told in its last game.
    pub fn transcript(&self) -> String {
        self.transcript.text()
    }

    fn shake_hands(&self, mut process: Process, control: &Control) -> Result<Session, Fault> {
        if self.supervision.etiquette == Etiquette::Fastchess {
            process.farewell = "stop\nquit\n";
        }
        let mut session = Session::new(process);
        let greeting: String = self.handling().first_lines.iter().flat_map(|line| [line, "\n"]).collect();
        let lines = session.ask(&(greeting + "uci\n"), "uciok", self.wait(self.program.timeouts.startup), control)?;
        session.declared = Declarations::read(&lines);
        Ok(session)
    }

    fn wait(&self, timeout: Option<Duration>) -> Duration {
        timeout.unwrap_or(self.patience.unwrap_or_default().max(PATIENCE))
    }
}

/// Fails unless the engine takes these options and knows these rules.
pub fn check_options(declared: &Declarations, options: &Options, rules: Rules) -> Result<()> {
    for (name, value) in options {
        declared.command(name, value)?;
    }
    ensure!(rules == Rules::Standard || declared.has(CHESS960), "it has no {CHESS960}, which these positions need");
    Ok(())
}
