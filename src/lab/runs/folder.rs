//! A run's folder, held by one process. The log is the truth; `games.pgn` is made from it.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{LOG_FILE, LogReader, Pair, Plan, ScheduledPair, Standings, first_line, trees_line};
use crate::lab::analysis::speed::Totals;
use crate::lab::games::pgn::{self, Heading};
use crate::lab::system::files::{self, Lock};
use crate::search::Control;

const GAMES: &str = "games.pgn";
/// Holds what each engine that forfeited said and was told.
const FORFEITS: &str = "forfeits";
/// Where runs go that are given no folder.
const RUNS: &str = "runs";

pub struct Run {
    pub folder: PathBuf,
    pub standings: Standings,
    log: File,
    games: File,
    _lock: Lock,
}

/// Checks that the folder asked for is free. The closure makes it, or else a new one for its kind of run.
pub fn choose_folder(asked: Option<&Path>) -> Result<impl FnOnce(&str) -> Result<PathBuf>> {
    if let Some(folder) = asked.filter(|folder| folder.exists()) {
        let name = folder.display();
        ensure!(!folder.join(LOG_FILE).exists(), "{name} holds a run already; `resume` continues it");
        let is_empty = fs::read_dir(folder).is_ok_and(|mut files| files.next().is_none());
        ensure!(is_empty, "{name} exists, and is not an empty folder");
    }
    Ok(move |kind: &str| match asked {
        Some(folder) => {
            fs::create_dir_all(folder).with_context(|| format!("making {}", folder.display()))?;
            Ok(folder.into())
        }
        None => numbered_folder(kind).with_context(|| format!("making a folder in {RUNS}; name another with --out")),
    })
}

fn numbered_folder(kind: &str) -> io::Result<PathBuf> {
    fs::create_dir_all(RUNS)?;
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
        Ok(Self { games: create(GAMES)?, log, standings, folder, _lock: lock })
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
        Ok(Self { games: File::options().append(true).open(folder.join(GAMES))?, log, standings, folder, _lock: lock })
    }

    /// Takes the pair that is due, and returns its scheduled pair.
    pub fn record(&mut self, pair: &Pair) -> Result<ScheduledPair> {
        let scheduled = self.standings.record(pair)?;
        let written = self.write(&scheduled, pair);
        written.with_context(|| format!("writing to {} (`resume` continues the run)", self.folder.display()))?;
        Ok(scheduled)
    }

    pub fn record_trees(&mut self, trees: Vec<Totals>) -> Result<()> {
        let written = self.log.write_all(trees_line(&trees).as_bytes());
        self.standings.trees = Some(trees);
        written.with_context(|| format!("writing to {}", self.folder.display()))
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
