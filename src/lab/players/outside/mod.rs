//! Any UCI engine as a player. After a fault its process is ended, and the next game starts a new one.

mod info;
mod options;
mod process;
mod transcript;

use std::fmt::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};

use self::info::Info;
use self::options::Declarations;
use self::process::Process;
pub use self::process::{Program, Timeouts};
use self::transcript::Transcript;
use super::{Answer, Fault, Turn};
use crate::chess::{Position, Rules};
use crate::lab::system::{processor_time, stalls};
use crate::search::Control;

/// For a handshake, and beyond what a move's limit can need.
const PATIENCE: Duration = Duration::from_secs(10);
const PATIENCE_AT_DEPTH: Duration = Duration::from_secs(60);
/// Slower than any engine searches.
const SLOWEST_NODES_PER_SECOND: u64 = 10_000;
/// After the flag has fallen, to tell a slow engine from a stuck one.
const GRACE: Duration = Duration::from_secs(1);
const CHESS960: &str = "UCI_Chess960";

/// Names and values.
type Options = Vec<(String, String)>;

pub struct Outside {
    program: Program,
    /// As they are wanted for the next game.
    pub options: Options,
    patience: Option<Duration>,
    /// How far past its clock a move is still accepted.
    pub time_margin: Duration,
    session: Option<Session>,
    transcript: Transcript,
}

/// A running engine, and what it has been told.
struct Session {
    process: Process,
    declared: Declarations,
    options: Options,
    rules: Rules,
    /// The time that its moves have taken.
    thought: Duration,
}

impl Outside {
    pub fn new(program: &Program, options: &Options, patience: Option<Duration>) -> Self {
        Self {
            program: program.clone(),
            options: options.clone(),
            patience,
            time_margin: Duration::ZERO,
            session: None,
            transcript: Transcript::default(),
        }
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
        Ok(self.session.insert(session).declared.clone())
    }

    /// A clause for an error, if the engine wrote to its standard error.
    pub fn last_words(&self) -> String {
        self.transcript.last_complaint().map_or(String::new(), |words| format!(", and said {words:?}"))
    }

    pub fn new_game(&mut self, rules: Rules, control: &Control) -> Result<(), Fault> {
        let mut session = match self.session.take() {
            Some(session) => session,
            None => {
                self.transcript = Transcript::default();
                let process = Process::start(&self.program, &self.transcript).map_err(|_| Fault::Crash)?;
                self.shake_hands(process, control)?
            }
        };
        let is_new = session.options.is_empty();
        if !is_new {
            self.transcript.begin_game();
        }
        let mut commands = session.changes(&self.options, rules);
        if !commands.is_empty() {
            commands.push("isready".into());
            self.ask(&mut session.process, &commands.join("\n"), "readyok", self.program.timeouts.ping, control)?;
        }
        if is_new {
            self.transcript.begin_game();
        }
        self.ask(&mut session.process, "ucinewgame\nisready", "readyok", self.program.timeouts.new_game, control)?;
        self.session = Some(session);
        Ok(())
    }

    pub fn think(&mut self, turn: &Turn, control: &Control, watch: &mut dyn FnMut(Answer)) -> Result<Answer, Fault> {
        let mut session = self.session.take().ok_or(Fault::Crash)?;
        let position = turn.game.position();
        let commands = format!("{}\n{}", position_command(turn), go_command(turn));
        let start = Instant::now();
        let deadline = start + self.allowance(turn);
        session.process.send(&commands);
        let mut info = Info::default();
        loop {
            let line = session.process.receive(deadline, control)?;
            // The UCI text has unknown leading words skipped.
            let mut words = line.split_whitespace().skip_while(|&word| word != "info" && word != "bestmove");
            match words.next() {
                Some("info") => {
                    if let Some(mv) = info.read(words).and_then(|text| position.parse_uci(text).ok()) {
                        watch(info.answer(mv, start));
                    }
                }
                Some(_) => {
                    let text = words.next().unwrap_or_default();
                    let illegal = |_| Fault::IllegalMove(text.chars().take(12).collect());
                    let mv = position.parse_uci(text).map_err(illegal)?;
                    session.thought += start.elapsed();
                    self.session = Some(session);
                    return Ok(info.answer(mv, start));
                }
                None => {}
            }
        }
    }

