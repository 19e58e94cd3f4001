//! Building an engine from a revision of the git repository that the lab is run in.
//!
//! The sources are copied out and built afresh in the cache, so the user's tree is never touched. Only the binary is
//! kept. It is used again only while the copy's `contents` and the build's `surroundings` are the same.

mod bench;
mod compile;
mod contents;
mod git;
mod ignored;
mod mentions;
mod scratch;
mod surroundings;

use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use self::git::Repository;
use self::mentions::Mentions;
use self::scratch::Scratch;
use self::surroundings::{Stamps, Variables};
use crate::lab::output::printable;
use crate::lab::system::{console, files};

const WORKING_TREE: &str = ".";
/// Starts the name of a working tree that is no commit. A hash follows.
const SNAPSHOT_PREFIX: &str = "tree-";

#[derive(Clone, Debug, PartialEq)]
pub struct Build {
    pub binary: PathBuf,
    /// It is a commit's hash or a snapshot's name, and then `:FOLDER` if the build does not run at the top of the
    /// repository. Given to `build` again, with the same command, a snapshot's name finds the same binary.
    pub revision: String,
}

/// `revision` is whatever git takes for a commit, or `.` for the working tree.
/// `build_command` is for the shell, and takes the place of OpenBench's `make -j EXE=NAME`.
pub fn build(revision: &str, build_command: Option<&str>) -> Result<Build> {
    let builder = Builder {
        here: &std::env::current_dir()?,
        cache: &files::cache_folder()?.join("revisions"),
        command: build_command,
        variables: std::env::vars_os().collect(),
    };
    builder.build(revision)
}

struct Builder<'a> {
    here: &'a Path,
    cache: &'a Path,
    command: Option<&'a str>,
    variables: Variables,
}

/// A revision's files, in a folder of ours.
struct Sources {
    top: PathBuf,
    /// `None` for a working tree that is not just as a commit has it.
    commit: Option<String>,
    mentions: Mentions,
    contents: contents::Contents,
}

/// What the cache knows of one build.
#[derive(Serialize, Deserialize)]
struct Record {
    /// A name in the cache. It is a hash of the binary, so a later build never replaces one that a run plays.
    binary: String,
    /// Of the files outside the sources that the build may have read.
    stamps_hash: String,
    /// Those of them that the build itself wrote.
    outputs: BTreeSet<String>,
}

