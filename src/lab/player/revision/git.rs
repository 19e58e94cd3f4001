//! Copying sources out of a git repository, without writing to it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::lab::system::files;

/// What ties git to one repository, whatever the folder. They are set when the lab runs from a hook.
pub const REPOSITORY_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];
const SUBMODULE_MODE: &str = "160000";

pub struct Repository {
    top: PathBuf,
    /// From the top, with `/` between its parts. It is empty at the top.
    pub current_folder: String,
}

impl Repository {
    pub fn around(folder: &Path) -> Result<Self> {
        let answer = run(git(folder).args(["rev-parse", "--show-toplevel", "--show-prefix"]))?;
        let (top, current_folder) = answer.split_once('\n').unwrap_or((&answer, ""));
        Ok(Self { top: top.into(), current_folder: current_folder.trim_end_matches(['\n', '/']).into() })
    }

    /// The hash of the commit that `name` stands for.
    pub fn commit(&self, name: &str) -> Option<String> {
        let answer = self.ask(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")]);
        Some(answer.ok()?.trim().into())
    }

    pub fn message(&self, commit: &str) -> Result<String> {
        self.ask(&["log", "-1", "--no-show-signature", "--format=%B", commit, "--"])
    }

    /// The hash of `HEAD`, if the working tree has nothing else.
    pub fn unchanged_head(&self) -> Result<Option<String>> {
        let changed = self.ask(&["status", "--porcelain", "--untracked-files=no", "--ignore-submodules=none"])?;
        let untracked = self.ask(&["ls-files", "--others", "--exclude-standard", &self.exclude_runs()])?;
        Ok(self.commit("HEAD").filter(|_| changed.is_empty() && untracked.is_empty()))
    }

    pub fn copy_commit(&self, commit: &str, destination: &Path) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let with_own_index = |arguments: &[&str]| {
            let mut command = git(&self.top);
            command.env("GIT_INDEX_FILE", scratch.path().join("index"));
            run(command.args(["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"]).args(arguments))
        };
        with_own_index(&["read-tree", commit])?;
        with_own_index(&["checkout-index", "--all", &format!("--prefix={}/", destination.display())])?;

        for entry in self.ask(&["ls-tree", "-r", "-z", commit])?.split('\0') {
            let Some((details, path)) = entry.split_once('\t') else { continue };
            if let [SUBMODULE_MODE, _, commit] = details.split(' ').collect::<Vec<_>>()[..]
                && let Some(submodule) = self.nested(path)
            {
                submodule.copy_commit(commit, &destination.join(path)).with_context(|| format!("submodule {path}"))?;
            }
        }
        Ok(())
    }

    /// Copies all that git does not ignore, tracked or not, and returns a hash of the copy.
    pub fn copy_working_tree(&self, destination: &Path) -> Result<String> {
        let listing =
            self.ask(&["ls-files", "-z", "--cached", "--others", "--exclude-standard", &self.exclude_runs()])?;
        let mut paths: Vec<&str> = listing.split_terminator('\0').collect();
        paths.sort_unstable();
        // A file in conflict is listed for each of its sides.
        paths.dedup();
        let mut manifest = String::new();
        for path in paths {
            let hash = match self.nested(path) {
                Some(submodule) => submodule.copy_working_tree(&destination.join(path)).map(Some),
                None => copy_file(&self.top.join(path), &destination.join(path)),
            };
            if let Some(hash) = hash.with_context(|| format!("copying {path}"))? {
                manifest += &format!("{path}\0{hash}\0");
            }
        }
        Ok(files::sha256(manifest.as_bytes())?)
    }

    /// The lab's own results are no change to the engine.
    fn exclude_runs(&self) -> String {
        match self.current_folder.as_str() {
            "" => "--exclude=/runs/".into(),
            folder => format!("--exclude=/{folder}/runs/"),
        }
    }

    /// A submodule that has been checked out.
    fn nested(&self, path: &str) -> Option<Self> {
        let top = self.top.join(path);
        (!top.is_symlink() && top.join(".git").exists()).then_some(Self { top, current_folder: String::new() })
    }

    fn ask(&self, arguments: &[&str]) -> Result<String> {
        run(git(&self.top).args(arguments))
    }
}

/// Returns what identifies the copy, or `None` if the file has been deleted.
fn copy_file(from: &Path, to: &Path) -> Result<Option<String>> {
    fs::create_dir_all(to.with_file_name(""))?;
    #[cfg(unix)]
    if let Ok(target) = fs::read_link(from) {
        std::os::unix::fs::symlink(&target, to)?;
        return Ok(Some(target.display().to_string()));
    }
    if !from.is_file() {
        return Ok(None);
    }
    let metadata = from.metadata()?;
    let mut copy = File::create(to)?;
    std::io::copy(&mut File::open(from)?, &mut copy)?;
    // With new times, `make` might take an old object file for up to date.
    copy.set_modified(metadata.modified()?)?;
    copy.set_permissions(metadata.permissions())?;
    Ok(Some(files::sha256(File::open(to)?)?))
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    // Or else `git status` would rewrite the user's index.
    command.env("GIT_OPTIONAL_LOCKS", "0").current_dir(folder).stdin(Stdio::null());
    for variable in REPOSITORY_VARIABLES {
        command.env_remove(variable);
    }
    command
}

fn run(git: &mut Command) -> Result<String> {
    let output = git.output().context("git cannot be run")?;
    ensure!(output.status.success(), "git says: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).into())
}