    /// Where the system does not say, it is the time that has passed over its moves.
    pub fn processor_time(&self) -> Duration {
        let time = |session: &Session| processor_time::of_process(session.process.id()).unwrap_or(session.thought);
        self.session.as_ref().map_or(Duration::ZERO, time)
    }

    pub fn time_without_core(&self) -> Duration {
        self.session.as_ref().map_or(Duration::ZERO, |session| stalls::process_waited(session.process.id()))
    }

    pub fn transcript(&self) -> String {
        self.transcript.text()
    }

    fn shake_hands(&self, mut process: Process, control: &Control) -> Result<Session, Fault> {
        let lines = self.ask(&mut process, "uci", "uciok", self.program.timeouts.startup, control)?;
        let declared = Declarations::read(&lines);
        Ok(Session { process, declared, options: Vec::new(), rules: Rules::Standard, thought: Duration::ZERO })
    }

    /// The lines that come before `reply`.
    fn ask(
        &self,
        process: &mut Process,
        command: &str,
        reply: &str,
        timeout: Option<Duration>,
        control: &Control,
    ) -> Result<Vec<String>, Fault> {
        let deadline = Instant::now() + timeout.unwrap_or(self.patience.unwrap_or_default().max(PATIENCE));
        process.send(command);
        std::iter::repeat_with(|| process.receive(deadline, control))
            .take_while(|line| line.as_deref() != Ok(reply))
            .collect()
    }

    /// How long a move may take before the engine counts as hung.
    fn allowance(&self, turn: &Turn) -> Duration {
        let by_clock = turn.own_clock().map(|clock| clock.remaining + GRACE);
        let by_move_time = turn.limit.move_time().map(|time| time + self.patience.unwrap_or(GRACE));
        let untimed = match turn.limit.nodes {
            Some(nodes) => PATIENCE + Duration::from_secs((nodes / SLOWEST_NODES_PER_SECOND).min(1 << 30)),
            None => PATIENCE_AT_DEPTH,
        };
        by_clock.or(by_move_time).or(self.patience).unwrap_or(untimed) + self.time_margin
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

impl Session {
    /// The commands that lead from the present options to those wanted.
    fn changes(&mut self, wanted: &Options, rules: Rules) -> Vec<String> {
        let is_wanted = |name: &str| wanted.iter().any(|(other, _)| other.eq_ignore_ascii_case(name));
        let mut settings = Vec::new();
        for (name, _) in self.options.iter().filter(|(name, _)| !is_wanted(name)) {
            settings.extend(self.declared.default_of(name).map(|default| (name.as_str(), default)));
        }
        for (name, value) in wanted.iter().filter(|option| !self.options.contains(option)) {
            settings.push((name, value));
        }
        // The opening decides the rules, whatever the user has set.
        settings.retain(|(name, _)| !name.eq_ignore_ascii_case(CHESS960));
        if rules != self.rules {
            settings.push((CHESS960, if rules == Rules::Chess960 { "true" } else { "false" }));
        }
        // The options were checked before the run.
        let commands = settings.into_iter().filter_map(|(name, value)| self.declared.command(name, value).ok()?);
        let commands = commands.collect();
        self.options = wanted.clone();
        self.rules = rules;
        commands
    }
}

fn position_command(turn: &Turn) -> String {
    let mut command = match turn.start {
        start if *start == Position::start() => "position startpos".into(),
        start => format!("position fen {start}"),
    };
    if !turn.moves.is_empty() {
        command += " moves";
    }
    for mv in turn.moves {
        command.push(' ');
        command += &mv.to_uci(turn.start.rules());
    }
    command
}

fn go_command(turn: &Turn) -> String {
    let mut command = "go".to_string();
    let mut add = |key: &str, value: Option<u128>| {
        if let Some(value) = value {
            let _ = write!(command, " {key} {value}");
        }
    };
    if let Some(own) = turn.own_clock() {
        // An opponent without a clock is shown with ours, since some engines need both.
        let [white, black] = turn.clocks.map(|clock| clock.unwrap_or(own));
        add("wtime", Some(white.remaining.as_millis().max(1)));
        add("btime", Some(black.remaining.as_millis().max(1)));
        add("winc", Some(white.increment.as_millis()));
        add("binc", Some(black.increment.as_millis()));
        add("movestogo", own.moves_to_go.map(u128::from));
    }
    add("movetime", turn.limit.move_time_ms.map(u128::from));
    add("nodes", turn.limit.nodes.map(u128::from));
    add("depth", turn.limit.depth.map(u128::from));
    command
}
