//! Building an engine from a revision of the git repository that the lab is run in.
//!
//! The sources are copied out and built afresh in the cache, so the user's tree is never touched, and nothing stale
//! gets into a build. Only the binary is kept.

mod bench;
mod compile;
mod git;

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use self::git::Repository;
use crate::lab::system::{console, files};

const WORKING_TREE: &str = ".";
/// Starts the name of a working tree that is no commit. A hash of its files follows.
const SNAPSHOT_PREFIX: &str = "tree-";

#[derive(Clone, Debug, PartialEq)]
pub struct Build {
    pub binary: PathBuf,
    /// Given to `build` again, with the same command, it finds the same binary. It is a commit's hash or a snapshot's
    /// name, and then `:FOLDER` if the build does not run at the top of the repository.
    pub revision: String,
}

/// `revision` is whatever git takes for a commit, or `.` for the working tree.
/// `build_command` is for the shell, and takes the place of OpenBench's `make -j EXE=NAME`.
pub fn build(revision: &str, build_command: Option<&str>) -> Result<Build> {
    let cache = files::cache_folder()?.join("revisions");
    let builder = Builder { here: &std::env::current_dir()?, cache: &cache, command: build_command };
    builder.build(revision)
}

struct Builder<'a> {
    here: &'a Path,
    cache: &'a Path,
    command: Option<&'a str>,
}

/// A revision's files, in a folder of ours.
struct Sources {
    name: String,
    /// A snapshot has none.
    commit_message: Option<String>,
}

impl Builder<'_> {
    fn build(&self, revision: &str) -> Result<Build> {
        fs::create_dir_all(self.cache)?;
        // The cache may lie inside the working tree.
        files::replace_with(&self.cache.join(".gitignore"), "*\n")?;
        let scratch = tempfile::Builder::new().prefix("building-").tempdir_in(self.cache)?;
        let top = scratch.path().join("sources");
        fs::create_dir(&top)?;

        let (name, named_folder) = revision.split_once(':').map_or((revision, None), |(name, rest)| (name, Some(rest)));
        let copied = Repository::around(self.here).and_then(|repository| {
            let sources = copy_sources(&repository, name, &top)?;
            Ok((repository, sources))
        });
        let (repository, sources) = match copied {
            Ok(copied) => copied,
            // An earlier build is found from anywhere, and after its sources have gone.
            Err(error) => return Some(self.place(revision)?).filter(|build| build.binary.exists()).ok_or(error),
        };
        let folder = match named_folder {
            Some(folder) => folder.into(),
            None => self.build_folder(&top, &repository.current_folder)?,
        };
        let place_of_build = top.join(&folder).canonicalize().unwrap_or_default();
        let is_inside = place_of_build.starts_with(top.canonicalize()?);
        ensure!(is_inside, "it has no folder {folder}");

        let build = self.place(&if folder.is_empty() { sources.name } else { format!("{}:{folder}", sources.name) })?;
        let _lock = wait_for_lock(&build.binary.with_extension("lock"))?;
        if !build.binary.exists() {
            console::remark(&format!("Building rev={revision}, which is {}", build.revision));
            let made = compile::run(&top.join(folder), self.command, &build.binary.with_extension("log"))?;
            self.check_bench(&made, sources.commit_message.as_deref())?;
            let draft = scratch.path().join("binary");
            fs::copy(made, &draft)?;
            fs::rename(draft, &build.binary)?;
        }
        Ok(build)
    }

    /// Where the cache has this build, if it does.
    fn place(&self, revision: &str) -> Result<Build> {
        let hash = files::sha256(format!("{revision}\0{:?}", self.command).as_bytes())?;
        Ok(Build { binary: self.cache.join(format!("{}{EXE_SUFFIX}", &hash[..24])), revision: revision.into() })
    }

    /// A command runs in the current folder. `make` runs in the nearest one that has a makefile.
    fn build_folder(&self, top: &Path, current_folder: &str) -> Result<String> {
        if self.command.is_some() {
            return Ok(current_folder.into());
        }
        let candidates = Path::new(current_folder).ancestors().chain([Path::new("src")]);
        for folder in candidates {
            if ["Makefile", "makefile", "GNUmakefile"].iter().any(|name| top.join(folder).join(name).is_file()) {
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

fn copy_sources(repository: &Repository, name: &str, destination: &Path) -> Result<Sources> {
    let commit = match name {
        WORKING_TREE => repository.unchanged_head()?,
        _ => match repository.commit(name) {
            Some(commit) => Some(commit),
            None if name.starts_with(SNAPSHOT_PREFIX) => bail!("that working tree's build is no longer in the cache"),
            None => bail!("git knows no such commit; give a branch, a tag, a hash, HEAD, or . for the working tree"),
        },
    };
    let Some(commit) = commit else {
        let hash = repository.copy_working_tree(destination)?;
        return Ok(Sources { name: format!("{SNAPSHOT_PREFIX}{}", &hash[..16]), commit_message: None });
    };
    repository.copy_commit(&commit, destination)?;
    Ok(Sources { commit_message: Some(repository.message(&commit)?), name: commit })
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
