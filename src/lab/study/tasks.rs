//! A study's experiments with the players and books of today, and how far each has come.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::file::Goal;
use super::results::{BookPrint, StudyResult, StudyResults};
use crate::lab::games::book::Book;
use crate::lab::output::printable;
use crate::lab::players::lineup::{self, Demands};
use crate::lab::players::retired_settings;
use crate::lab::players::{Identity, Pins, Player, beside};
use crate::lab::system::console::{warn, warn_once_each};
use crate::lab::system::pool::Pool;
use crate::variants::Family;

pub struct Task {
    pub goal: Goal,
    pub sources: Sources,
    /// Where its book is, if it has one and that is at hand.
    pub book: Option<PathBuf>,
    /// No games yet, and the identities of today.
    pub blank: StudyResult,
}

#[derive(Clone, Debug, PartialEq)]
pub enum State {
    Unplayed,
    Unfinished,
    Done,
    /// Its players or its book are no longer those that it was played with, for this reason.
    Stale(String),
}

impl State {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Unplayed => "unplayed",
            Self::Unfinished => "unfinished",
            Self::Done => "done",
            Self::Stale(_) => "stale",
        }
    }
}

impl Task {
    pub fn state(&self, results: &StudyResults) -> State {
        let Some(result) = results.get(&self.goal.experiment) else { return State::Unplayed };
        match result.staleness(&self.blank) {
            Some(reason) => State::Stale(reason),
            None if result.has_enough_games(self.goal.precision) && !result.lacks_speed() => State::Done,
            None if result.games() == 0 => State::Unplayed,
            None => State::Unfinished,
        }
    }

    /// Why its stored games no longer hold, if it has any such.
    pub fn stale_games(&self, results: &StudyResults) -> Option<String> {
        results.get(&self.goal.experiment).filter(|result| result.games() > 0)?.staleness(&self.blank)
    }

    /// What it goes on from: its stored result, unless that is stale.
    pub fn start(&self, results: &StudyResults) -> StudyResult {
        let stored = results.get(&self.goal.experiment).filter(|result| result.staleness(&self.blank).is_none());
        StudyResult { players: self.blank.players.clone(), ..stored.unwrap_or(&self.blank).clone() }
    }
}

/// What the names of a study's players mean.
#[derive(Clone)]
pub struct Sources {
    /// The study's, from which the paths in those names start.
    pub folder: PathBuf,
    pub pins: Pins,
}

impl Sources {
    /// On the twin, as all of a study's players are.
    pub fn player(&self, name: &str, family: &Family) -> Result<Player> {
        let mut player = Player::parse_stored(&beside(&self.folder, name, family)?, family, &self.pins)?;
        player.become_twin();
        Ok(player)
    }
}

/// A book that is not in `books` matters only if its games are lacking.
pub fn prepare(
    goals: Vec<Goal>,
    mut sources: Sources,
    books: &Path,
    results: &StudyResults,
    family: &Family,
    pool: &Pool,
) -> Result<Vec<Task>> {
    let identities = identify(&goals, &sources, results, family, pool)?;
    let revisions = identities.values().flat_map(|identity| &identity.revision);
    for unused in sources.pins.0.keys().filter(|&asked| revisions.clone().all(|revision| revision.asked != *asked)) {
        warn(&printable(&format!("no player of the study is rev={unused}, so --rev has no effect on it")));
    }
    // The study writes into the working tree, and so may its user, before the last of its players is made.
    sources.pins.0.extend(Pins::of(revisions).0);
    let task = |goal: Goal| {
        let path = goal.experiment.book.as_ref().map(|name| books.join(name)).filter(|path| path.exists());
        let book = path.as_deref().map(Book::read).transpose()?;
        let print = book.map(|book| BookPrint { openings: book.len() as u64, sha256: book.sha256 });
        let players = goal.experiment.players.each_ref().map(|name| identities[name].abridged(name));
        Ok(Task {
            blank: StudyResult::blank(goal.experiment.clone(), players, print),
            goal,
            sources: sources.clone(),
            book: path,
        })
    };
    goals.into_iter().map(task).collect()
}

/// As if untimed, since a result outlives the binary and the machine that it was played with.
fn identify(
    goals: &[Goal],
    sources: &Sources,
    results: &StudyResults,
    family: &Family,
    pool: &Pool,
) -> Result<BTreeMap<String, Identity>> {
    let names: BTreeSet<&String> = goals.iter().flat_map(|goal| &goal.experiment.players).collect();
    warn_once_each(names.iter().flat_map(|name| retired_settings(name)));
    let mut players: Vec<Player> = names.iter().map(|name| sources.player(name, family)).collect::<Result<_>>()?;
    lineup::build(&mut players, pool)?;
    let identities = lineup::identify(&players, &Demands::NONE, pool)?;
    let stored = goals.iter().filter_map(|goal| results.get(&goal.experiment)).flat_map(|result| &result.players);
    let stored: Vec<&Identity> = stored.collect();
    let complete = |(name, now): (&String, Identity), _: &_| {
        // A result of format 1 knows its players by their bench.
        let needs_bench =
            |then: &&Identity| then.name == *name && then.fingerprint.is_none() && then.change(&now).is_none();
        Ok((name.clone(), if stored.iter().any(needs_bench) { now.with_bench(family) } else { now }))
    };
    Ok(pool.map(names.into_iter().zip(identities), complete)?.into_iter().collect())
}
