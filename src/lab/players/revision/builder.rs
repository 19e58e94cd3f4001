//! Building a snapshot with its switches, once.
//!
//! A binary is used again only while the sources, the switches and the build's `surroundings` are the same.

use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::mentions::Mentions;
use super::scratch::Scratch;
use super::surroundings::{self, Stamps};
use super::{Revision, Workshop, bench, code, compile, contents, switch};
use crate::lab::output::printable;
use crate::lab::system::{console, files};

#[derive(Clone, Debug, PartialEq)]
pub struct Build {
    pub binary: PathBuf,
    /// It is the same for two binaries that differ only in how they came to be.
    pub code_hash: String,
}

/// What the cache knows of one build.
#[derive(Serialize, Deserialize)]
struct Record {
    /// A name in the cache. It is a hash of the binary, so a later build never replaces one that a run plays.
    binary: String,
    code_hash: String,
    /// Of the files outside the sources that the build may have read.
    stamps_hash: String,
    /// Those of them that the build itself wrote.
    outputs: BTreeSet<String>,
}

impl Workshop {
    pub fn build(&self, revision: &Revision) -> Result<Build> {
        let sources = self.sources(&revision.snapshot)?;
        let place = self.place(revision, &sources)?;
        let _lock = wait_for_lock(&place.with_extension("lock"))?;

        let mentions = Mentions::in_tree(&sources, revision.command.as_deref(), &self.variables)?;
        let linked = contents::of(&sources)?.linked;
        let named_by_switches: Vec<PathBuf> = switch::files_named(&revision.switches).collect();
        let elsewhere = || mentions.outside.iter().chain(&linked).chain(&named_by_switches);
        let stamps = Stamps::of(&self.variables, elsewhere());
        let found = |record: Record| Build { binary: self.cache.join(record.binary), code_hash: record.code_hash };
        if let Some(record) = self.record(&place).filter(|record| record.stamps_hash == stamps.hash(&record.outputs)) {
            return Ok(found(record));
        }

        console::remark(&printable(&format!(
            "Building {}, from {}",
            revision.title(),
            revision.shorten(&revision.name)
        )));
        let scratch = Scratch::new(&self.cache)?;
        let made = self.compile(revision, &sources, scratch.path(), &place.with_extension("log"))?;
        check_bench(&made, revision)?;

        let outputs = stamps.changed_in(&Stamps::of(&self.variables, elsewhere()));
        let record = Record {
            binary: self.keep(&made, scratch.path())?,
            code_hash: code::hash(&made, scratch.path())?,
            stamps_hash: stamps.hash(&outputs),
            outputs,
        };
        files::replace_with(&place.with_extension("json"), serde_json::to_string(&record)?)?;
        Ok(found(record))
    }

    /// Returns the binary's path.
    fn compile(&self, revision: &Revision, sources: &Path, scratch: &Path, log: &Path) -> Result<PathBuf> {
        let top = scratch.join("tree");
        contents::copy_tree(sources, &top)?;
        let mut variables = self.variables.clone();
        switch::apply(&revision.switches, &top, &mut variables)?;
        // Compilers take `__DATE__` and `__TIME__` from it, so that they are the same in every build of these sources.
        let taken = sources.metadata()?.modified()?.duration_since(UNIX_EPOCH)?;
        variables.entry("SOURCE_DATE_EPOCH".into()).or_insert(taken.as_secs().to_string().into());
        let folder = top.join(revision.folder());
        fs::create_dir_all(&folder)?;
        compile::run(&folder, revision.command.as_deref(), &variables, log)
    }

    /// Where the cache has this build's record, log and lock, each under its own ending.
    fn place(&self, revision: &Revision, sources: &Path) -> Result<PathBuf> {
        let tools = surroundings::describe(&self.variables, &sources.join(revision.folder()));
        let Revision { name, snapshot, command, switches, .. } = revision;
        let hash = files::sha256(format!("{name}\0{snapshot}\0{command:?}\0{switches:?}\0{tools}").as_bytes())?;
        Ok(self.cache.join(&hash[..24]))
    }

    fn record(&self, place: &Path) -> Option<Record> {
        let record: Record = serde_json::from_reader(File::open(place.with_extension("json")).ok()?).ok()?;
        self.cache.join(&record.binary).is_file().then_some(record)
    }

    /// Returns the binary's name in the cache.
    fn keep(&self, binary: &Path, scratch: &Path) -> Result<String> {
        let name = format!("{:.24}{EXE_SUFFIX}", files::sha256(File::open(binary)?)?);
        if !self.cache.join(&name).exists() {
            let draft = scratch.join("binary");
            fs::copy(binary, &draft)?;
            fs::rename(draft, self.cache.join(&name)).context("keeping the binary")?;
        }
        Ok(name)
    }
}

/// A switch is meant to change the count.
fn check_bench(binary: &Path, revision: &Revision) -> Result<()> {
    let Some(promised) = revision.promised_nodes.filter(|_| revision.switches.is_empty()) else { return Ok(()) };
    match bench::check(binary, promised) {
        // Another command may well build another engine.
        Err(error) if revision.command.is_some() => console::warn(&format!("with build=, {error:#}")),
        checked => checked?,
    }
    Ok(())
}

/// The lock lasts until the file is dropped.
fn wait_for_lock(path: &Path) -> Result<File> {
    let file = File::options().create(true).append(true).read(true).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            console::remark("Waiting for a build of the same revision, which is under way");
            file.lock()?;
        }
        attempt => attempt?,
    }
    Ok(file)
}
