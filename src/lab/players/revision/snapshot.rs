//! Copying a revision's sources into the cache, where they stay as they were whatever becomes of the repository.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::contents::{self, Reach};
use super::git::{self, Repository};
use super::mentions::{MAKEFILES, Mentions};
use super::scratch::Scratch;
use super::{History, Revision, Workshop, bench, ignored};
use crate::lab::output::printable;
use crate::lab::system::{console, files};

const WORKING_TREE: &str = ".";
/// Starts the name of a working tree that is no commit. A hash follows.
pub const TREE_PREFIX: &str = "tree-";
const SOURCES: &str = "sources";
/// Snapshots share one copy of each larger file, such as a network.
const MOST_UNSHARED_BYTES: u64 = 1 << 20;
const MOST_DIFF_BYTES: usize = 1 << 20;
const GONE: &str = "those sources are no longer in the cache";

/// A revision's files, in a folder of ours.
struct Draft {
    top: PathBuf,
    history: History,
    /// Whether they are just as the commit has them.
    is_commit: bool,
}

impl Workshop {
    pub fn take_snapshot(&self, here: &Path, asked: &str, command: Option<&str>) -> Result<Revision> {
        let (name, named_folder) = asked.split_once(':').map_or((asked, None), |(name, rest)| (name, Some(rest)));
        let revision = |name: &str, folder: &str, snapshot: String, history, promised_nodes| {
            let place_of_build = self.sources(&snapshot)?.join(folder).canonicalize().unwrap_or_default();
            ensure!(place_of_build.starts_with(self.sources(&snapshot)?.canonicalize()?), "it has no folder {folder}");
            Ok(Revision {
                asked: asked.into(),
                name: if folder.is_empty() { name.into() } else { format!("{name}:{folder}") },
                history,
                command: command.map(String::from),
                switches: Vec::new(),
                snapshot,
                promised_nodes,
                binaries: BTreeMap::new(),
                first_build: None,
                stand_in: None,
            })
        };
        if let Some(history) = self.history_of_tree(name) {
            return revision(name, named_folder.unwrap_or_default(), name.into(), history, None);
        }

        let scratch = Scratch::new(&self.cache)?;
        let repository = Repository::around(here)?;
        let Draft { top, history, is_commit } = match name {
            WORKING_TREE => self.copy_working_tree(&repository, command, scratch.path())?,
            _ => copy_commit(&repository, name, scratch.path())?,
        };
        let folder = match named_folder {
            Some(folder) => folder.into(),
            None if command.is_some() => repository.current_folder.clone(),
            None => folder_of_makefile(&top, &repository.current_folder)?,
        };
        Mentions::in_tree(&top, command, &self.variables)?.refuse_paths_above(&repository.top, &folder)?;

        let snapshot = self.keep_sources(&top).context("keeping the sources")?;
        if let Some(commit) = history.commit.clone().filter(|_| is_commit) {
            let promised_nodes = bench::promised_nodes(&repository.message(&commit)?);
            return revision(&commit, &folder, snapshot, history, promised_nodes);
        }
        files::replace_with(&self.history_file(&snapshot), serde_json::to_string(&history)?)?;
        revision(&snapshot, &folder, snapshot.clone(), history, None)
    }

    pub fn sources(&self, snapshot: &str) -> Result<PathBuf> {
        Some(self.cache.join(SOURCES).join(snapshot)).filter(|top| top.is_dir()).context(GONE)
    }

    fn history_file(&self, snapshot: &str) -> PathBuf {
        self.cache.join(SOURCES).join(format!("{snapshot}.json"))
    }

    fn history_of_tree(&self, name: &str) -> Option<History> {
        name.strip_prefix(TREE_PREFIX)?;
        serde_json::from_slice(&fs::read(self.history_file(name)).ok()?).ok()
    }

