//! The loop's folder. `state.json` is the truth, and is replaced whole; what it names is complete before it says so.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use serde::{Deserialize, Serialize};

use super::datagen::stored_setting;
use super::history;
use super::origin::Origin;
use super::recipe::CandidatePlan;
use super::record::{Effort, Record, Round, parse_versioned};
use crate::eval::network::format::{self, Shape};
use crate::lab::output::Output;
use crate::lab::system::console::remark;
use crate::lab::system::files::{self, Lock};
use crate::learn::train::games::Reader;
use crate::random::Random;

const FORMAT: u32 = 1;
const STATE: &str = "state.json";
const GAMES: &str = "games";
const NETWORKS: &str = "networks";
const MATCHES: &str = "matches";
pub const CHAMPION: &str = "champion.net";
pub const CANDIDATE: &str = "candidate.net";
/// Seeds stay below this, so that any reader of JSON holds them exactly.
const SEED_BOUND: u64 = 1 << 53;

#[derive(Serialize, Deserialize)]
pub struct State {
    format: u32,
    pub record: Record,
    /// The first champion's.
    origin_sha256: Option<String>,
    /// What was behind the first champion. Those games are not here.
    pub inherited: Effort,
    /// The round that made the champion's file, or 0 for the first. `None` for the handcrafted evaluator.
    champion_round: Option<usize>,
    pub games: Vec<GamesEntry>,
    /// How many positions were here when the last candidate was planned.
    pub positions_tried: u64,
    /// Once a round has its games, until its match is over.
    pub candidate: Option<CandidatePlan>,
}

#[derive(Serialize, Deserialize)]
pub struct GamesEntry {
    name: String,
    #[serde(flatten)]
    pub effort: Effort,
    /// While it is played into, the file may hold more than is noted here.
    pub is_growing: bool,
}

impl State {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(STATE);
        let text = files::read_if_present(&path).with_context(|| path.display().to_string())?;
        let text =
            text.with_context(|| format!("`learn` has not run in {}; name its folder with --out", folder.display()))?;
        parse_versioned(&text, FORMAT).with_context(|| path.display().to_string())
    }

    /// The games in this folder.
    pub fn at_hand(&self) -> Effort {
        self.games.iter().fold(Effort::default(), |sum, entry| sum + entry.effort)
    }

    pub fn new_positions(&self) -> u64 {
        self.at_hand().positions.saturating_sub(self.positions_tried)
    }

    pub fn round(&self) -> usize {
        self.record.rounds.len() + 1
    }

    /// The round keeps its games, and is planned again.
    fn drop_plan(&mut self) {
        if let Some(plan) = self.candidate.take() {
            self.positions_tried = self.positions_tried.saturating_sub(plan.new_positions);
        }
    }
}

/// Held by one process.
pub struct Folder {
    pub path: PathBuf,
    pub state: State,
    _lock: Lock,
}

impl Folder {
    /// Continues the folder, or begins it from `origin`, or else from the shipped network.
    pub fn open(path: &Path, origin: Option<&Origin>) -> Result<Self> {
        if !path.join(STATE).exists() {
            // A start that was cut off leaves its lock.
            let is_free = path.read_dir().map_or(!path.exists(), |mut entries| entries.next().is_none());
            let is_ours = files::with_suffix(&path.join(STATE), ".lock").exists();
            ensure!(
                is_free || is_ours,
                "{} exists, and is not an empty folder; name another with --out",
                path.display()
            );
            origin.map(Origin::network).transpose()?;
        }
        fs::create_dir_all(path).with_context(|| format!("making {}", path.display()))?;
        let lock = files::lock(&path.join(STATE))?;
        for name in [GAMES, NETWORKS, MATCHES] {
            fs::create_dir_all(path.join(name)).with_context(|| format!("making folders in {}", path.display()))?;
        }
        let state = match path.join(STATE).exists() {
            true => State::read(path)?,
            false => begin(path, origin.unwrap_or(&Origin::Shipped))?,
        };
        let mut folder = Self { path: path.into(), state, _lock: lock };
        if let Some(origin) = origin {
            folder.check_origin(origin)?;
        }
        folder.forget_deleted_games();
        folder.recount_growing_games()?;
        folder.save()?;
        folder.publish()?;
        Ok(folder)
    }

