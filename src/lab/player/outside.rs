//! Any UCI engine as a player. After a fault its process is ended, and the next game starts a new one.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::process::Process;
use super::{Answer, Fault, Record};
use crate::chess::{Move, Rules};
use crate::knobs::nearest;
use crate::lab::games::limit::Limit;
use crate::search::{Control, Score};

/// For a handshake, and beyond what a move's limit can need.
const PATIENCE: Duration = Duration::from_secs(10);
const PATIENCE_AT_DEPTH: Duration = Duration::from_secs(60);
/// Slower than any engine searches.
const SLOWEST_NODES_PER_SECOND: u64 = 10_000;
/// After the flag has fallen, to tell a slow engine from a stuck one.
const GRACE: Duration = Duration::from_secs(1);
const CHESS960: &str = "UCI_Chess960";

pub struct Outside {
    command: PathBuf,
    arguments: Vec<String>,
    options: Vec<(String, String)>,
    patience: Option<Duration>,
    process: Option<Process>,
    rules: Rules,
}

impl Outside {
    pub fn new(command: &Path, arguments: &[String], options: &[(String, String)], patience: Option<Duration>) -> Self {
        let (command, arguments, options) = (command.into(), arguments.into(), options.into());
        Self { command, arguments, options, patience, process: None, rules: Rules::Standard }
    }

    /// Checks that the engine speaks UCI, takes its options, and knows the rules. Returns the name that it gives.
    pub fn examine(&self, rules: Rules, control: &Control) -> Result<String> {
        let mut process = Process::start(&self.command, &self.arguments).context("it cannot be started")?;
        let lines =
            self.ask(&mut process, "uci", "uciok", control).map_err(|fault| anyhow!("it {fault} when sent \"uci\""))?;
        let declared: Vec<(&str, &str)> =
            lines.iter().filter_map(|line| line.strip_prefix("option name ")?.split_once(" type ")).collect();
        let find = |asked: &str| declared.iter().find(|(name, _)| name.trim().eq_ignore_ascii_case(asked));
        for (asked, value) in &self.options {
            match (find(asked), nearest(asked, declared.iter().map(|(name, _)| *name))) {
                (Some((_, kind)), _) => {
                    check_value(kind, value).with_context(|| format!("{asked} cannot be {value:?}"))?
                }
                (None, Some(suggestion)) => bail!("it has no option {asked:?}; the nearest is {suggestion}"),
                (None, None) => bail!("it has no option {asked:?}"),
            }
        }
        ensure!(
            rules == Rules::Standard || find(CHESS960).is_some(),
            "it has no {CHESS960}, which these positions need"
        );
        Ok(lines.iter().find_map(|line| line.strip_prefix("id name ")).unwrap_or_default().into())
    }

    pub fn new_game(&mut self, rules: Rules, control: &Control) -> Result<(), Fault> {
        let mut process = match self.process.take() {
            Some(process) => process,
            None => self.start(control)?,
        };
        if std::mem::replace(&mut self.rules, rules) != rules {
            process.send(&format!("setoption name {CHESS960} value {}", rules == Rules::Chess960));
        }
        self.ask(&mut process, "ucinewgame\nisready", "readyok", control)?;
        self.process = Some(process);
        Ok(())
    }

    fn start(&mut self, control: &Control) -> Result<Process, Fault> {
        let mut process = Process::start(&self.command, &self.arguments).map_err(|_| Fault::Crash)?;
        self.ask(&mut process, "uci", "uciok", control)?;
        self.rules = Rules::Standard;
        // The opening decides the rules, whatever the user has set.
        for (name, value) in self.options.iter().filter(|(name, _)| !name.eq_ignore_ascii_case(CHESS960)) {
            process.send(&format!("setoption name {name} value {value}"));
        }
        Ok(process)
    }

    /// The lines that come before `reply`.
    fn ask(&self, process: &mut Process, command: &str, reply: &str, control: &Control) -> Result<Vec<String>, Fault> {
        let deadline = Instant::now() + self.patience.unwrap_or_default().max(PATIENCE);
        process.send(command);
        std::iter::repeat_with(|| process.receive(deadline, control))
            .take_while(|line| line.as_deref() != Ok(reply))
            .collect()
    }

