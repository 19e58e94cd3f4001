//! A running engine, and what it has been told.

use std::time::{Duration, Instant};

use super::options::Declarations;
use super::process::Process;
use super::{CHESS960, Etiquette, Options, PONDER};
use crate::chess::{Move, Rules};
use crate::lab::players::Fault;
use crate::search::Control;

/// A search is taken to have begun after its first line, or after this long.
const TIME_TO_BEGIN: Duration = Duration::from_millis(100);
/// An engine that has missed a `stop` all the same is told again.
const STOP_INTERVAL: Duration = Duration::from_secs(1);

pub struct Session {
    pub process: Process,
    pub declared: Declarations,
    options: Options,
    pub rules: Rules,
    pub has_played: bool,
    /// The time that its moves have taken.
    pub thought: Duration,
    /// The reply that it named with its last move.
    pub expected: Option<Move>,
    /// Since when it has been searching as if that reply had been played.
    pub pondering_since: Option<Instant>,
}

impl Session {
    pub fn new(process: Process) -> Self {
        Self {
            process,
            declared: Declarations::default(),
            options: Vec::new(),
            rules: Rules::Standard,
            has_played: false,
            thought: Duration::ZERO,
            expected: None,
            pondering_since: None,
        }
    }

    /// Sends lines, and returns those that come back, up to one whose first word is `reply`.
    pub fn ask(&mut self, lines: &str, reply: &str, wait: Duration, control: &Control) -> Result<Vec<String>, Fault> {
        let deadline = Instant::now() + wait;
        self.process.send(lines);
        let mut heard = Vec::new();
        loop {
            let line = self.process.receive(deadline, control)?.into_owned();
            let is_reply = line.split_whitespace().next() == Some(reply);
            heard.push(line);
            if is_reply {
                return Ok(heard);
            }
        }
    }

    /// An engine may lose a `stop` or a `ponderhit` that comes as its search begins, and then never answer.
    pub fn let_pondering_begin(&mut self, control: &Control) {
        if let Some(start) = self.pondering_since {
            // A fault is met again when its answer is due.
            let _ = self.process.await_line(start + TIME_TO_BEGIN, control);
        }
    }

    pub fn stop_pondering(&mut self, wait: Duration, control: &Control) -> Result<(), Fault> {
        self.let_pondering_begin(control);
        let deadline = Instant::now() + wait;
        while self.pondering_since.is_some() {
            let left = deadline.saturating_duration_since(Instant::now());
            match self.ask("stop\n", "bestmove", left.min(STOP_INTERVAL), control) {
                Ok(_) => self.pondering_since = None,
                Err(Fault::Hang) if left > STOP_INTERVAL && !control.is_stopped() => {}
                Err(fault) => return Err(fault),
            }
        }
        Ok(())
    }

    /// The commands that lead from the present options to those wanted.
    pub fn changes(&mut self, wanted: &Options, rules: Rules, ponders: bool, etiquette: Etiquette) -> String {
        // fastchess sets everything before every game, and so presses a button each time.
        let repeats = etiquette == Etiquette::Fastchess;
        let is_wanted = |name: &str| wanted.iter().any(|(other, _)| other.eq_ignore_ascii_case(name));
        let mut settings = Vec::new();
        for (name, _) in self.options.iter().filter(|(name, _)| !is_wanted(name)) {
            settings.extend(self.declared.default_of(name).map(|default| (name.as_str(), default)));
        }
        for (name, value) in wanted.iter().filter(|option| repeats || !self.options.contains(option)) {
            settings.push((name, value));
        }
        if repeats {
            settings.sort_by_key(|&(name, _)| name != "Threads");
        }
        // The opening decides the rules, whatever the user has set.
        settings.retain(|(name, _)| !name.eq_ignore_ascii_case(CHESS960));
        if rules != self.rules || (repeats && rules == Rules::Chess960) {
            settings.push((CHESS960, if rules == Rules::Chess960 { "true" } else { "false" }));
        }
        if !self.has_played && !is_wanted(PONDER) && (ponders || etiquette == Etiquette::Cutechess) {
            settings.push((PONDER, if ponders { "true" } else { "false" }));
        }
        // The options were checked before the run.
        let commands = settings.into_iter().filter_map(|(name, value)| self.declared.command(name, value).ok()?);
        let commands = commands.map(|command| command + "\n").collect();
        self.options.clone_from(wanted);
        self.rules = rules;
        commands
    }
}