    pub fn save(&self) -> Result<()> {
        files::replace_with(&self.path.join(STATE), serde_json::to_string_pretty(&self.state)?)
    }

    /// `None` while the handcrafted evaluator is the champion.
    pub fn champion_network(&self) -> Option<PathBuf> {
        self.state.champion_round.map(|round| network_path(&self.path, round))
    }

    pub fn champion_shape(&self) -> Result<Option<Shape>> {
        let Some(path) = self.champion_network() else { return Ok(None) };
        let (_, shape) = format::read(&path).map_err(Error::msg)?;
        Ok(Some(shape))
    }

    pub fn candidate_network(&self) -> PathBuf {
        network_path(&self.path, self.state.round())
    }

    /// Where a round on a card keeps the network that plays its games.
    pub fn pupil_network(&self) -> PathBuf {
        self.candidate_network().with_extension("pupil.net")
    }

    pub fn match_folder(&self) -> PathBuf {
        self.path.join(MATCHES).join(format!("round-{}", self.state.round()))
    }

    pub fn games_paths(&self) -> Vec<PathBuf> {
        let used = self.state.games.iter().filter(|entry| entry.effort.positions > 0);
        used.map(|entry| self.games_path(&entry.name)).collect()
    }

    /// Notes a file to play into, and a seed that the record does not have. Returns both.
    pub fn begin_games(&mut self, seeds: &mut Random) -> Result<(PathBuf, u64)> {
        let mut seed = seeds.next() % SEED_BOUND;
        while self.state.record.seeds.contains(&seed) {
            seed = seeds.next() % SEED_BOUND;
        }
        let name = format!("round-{}-{seed}.games", self.state.round());
        let path = self.games_path(&name);
        self.state.record.note_seed(seed);
        self.state.games.push(GamesEntry { name, effort: Effort::default(), is_growing: true });
        self.save()?;
        Ok((path, seed))
    }

    /// Notes that the last file is complete.
    pub fn end_games(&mut self) -> Result<()> {
        if let Some(entry) = self.state.games.last_mut() {
            entry.is_growing = false;
        }
        self.save()
    }

    /// Closes the round's games.
    pub fn plan(&mut self, candidate: CandidatePlan) -> Result<()> {
        self.state.positions_tried = self.state.at_hand().positions;
        self.state.candidate = Some(candidate);
        self.save()
    }

    /// Copies in a file of `datagen`'s format, none of whose games is here yet. Returns how many positions it has.
    pub fn import(&mut self, source: &Path) -> Result<u64> {
        let mut reader = Reader::open(source)?;
        let Some(first_game) = reader.next_game()? else { return Ok(0) };
        let beginning = [reader.settings.as_bytes(), &first_game.encode()].concat();
        let name = format!("imported-{:.16}.games", files::sha256(&beginning[..])?);
        let positions = first_game.moves.len() as u64 + reader.count()?.positions;
        let mut whole_games = File::open(source)?.take(reader.offset);
        files::replace(&self.games_path(&name), |copy| Ok(io::copy(&mut whole_games, copy).map(drop)?))?;
        self.state.games.push(GamesEntry { name, effort: Effort { positions, core_hours: 0.0 }, is_growing: false });
        if let Some(seed) = stored_setting(source, "seed") {
            self.state.record.note_seed(seed);
        }
        self.save()?;
        Ok(positions)
    }