impl Builder<'_> {
    fn build(&self, revision: &str) -> Result<Build> {
        let scratch = Scratch::new(self.cache)?;
        if revision.starts_with(SNAPSHOT_PREFIX)
            && let Some(record) = self.record(&self.place(revision)?)
        {
            return Ok(Build { binary: self.cache.join(record.binary), revision: revision.into() });
        }
        let (name, named_folder) = revision.split_once(':').map_or((revision, None), |(name, rest)| (name, Some(rest)));
        let repository = Repository::around(self.here)?;
        let sources = match name {
            WORKING_TREE => self.copy_working_tree(&repository, scratch.path())?,
            _ => self.copy_commit(&repository, name, scratch.path())?,
        };
        let folder = match named_folder {
            Some(folder) => folder.into(),
            None => self.build_folder(&sources.top, &repository.current_folder)?,
        };
        let place_of_build = sources.top.join(&folder).canonicalize().unwrap_or_default();
        ensure!(place_of_build.starts_with(sources.top.canonicalize()?), "it has no folder {folder}");
        sources.mentions.refuse_paths_above(&repository.top, &folder)?;

        let tools = surroundings::describe(&self.variables, &place_of_build);
        let key = files::sha256(format!("{}\0{folder}\0{tools}", sources.contents.hash).as_bytes())?;
        let name = sources.commit.clone().unwrap_or(format!("{SNAPSHOT_PREFIX}{key:.16}"));
        let full_name = if folder.is_empty() { name } else { format!("{name}:{folder}") };
        let place =
            self.place(&if sources.commit.is_some() { format!("{full_name} {key}") } else { full_name.clone() })?;

        let _lock = wait_for_lock(&place.with_extension("lock"))?;
        let take_stamps =
            || Stamps::of(&self.variables, sources.mentions.outside.iter().chain(&sources.contents.linked));
        let stamps = take_stamps();
        if let Some(record) = self.record(&place).filter(|record| record.stamps_hash == stamps.hash(&record.outputs)) {
            return Ok(Build { binary: self.cache.join(record.binary), revision: full_name });
        }
        console::remark(&format!("Building rev={revision}, which is {full_name}"));
        let made = compile::run(&place_of_build, self.command, &self.variables, &place.with_extension("log"))?;
        self.check_bench(&made, sources.commit.map(|commit| repository.message(&commit)).transpose()?.as_deref())?;
        let outputs = stamps.changed_in(&take_stamps());
        let record = Record { binary: self.keep(&made, scratch.path())?, stamps_hash: stamps.hash(&outputs), outputs };
        files::replace_with(&place.with_extension("json"), serde_json::to_string(&record)?)?;
        Ok(Build { binary: self.cache.join(record.binary), revision: full_name })
    }

    fn copy_commit(&self, repository: &Repository, name: &str, scratch: &Path) -> Result<Sources> {
        let Some(commit) = repository.commit(name) else {
            ensure!(!name.starts_with(SNAPSHOT_PREFIX), "that working tree's build is no longer in the cache");
            bail!("git knows no such commit; give a branch, a tag, a hash, HEAD, or . for the working tree");
        };
        let top = check_out(repository, &commit, scratch)?;
        let mentions = Mentions::in_tree(&top, self.command, &self.variables)?;
        Ok(Sources { contents: contents::of(&top)?, commit: Some(commit), mentions, top })
    }

    /// The files are compared with `HEAD`'s, since `git status` overlooks some changes.
    fn copy_working_tree(&self, repository: &Repository, scratch: &Path) -> Result<Sources> {
        let top = scratch.join("tree");
        repository.copy_working_tree(&top)?;
        let mut mentions = Mentions::in_tree(&top, self.command, &self.variables)?;
        let taken = ignored::copy_those_mentioned(repository, &top, &mut mentions)?;
        if let Some(first) = taken.first() {
            let others = if taken.len() > 1 { format!(" and {} more", taken.len() - 1) } else { String::new() };
            let names = printable(&format!("{}{others}", first.display()));
            console::remark(&format!("rev=. has {names}, which git ignores; a commit is built without such files"));
        }
        contents::mend_links(&top, &repository.top, contents::Reach::Anywhere)?;
        let contents = contents::of(&top)?;
        let has_these_files = |head: &String| {
            let heads = check_out(repository, head, scratch).and_then(|copy| contents::of(&copy));
            heads.is_ok_and(|heads| heads.hash == contents.hash)
        };
        let head = if repository.seems_unchanged()? { repository.commit("HEAD") } else { None };
        Ok(Sources { commit: head.filter(has_these_files), top, mentions, contents })
    }

    /// Where the cache has this build's record, log and lock, each under its own ending.
    fn place(&self, name: &str) -> Result<PathBuf> {
        let hash = files::sha256(format!("{name}\0{:?}", self.command).as_bytes())?;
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

    /// A command runs in the current folder. `make` runs in the nearest one that has a makefile.
    fn build_folder(&self, top: &Path, current_folder: &str) -> Result<String> {
        if self.command.is_some() {
            return Ok(current_folder.into());
        }
        let candidates = Path::new(current_folder).ancestors().chain([Path::new("src")]);
        for folder in candidates {
            if mentions::MAKEFILES.iter().any(|name| top.join(folder).join(name).is_file()) {
                return Ok(folder.to_string_lossy().into());
            }
        }
        bail!("it has no Makefile here, above or in src; run the lab where you run make, or give build=COMMAND")
    }

    fn check_bench(&self, binary: &Path, commit_message: Option<&str>) -> Result<()> {
        let Some(promised) = commit_message.and_then(bench::promised_nodes) else { return Ok(()) };
        let checked = bench::check(binary, promised);
        match checked {
            // Another command may well build another engine.
            Err(error) if self.command.is_some() => console::warn(&format!("with build=, {error:#}")),
            checked => checked?,
        }
        Ok(())
    }
}

/// Returns the top of the copy.
fn check_out(repository: &Repository, commit: &str, scratch: &Path) -> Result<PathBuf> {
    let top = scratch.join("commit");
    repository.copy_commit(commit, &top, &scratch.join("index"))?;
    contents::mend_links(&top, &repository.top, contents::Reach::OutsideTheTree)?;
    Ok(top)
}

/// The lock lasts until the file is dropped.
fn wait_for_lock(path: &Path) -> Result<File> {
    let file = File::options().create(true).append(true).read(true).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            console::remark("Waiting for another lab, which is building the same revision");
            file.lock()?;
        }
        attempt => attempt?,
    }
    Ok(file)
}

#[cfg(all(test, unix))]
mod tests;
