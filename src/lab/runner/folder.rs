//! A run's folder, held by one process. The log is the truth; `games.pgn` is made from it.

use std::fs::{self, File, OpenOptions};
use std::io::{BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{LogReader, Pair, Plan, Standings, log, pgn};
use crate::lab::system::files;

const GAMES: &str = "games.pgn";
/// Where runs go that are given no folder.
const RUNS: &str = "runs";

pub struct Run {
    pub folder: PathBuf,
    pub standings: Standings,
    log: File,
    games: File,
    _lock: files::Lock,
}

/// Checks that the folder asked for is free. The closure makes it, or else a new one for its kind of run.
pub fn choose_folder(asked: Option<&Path>) -> Result<impl FnOnce(&str) -> Result<PathBuf>> {
    if let Some(folder) = asked.filter(|folder| folder.exists()) {
        let name = folder.display();
        ensure!(!folder.join(log::FILE).exists(), "{name} holds a run already; `resume` continues it");
        ensure!(
            fs::read_dir(folder).is_ok_and(|mut files| files.next().is_none()),
            "{name} exists, and is not an empty folder"
        );
    }
    Ok(move |kind: &str| match asked {
        Some(folder) => {
            fs::create_dir_all(folder).map(|()| folder.into()).with_context(|| format!("making {}", folder.display()))
        }
        None => numbered_folder(kind).with_context(|| format!("making a folder in {RUNS}; name another with --out")),
    })
}

fn numbered_folder(kind: &str) -> std::io::Result<PathBuf> {
    fs::create_dir_all(RUNS)?;
    let mut number = 0;
    loop {
        number += 1;
        let folder = Path::new(RUNS).join(format!("{kind}-{number}"));
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {}
            made => return made.map(|()| folder),
        }
    }
}

impl Run {
    pub fn create(folder: PathBuf, plan: Plan) -> Result<Self> {
        let create = |name| {
            File::create_new(folder.join(name)).with_context(|| format!("starting a run in {}", folder.display()))
        };
        let mut log = create(log::FILE)?;
        let _lock = files::lock(&folder.join(log::FILE))?;
        log.write_all(log::first_line(&plan).as_bytes()).with_context(|| format!("writing to {}", folder.display()))?;
        Ok(Self { games: create(GAMES)?, log, standings: Standings::new(plan), folder, _lock })
    }

    /// Drops a torn last line, and writes the games afresh, since they may be ahead of the log or behind it.
    pub fn reopen(folder: PathBuf) -> Result<Self> {
        let path = folder.join(log::FILE);
        let mut log = OpenOptions::new().read(true).write(true).open(&path).with_context(|| log::not_a_run(&folder))?;
        let _lock = files::lock(&folder.join(log::FILE))?;
        let mut reader = LogReader::new(BufReader::new(&log), path.clone())?;
        let (standings, end) = (reader.standings()?, reader.whole_bytes);
        log.rewind()?;
        let mut reader = LogReader::new(BufReader::new(&log), path)?;
        files::replace(&folder.join(GAMES), |games| {
            while let Some(pair) = reader.next_pair()? {
                games.write_all(pgn::pair(&standings.plan, &pair)?.as_bytes())?;
            }
            Ok(())
        })?;
        log.set_len(end)?;
        log.seek(SeekFrom::Start(end))?;
        Ok(Self { games: OpenOptions::new().append(true).open(folder.join(GAMES))?, log, standings, folder, _lock })
    }

    pub fn record(&mut self, pair: &Pair) -> Result<()> {
        let (line, games) = (pair.to_line()?, pgn::pair(&self.standings.plan, pair)?);
        let written = self.log.write_all(line.as_bytes()).and_then(|()| self.games.write_all(games.as_bytes()));
        written.with_context(|| format!("writing to {} (`resume` continues the run)", self.folder.display()))?;
        self.standings.add(pair);
        Ok(())
    }
}