    pub fn think(
        &mut self,
        record: &Record,
        control: &Control,
        watch: &mut dyn FnMut(Answer),
    ) -> Result<Answer, Fault> {
        let (mut process, position) = (self.process.take().ok_or(Fault::Crash)?, record.game.position());
        let (commands, start) = (self.commands(record), Instant::now());
        let deadline = start + self.allowance(record);
        process.send(&commands);
        let mut info = Info::default();
        loop {
            let line = process.receive(deadline, control)?;
            let mut words = line.split_whitespace();
            match words.next() {
                Some("info") => {
                    if let Some(mv) = info.read(words).and_then(|text| position.parse_uci(text).ok()) {
                        watch(info.answer(mv, start));
                    }
                }
                Some("bestmove") => {
                    let text = words.next().unwrap_or_default();
                    let mv =
                        position.parse_uci(text).map_err(|_| Fault::IllegalMove(text.chars().take(12).collect()))?;
                    self.process = Some(process);
                    return Ok(info.answer(mv, start));
                }
                _ => {}
            }
        }
    }

    fn commands(&self, record: &Record) -> String {
        let mut text = format!("position fen {}", record.start);
        text.extend((!record.moves.is_empty()).then_some(" moves"));
        text.extend(record.moves.iter().map(|mv| format!(" {}", mv.to_uci(self.rules))));
        match record.limit {
            Limit::Nodes(nodes) => format!("{text}\ngo nodes {nodes}"),
            Limit::Depth(depth) => format!("{text}\ngo depth {depth}"),
            Limit::MoveTimeMs(time) => format!("{text}\ngo movetime {time}"),
            Limit::Clock(control) => {
                let [white, black] = record.clocks.map(|clock| clock.remaining.as_millis().max(1));
                let moves = record.own_clock().moves_to_go.map_or(String::new(), |moves| format!(" movestogo {moves}"));
                format!("{text}\ngo wtime {white} btime {black} winc {0} binc {0}{moves}", control.increment_ms)
            }
        }
    }

    /// How long a move may take before the engine counts as hung.
    fn allowance(&self, record: &Record) -> Duration {
        match record.limit {
            Limit::Nodes(nodes) => {
                self.patience.unwrap_or(PATIENCE + Duration::from_secs((nodes / SLOWEST_NODES_PER_SECOND).min(1 << 30)))
            }
            Limit::Depth(_) => self.patience.unwrap_or(PATIENCE_AT_DEPTH),
            Limit::MoveTimeMs(time) => Duration::from_millis(time.into()) + self.patience.unwrap_or(GRACE),
            Limit::Clock(_) => record.own_clock().remaining + GRACE,
        }
    }
}

/// `kind` is what follows `type` in the option's declaration.
fn check_value(kind: &str, value: &str) -> Result<()> {
    let words: Vec<&str> = kind.split_whitespace().collect();
    let number_after = |key| words.windows(2).find(|pair| pair[0] == key).and_then(|pair| pair[1].parse::<i64>().ok());
    let choices: Vec<&str> = kind.split(" var ").skip(1).map(str::trim).collect();
    let is_among = |choices: &[&str]| choices.iter().any(|choice| choice.eq_ignore_ascii_case(value));
    ensure!(!value.contains(char::is_control), "it has a control character");
    match (words.first().copied(), number_after("min").zip(number_after("max"))) {
        (Some("spin"), Some((min, max))) => {
            ensure!(value.parse().is_ok_and(|number| (min..=max).contains(&number)), "it takes {min} to {max}");
        }
        (Some("check"), _) => ensure!(is_among(&["true", "false"]), "it takes true or false"),
        (Some("combo"), _) => ensure!(is_among(&choices), "it takes {}", choices.join(", ")),
        _ => {}
    }
    Ok(())
}

/// The latest that the engine has said of its best line.
#[derive(Default)]
struct Info {
    score: Option<Score>,
    depth: u32,
    nodes: u64,
    counted_at: Option<Instant>,
}

impl Info {
    /// Reads the words after `info`, and returns the first move of the line, if there is one.
    fn read<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Option<&'a str> {
        let words: Vec<&str> = words.take_while(|&word| word != "string").collect();
        let after = |key: &str| words.windows(2).find(|pair| pair[0] == key).map(|pair| pair[1]);
        let number = |key: &str| after(key).and_then(|text| text.parse::<i32>().ok());
        if let Some(nodes) = after("nodes").and_then(|text| text.parse().ok()) {
            (self.nodes, self.counted_at) = (nodes, Some(Instant::now()));
        }
        if number("multipv").is_some_and(|rank| rank > 1) {
            return None;
        }
        if let Some(score) = number("cp").map(Score::estimate).or(number("mate").map(Score::mate_in_moves)) {
            (self.score, self.depth) = (Some(score), number("depth").map_or(self.depth, i32::unsigned_abs));
        }
        after("pv")
    }

    fn answer(&self, mv: Move, start: Instant) -> Answer {
        Answer {
            mv,
            score: self.score,
            depth: self.depth,
            nodes: self.nodes,
            counted_after: self.counted_at.map_or(start.elapsed(), |time| time - start),
            quiescence_nodes: None,
            elapsed: start.elapsed(),
        }
    }
}
