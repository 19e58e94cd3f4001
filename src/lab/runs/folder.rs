//! A run's folder, held by one process. The log is the truth; `games.pgn` is made from it.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::{Amendment, Event, LOG_FILE, LogReader, Pair, Plan, ScheduledPair, Standings, first_line};
use crate::lab::analysis::speed::Totals;
use crate::lab::games::pgn::{self, Heading};
use crate::lab::system::files::{self, Lock};
use crate::search::Control;

const GAMES: &str = "games.pgn";
/// Holds what each engine that forfeited said and was told.
const FORFEITS: &str = "forfeits";
/// Where runs go that are given no folder.
pub const RUNS: &str = "runs";
/// The most play that a kill keeps from counting toward a deadline.
const TIME_LOG_INTERVAL: Duration = Duration::from_secs(1);

pub struct Run {
    pub folder: PathBuf,
    pub standings: Standings,
    log: File,
    games: File,
    /// It runs while games are played toward a deadline.
    clock: Option<Clock>,
    _lock: Lock,
}

struct Clock {
    /// When the time spent was last brought up to date.
    read: Instant,
    logged: Instant,
}

pub fn is_run(folder: &Path) -> bool {
    folder.join(LOG_FILE).exists()
}

/// Checks that the folder asked for is free. The closure makes it, or else a new one for its kind of run.
pub fn choose_folder(asked: Option<&Path>) -> Result<impl FnOnce(&str) -> Result<PathBuf>> {
    if let Some(folder) = asked.filter(|folder| folder.exists()) {
        let name = folder.display();
        ensure!(!is_run(folder), "{name} holds a run already; `resume` continues it");
        let is_empty = fs::read_dir(folder).is_ok_and(|mut files| files.next().is_none());
        ensure!(is_empty, "{name} exists, and is not an empty folder");
    }
    Ok(move |kind: &str| match asked {
        Some(folder) => {
            fs::create_dir_all(folder).with_context(|| format!("making {}", folder.display()))?;
            keep_out_of_git(folder)?;
            Ok(folder.into())
        }
        None => numbered_folder(kind).with_context(|| format!("making a folder in {RUNS}; name another with --out")),
    })
}

/// If the folder is in `runs/`. A `.gitignore` that is there already is the user's.
fn keep_out_of_git(folder: &Path) -> io::Result<()> {
    let runs = std::path::absolute(RUNS)?;
    let file = runs.join(".gitignore");
    if std::path::absolute(folder)?.starts_with(&runs) && !file.exists() { fs::write(file, "*\n") } else { Ok(()) }
}

fn numbered_folder(kind: &str) -> io::Result<PathBuf> {
    fs::create_dir_all(RUNS)?;
    keep_out_of_git(Path::new(RUNS))?;
    let mut number = 0;
    loop {
        number += 1;
        let folder = Path::new(RUNS).join(format!("{kind}-{number}"));
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            made => return made.map(|()| folder),
        }
    }
}

impl Run {
    pub fn create(folder: PathBuf, standings: Standings) -> Result<Self> {
        let lock = files::lock(&folder.join(LOG_FILE))?;
        let create = |name| {
            File::create_new(folder.join(name)).with_context(|| format!("starting a run in {}", folder.display()))
        };
        let mut log = create(LOG_FILE)?;
        let written = log.write_all(first_line(&standings.plan).as_bytes());
        written.with_context(|| format!("writing to {}", folder.display()))?;
        Ok(Self { games: create(GAMES)?, log, standings, folder, clock: None, _lock: lock })
    }

