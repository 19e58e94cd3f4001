//! What the notebook says of one run.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::lab::experiments::{self, Question};
use crate::lab::output::{Block, Gist, Output, joined, printable};
use crate::lab::players::Identity;
use crate::lab::report::sources::{self, Source};
use crate::lab::runs::{LOG_FILE, LogReader, Plan, Standings};
use crate::search::Control;

/// Further players are only counted.
const MOST_PLAYERS_NAMED: usize = 8;

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// It has no game yet.
    Queued,
    Unfinished,
    Finished,
    /// Forfeits have ended it.
    Void,
    #[default]
    Unreadable,
}

#[derive(Default, Serialize)]
pub struct Entry {
    #[serde(serialize_with = "as_text")]
    pub folder: PathBuf,
    /// As in RFC 3339.
    pub made: String,
    pub kind: Option<&'static str>,
    pub note: Option<String>,
    pub state: State,
    complete: bool,
    /// What against what.
    pub contest: String,
    players: Vec<Value>,
    games: usize,
    #[serde(flatten)]
    gist: Gist,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip)]
    pub sources: Vec<Source>,
}

impl Entry {
    /// A run that cannot be read is an entry too.
    pub fn read(folder: PathBuf, interrupt: &Control) -> Self {
        let replay = || -> Result<Standings> {
            let mut log = LogReader::open(&folder)?;
            let mut standings = experiments::begin(log.plan.clone());
            log.replay(&mut standings, interrupt, |_, _, _| Ok(()))?;
            Ok(standings)
        };
        match replay() {
            Ok(standings) => Self::of(folder, &standings),
            Err(error) => {
                Self { made: time_of_log(&folder), folder, error: Some(format!("{error:#}")), ..Self::default() }
            }
        }
    }

    pub fn of(folder: PathBuf, standings: &Standings) -> Self {
        let plan = &standings.plan;
        let summary = experiments::summarize(standings);
        let state = if summary.error.is_some() && standings.is_over() {
            State::Void
        } else if standings.is_over() && plan.question.lacking_tree_depth(standings).is_none() {
            State::Finished
        } else if standings.results.pairs == 0 {
            State::Queued
        } else {
            State::Unfinished
        };
        Self {
            made: plan.made.clone().unwrap_or_else(|| time_of_log(&folder)),
            folder,
            kind: Some(plan.question.name()),
            note: plan.note.clone(),
            state,
            complete: standings.is_complete(),
            contest: contest(plan),
            players: plan.players.iter().map(player).collect(),
            games: 2 * standings.results.outcomes.len(),
            gist: if state == State::Queued { Gist::default() } else { summary.gist },
            error: summary.error,
            sources: sources::of(&plan.players),
        }
    }

    /// Such as `match, 2027-01-02 17:40 UTC, finished`.
    pub fn status(&self) -> String {
        let time = self.made.get(..16).map(|time| format!("{} UTC", time.replace('T', " ")));
        let parts = self.kind.map(String::from).into_iter().chain(time).chain([self.state.to_string()]);
        parts.collect::<Vec<_>>().join(", ")
    }

    /// The result, the verdict and what went wrong, each with its heading.
    pub fn outcome(&self) -> Vec<(&'static str, String)> {
        // Only a match's one figure has them all.
        let in_all = if self.kind == Some(Question::Match.name()) { "" } else { " in all" };
        let games = (self.games > 0).then(|| format!("{} games{in_all}", self.games));
        let result = match (&self.gist.result, games) {
            (Some(result), Some(games)) => Some(format!("{result} ({games})")),
            (_, games) => games,
        };
        let lines = [("Result", result), ("Verdict", self.gist.verdict.clone()), ("Error", self.error.clone())];
        lines.into_iter().filter_map(|(heading, text)| Some((heading, text?))).collect()
    }

    pub fn render(&self, shows_diffs: bool, output: &mut Output) {
        output.say(printable(&format!("{}: {}", self.folder.display(), self.status())));
        let mut lines = Vec::from_iter(self.note.clone().map(|note| ("Note", note)));
        lines.extend(self.kind.map(|_| ("Players", self.contest.clone())));
        lines.extend(self.sources.iter().map(|source| ("Source", source.sentence.clone())));
        for (heading, text) in lines.into_iter().chain(self.outcome()) {
            output.say(format!("  {heading:<9}{}", printable(&text)));
        }
        for diff in self.sources.iter().flat_map(|source| &source.diff).filter(|_| shows_diffs) {
            output.blocks.extend(diff.lines().map(|line| Block::Text(format!("    {}", line.replace('\t', "    ")))));
        }
        output.say("\n");
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(json!(self).as_str().unwrap_or_default())
    }
}

fn as_text<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

/// For a log that does not say when it was made.
fn time_of_log(folder: &Path) -> String {
    let time = folder.join(LOG_FILE).metadata().and_then(|log| log.created().or(log.modified()));
    let time = time.ok().filter(|&time| time >= std::time::UNIX_EPOCH);
    time.map_or(String::new(), |time| humantime::format_rfc3339_micros(time).to_string())
}

fn player(identity: &Identity) -> Value {
    let built = identity.revision.as_ref().map(|revision| {
        let settings = json!({"revision": revision.name, "build": revision.command, "switches": revision.switches});
        joined([json!(revision.history), settings])
    });
    joined([json!({"name": identity.name, "spec": identity.spec})].into_iter().chain(built))
}

fn contest(plan: &Plan) -> String {
    let names: Vec<&str> = plan.players.iter().map(|player| player.name.as_str()).collect();
    let list = |names: &[&str]| match names.split_at_checked(MOST_PLAYERS_NAMED) {
        Some((named, rest @ [_, ..])) => format!("{} and {} more", named.join("; "), rest.len()),
        _ => names.join("; "),
    };
    match &plan.question {
        Question::Match => plan.names(&plan.pairings[0]).join(" against "),
        Question::Tune(_) => names[0].into(),
        Question::Study(study) => format!("those of {}", study.file.display()),
        Question::Tournament => list(&names),
        _ => format!("{} against {}", list(&names[1..]), names[0]),
    }
}