    /// The files are compared with `HEAD`'s, since `git status` overlooks some changes.
    fn copy_working_tree(&self, repository: &Repository, command: Option<&str>, scratch: &Path) -> Result<Draft> {
        let [heads_top, top] = git::SIDES.map(|side| scratch.join(side));
        let head = repository.commit("HEAD");
        // A commit that cannot be checked out must not keep the tree from being built.
        let head = head.filter(|head| repository.copy_commit(head, &heads_top, &scratch.join("index")).is_ok());
        fs::create_dir_all(&heads_top)?;
        repository.copy_working_tree(&top)?;
        // Before the ignored files join it, since they may be private.
        let diff = cut_short(git::diff_of_sides(scratch)?);

        let mut mentions = Mentions::in_tree(&top, command, &self.variables)?;
        let taken = ignored::copy_those_mentioned(repository, &top, &mut mentions)?;
        if let Some(first) = taken.first() {
            let others = if taken.len() > 1 { format!(" and {} more", taken.len() - 1) } else { String::new() };
            let names = printable(&format!("{}{others}", first.display()));
            console::remark(&format!("rev=. has {names}, which git ignores; a commit is built without such files"));
        }
        contents::mend_links(&top, &repository.top, Reach::Anywhere)?;
        contents::mend_links(&heads_top, &repository.top, Reach::OutsideTheTree)?;
        let is_commit = head.is_some() && contents::of(&heads_top)?.hash == contents::of(&top)?.hash;
        let history = History { diff: (!is_commit).then_some(diff), ..history_of(repository, head)? };
        Ok(Draft { top, history, is_commit })
    }

    /// Returns the snapshot's name.
    fn keep_sources(&self, top: &Path) -> Result<String> {
        let snapshot = format!("{TREE_PREFIX}{:.16}", contents::of(top)?.hash);
        let store = self.cache.join(SOURCES);
        fs::create_dir_all(&store)?;
        for entry in contents::files_in(top)?.iter().filter(|entry| entry.file_type().is_file()) {
            if entry.metadata()?.len() > MOST_UNSHARED_BYTES {
                share(entry.path(), &store)?;
            }
        }
        // It fails if the same sources are there already.
        fs::rename(top, store.join(&snapshot)).or_else(|error| self.sources(&snapshot).map(drop).map_err(|_| error))?;
        Ok(snapshot)
    }
}

fn copy_commit(repository: &Repository, name: &str, scratch: &Path) -> Result<Draft> {
    let Some(commit) = repository.commit(name) else {
        ensure!(!name.starts_with(TREE_PREFIX), GONE);
        bail!("git knows no such commit; give a branch, a tag, a hash, HEAD, or . for the working tree");
    };
    let top = scratch.join("commit");
    repository.copy_commit(&commit, &top, &scratch.join("index"))?;
    contents::mend_links(&top, &repository.top, Reach::OutsideTheTree)?;
    Ok(Draft { top, history: history_of(repository, Some(commit))?, is_commit: true })
}

fn history_of(repository: &Repository, commit: Option<String>) -> Result<History> {
    let subject = commit.as_deref().map(|commit| repository.subject(commit)).transpose()?;
    Ok(History { commit, subject, diff: None })
}

fn cut_short(mut diff: String) -> String {
    if diff.len() > MOST_DIFF_BYTES {
        diff.truncate(diff.floor_char_boundary(MOST_DIFF_BYTES));
        diff += "\n(The diff is cut off here, at 1 MiB.)\n";
    }
    diff
}

/// `make` runs in the nearest folder that has a makefile.
fn folder_of_makefile(top: &Path, current_folder: &str) -> Result<String> {
    for folder in Path::new(current_folder).ancestors().chain([Path::new("src")]) {
        if MAKEFILES.iter().any(|name| top.join(folder).join(name).is_file()) {
            return Ok(folder.to_string_lossy().into());
        }
    }
    bail!("it has no Makefile here, above or in src; run the lab where you run make, or give build=COMMAND")
}

/// Makes the file a hard link to the store's one copy of it. Where the file system has no such links, it stays a copy.
fn share(file: &Path, store: &Path) -> Result<()> {
    let kind = if super::compile::is_program(file) { "program" } else { "data" };
    let shared = store.join(format!("{:.32}.{kind}", files::sha256(File::open(file)?)?));
    if fs::hard_link(file, &shared).is_err() && shared.is_file() {
        fs::remove_file(file)?;
        fs::hard_link(&shared, file)?;
    }
    Ok(())
}