    /// Drops a torn last line, and writes the games afresh, since they may be ahead of the log or behind it.
    pub fn reopen(folder: PathBuf, begin: impl FnOnce(Plan) -> Standings, interrupt: &Control) -> Result<Self> {
        let mut reader = LogReader::open(&folder)?;
        let lock = files::lock(&reader.path)?;
        let mut standings = begin(reader.plan.clone());
        let mut replayed = Ok(());
        let written = files::replace(&folder.join(GAMES), |games| {
            replayed = reader.replay(&mut standings, interrupt, |standings, scheduled, pair| {
                let text = pgn_of(&standings.plan, scheduled, pair)?;
                games.write_all(text.as_bytes()).with_context(|| format!("writing {GAMES}"))
            });
            ensure!(replayed.is_ok(), "the log was not read");
            Ok(())
        });
        replayed.and(written)?;
        let mut log = File::options().write(true).open(&reader.path)?;
        log.set_len(reader.whole_bytes)?;
        log.seek(SeekFrom::End(0))?;
        let games = File::options().append(true).open(folder.join(GAMES))?;
        Ok(Self { games, log, standings, folder, clock: None, _lock: lock })
    }

    /// Takes the pair that is due, and returns its scheduled pair.
    pub fn record(&mut self, pair: &Pair) -> Result<ScheduledPair> {
        let scheduled = self.standings.record(pair)?;
        let written = self.write(&scheduled, pair);
        written.with_context(|| format!("writing to {} (`resume` continues the run)", self.folder.display()))?;
        self.read_clock();
        if self.clock.as_ref().is_some_and(|clock| clock.logged.elapsed() >= TIME_LOG_INTERVAL) {
            self.log_time()?;
        }
        Ok(scheduled)
    }

    pub fn record_trees(&mut self, trees: Vec<Totals>) -> Result<()> {
        self.log_event(Event::Trees(trees))
    }

    pub fn amend(&mut self, amendment: Amendment) -> Result<()> {
        self.log_event(Event::Amended(amendment))
    }

    pub fn start_clock(&mut self) {
        self.clock = Some(Clock { read: Instant::now(), logged: Instant::now() });
    }

    pub fn stop_clock(&mut self) -> Result<()> {
        self.read_clock();
        self.clock = None;
        self.log_time()
    }

    fn read_clock(&mut self) {
        if let Some(clock) = &mut self.clock {
            let before = std::mem::replace(&mut clock.read, Instant::now());
            self.standings.seconds_spent += (clock.read - before).as_secs_f64();
        }
    }

    fn log_time(&mut self) -> Result<()> {
        if let Some(clock) = &mut self.clock {
            clock.logged = Instant::now();
        }
        self.log_event(Event::Spent(self.standings.seconds_spent))
    }

    fn log_event(&mut self, event: Event) -> Result<()> {
        let written = self.log.write_all(event.to_line().as_bytes());
        written.with_context(|| format!("writing to {}", self.folder.display()))?;
        event.apply(&mut self.standings)
    }

    fn write(&mut self, scheduled: &ScheduledPair, pair: &Pair) -> Result<()> {
        for (number, game) in (1..).zip(&pair.games) {
            if let Some(transcript) = &game.transcript {
                let name = format!("round-{}.{number}-pairing-{}.log", pair.round + 1, pair.pairing + 1);
                fs::create_dir_all(self.folder.join(FORFEITS))?;
                fs::write(self.folder.join(FORFEITS).join(name), transcript)?;
            }
        }
        self.log.write_all(pair.to_line()?.as_bytes())?;
        self.games.write_all(pgn_of(&self.standings.plan, scheduled, pair)?.as_bytes())?;
        Ok(())
    }
}

/// Both games of a pair.
fn pgn_of(plan: &Plan, scheduled: &ScheduledPair, pair: &Pair) -> Result<String> {
    let opening = pair.position()?;
    let pairing = &plan.pairings[pair.pairing];
    let clock = if plan.virtual_clock && pairing.is_timed() { ", virtual clock" } else { "" };
    let event = format!("standpat-lab, {}{clock}", pairing.limit_text());
    let [first, second] = &scheduled.sides;
    let mut text = String::new();
    for ((number, game), sides) in (1..).zip(&pair.games).zip([[first, second], [second, first]]) {
        let heading = Heading {
            event: &event,
            round: format!("{}.{number}", pair.round.saturating_add(1)),
            names: sides.map(|side| side.name.as_str()),
            limits: sides.map(|side| side.limit),
            opening: &opening,
        };
        text += &pgn::write(&heading, game);
    }
    Ok(text)
}
