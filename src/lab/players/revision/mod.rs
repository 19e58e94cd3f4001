//! Building an engine from a revision of the git repository that the lab is run in.
//!
//! First the sources are copied to the cache, as a `snapshot`, so the user's tree is never touched and may change at
//! once. Each set of switches is then built in a fresh copy of that, by the `builder`.

mod bench;
mod builder;
mod code;
mod compile;
mod contents;
mod defines;
mod features;
mod git;
mod ignored;
mod mentions;
mod pins;
mod scratch;
mod snapshot;
mod surroundings;
mod switch;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

pub use self::builder::Build;
pub use self::defines::UNDEFINED;
pub use self::pins::Pins;
use self::surroundings::Variables;
pub use self::switch::{Outlook, Switch};
use super::Setting;
use crate::lab::system::files;

/// Enough to tell the commits of a repository apart.
const SHORT_HASH: usize = 10;

/// What a `rev=` player is built from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    /// As the user named it, such as `HEAD` or `.`.
    #[serde(rename = "revision_asked")]
    pub asked: String,
    /// It names the same sources for good: a commit's hash or `tree-HASH`, and then `:FOLDER` if the build does not run
    /// at the top of the repository.
    #[serde(rename = "revision")]
    pub name: String,
    #[serde(flatten)]
    pub history: History,
    /// For the shell. It takes the place of OpenBench's `make -j EXE=NAME`.
    #[serde(rename = "build")]
    pub command: Option<String>,
    /// In the order of their keys.
    pub switches: Vec<Setting>,
    /// The folder in the cache that has the sources.
    snapshot: String,
    /// What the commit's message says that its `bench` counts.
    promised_nodes: Option<u64>,
    /// The binaries that have been built from these sources, by their lists of switches.
    pub binaries: BTreeMap<String, PathBuf>,
    /// The build that the run began with.
    pub first_build: Option<FirstBuild>,
    /// For a change that only ever shares its games, and so is not built alone: the binary that is tried in its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stand_in: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FirstBuild {
    pub switches: Vec<Setting>,
    pub code_hash: String,
}

/// Where the sources stand in their repository.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// Of a working tree, the commit that it was changed from, if there is one.
    pub commit: Option<String>,
    pub subject: Option<String>,
    /// From that commit to the working tree.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

impl Revision {
    /// `asked` is whatever git takes for a commit, `.` for the working tree, or an earlier revision's name.
    pub fn take(asked: &str, command: Option<&str>) -> Result<Self> {
        Workshop::of_this_process()?.take_snapshot(&std::env::current_dir()?, asked, command)
    }

    pub fn build(&self) -> Result<Build> {
        Workshop::of_this_process()?.build(self).with_context(|| format!("player {:?}", self.title()))
    }

    /// For a build in the middle of a run, which another compiler or other flags would make an unfair opponent.
    pub fn build_as_at_first(&self) -> Result<Build> {
        if let Some(FirstBuild { switches, code_hash }) = &self.first_build {
            let first = Self { switches: switches.clone(), ..self.clone() };
            ensure!(
                first.build()?.code_hash == *code_hash,
                "{} is still to be built, but {} no longer builds as it did when the run began; \
                 resume with the compiler and the variables of then",
                self.title(),
                first.title()
            );
        }
        self.build()
    }

    /// What the sources say of one of its switches. It fails for a switch that they cannot have.
    pub fn outlook(&self, switch: &Setting) -> Result<Outlook> {
        let sources = Workshop::of_this_process()?.sources(&self.snapshot)?;
        Switch::of(switch)?.outlook(&sources)
    }

    pub fn binary(&self) -> Option<&PathBuf> {
        self.binaries.get(&Setting::list(&self.switches))
    }

    pub fn set(&mut self, switch: &Setting) {
        self.switches.retain(|earlier| earlier.key != switch.key);
        self.switches.push(switch.clone());
        self.switches.sort_by(|a, b| a.key.cmp(&b.key));
    }

    /// Whether only switches can make the two builds differ.
    pub fn has_sources_of(&self, other: &Self) -> bool {
        (&self.name, &self.snapshot, &self.command) == (&other.name, &other.snapshot, &other.command)
    }

    /// Such as `rev=HEAD,define.MARGIN=90`.
    pub fn title(&self) -> String {
        let switches: String = self.switches.iter().map(|switch| format!(",{switch}")).collect();
        format!("rev={}{switches}", self.asked)
    }

    pub fn is_working_tree(&self) -> bool {
        self.name.starts_with(snapshot::TREE_PREFIX)
    }

    /// `text` with the commit's hash cut to the length that people read.
    pub fn shorten(&self, text: &str) -> String {
        match &self.history.commit {
            Some(commit) => text.replace(commit, &format!("{commit:.SHORT_HASH$}")),
            None => text.into(),
        }
    }

    fn folder(&self) -> &str {
        self.name.split_once(':').map_or("", |(_, folder)| folder)
    }
}

/// Where revisions are kept, and the environment that they are built in.
struct Workshop {
    cache: PathBuf,
    variables: Variables,
}

impl Workshop {
    fn of_this_process() -> Result<Self> {
        Ok(Self { cache: files::cache_folder()?.join("revisions"), variables: std::env::vars_os().collect() })
    }
}

#[cfg(all(test, unix))]
mod tests;