    pub fn end_round(&mut self, round: Round) -> Result<()> {
        if round.kept {
            self.state.champion_round = Some(self.state.round());
            self.state.record.network_sha256 = Some(round.network_sha256.clone());
        }
        self.state.record.rounds.push(round);
        self.state.candidate = None;
        self.save()?;
        self.publish()
    }

    /// Writes what people read, and what they commit.
    pub fn publish(&self) -> Result<()> {
        let record = &self.state.record;
        let copy = |round: usize, name: &str| {
            let (network, _) = format::read(&network_path(&self.path, round)).map_err(Error::msg)?;
            files::replace_with(&self.path.join(name), network)
        };
        if let Some(round) = self.state.champion_round {
            copy(round, CHAMPION)?;
            files::replace_with(&self.path.join(CHAMPION).with_extension("json"), record.to_text())?;
        }
        let last_round = record.rounds.len();
        if last_round > 0 && network_path(&self.path, last_round).exists() {
            copy(last_round, CANDIDATE)?;
        }
        let mut page = Output::default();
        page.show(history::table(record));
        files::replace_with(&self.path.join("history.txt"), page.to_text() + "\n")?;
        files::replace_with(&self.path.join("history.svg"), history::plot(record))
    }

    fn games_path(&self, name: &str) -> PathBuf {
        self.path.join(GAMES).join(name)
    }

    fn check_origin(&self, origin: &Origin) -> Result<()> {
        let sha256 = origin.network()?.map(|network| files::sha256(&network[..])).transpose()?;
        let mut champions = self.state.record.rounds.iter().filter(|round| round.kept);
        ensure!(
            sha256 == self.state.origin_sha256 || champions.any(|round| Some(&round.network_sha256) == sha256.as_ref()),
            "{} did not come from what --from names; leave that out to continue, or name a new folder with --out",
            self.path.display()
        );
        Ok(())
    }

    /// Catches up with files that were deleted to make room.
    fn forget_deleted_games(&mut self) {
        let games_folder = self.path.join(GAMES);
        let is_gone = |entry: &GamesEntry| !games_folder.join(&entry.name).exists();
        if self.state.games.iter().any(is_gone) && !self.candidate_network().exists() {
            self.state.drop_plan();
        }
        // The games that candidates have learned from come first.
        let mut positions_before = 0;
        for entry in std::mem::take(&mut self.state.games) {
            if !is_gone(&entry) {
                positions_before += entry.effort.positions;
                self.state.games.push(entry);
                continue;
            }
            if entry.effort.positions > 0 {
                let path = games_folder.join(&entry.name);
                remark(&format!("{} is gone; learning goes on without it.", path.display()));
            }
            if positions_before < self.state.positions_tried {
                self.state.inherited = self.state.inherited + entry.effort;
                self.state.positions_tried = self.state.positions_tried.saturating_sub(entry.effort.positions);
            }
        }
    }

    /// Catches up with a process that was killed while it played.
    fn recount_growing_games(&mut self) -> Result<()> {
        for entry in self.state.games.iter_mut().filter(|entry| entry.is_growing) {
            let path = self.path.join(GAMES).join(&entry.name);
            let count = Reader::open(&path).and_then(|mut reader| reader.count());
            entry.effort.positions = count.with_context(|| path.display().to_string())?.positions;
            entry.is_growing = false;
        }
        Ok(())
    }
}

fn begin(folder: &Path, origin: &Origin) -> Result<State> {
    let champion = origin.champion()?;
    if let Some(network) = &champion.network {
        files::replace_with(&network_path(folder, 0), network)?;
    }
    Ok(State {
        format: FORMAT,
        origin_sha256: champion.record.network_sha256.clone(),
        inherited: champion.record.champion_effort(),
        champion_round: champion.network.map(|_| 0),
        record: champion.record,
        games: Vec::new(),
        positions_tried: 0,
        candidate: None,
    })
}

fn network_path(folder: &Path, round: usize) -> PathBuf {
    folder.join(NETWORKS).join(format!("round-{round}.net"))
}
