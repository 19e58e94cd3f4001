//! Copying sources out of a git repository, without writing to it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};

use super::contents::copy_file;
use crate::lab::system::products::is_written_by_the_lab;

/// What ties git to one repository, whatever the folder. They are set when the lab runs from a hook.
pub const REPOSITORY_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];
/// The folders of the old and the new files, which are also what a diff calls them.
pub const SIDES: [&str; 2] = ["a", "b"];
/// Every run's folder has it, wherever `--out` has put that.
const RUN_MARK: &str = "log.jsonl.lock";
const SUBMODULE_MODE: &str = "160000";

pub struct Repository {
    pub top: PathBuf,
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

    pub fn subject(&self, commit: &str) -> Result<String> {
        Ok(self.ask(&["log", "-1", "--no-show-signature", "--format=%s", commit, "--"])?.trim().into())
    }

    /// As a clone would have it. `index` is a file for git to work in.
    pub fn copy_commit(&self, commit: &str, destination: &Path, index: &Path) -> Result<()> {
        fs::create_dir_all(destination)?;
        let git_folder = self.ask(&["rev-parse", "--absolute-git-dir"])?;
        // With the copy as its tree, git takes filters and line endings from the commit's own `.gitattributes`.
        let in_copy = |arguments: &[&str]| {
            let mut command = git(destination);
            command.env("GIT_DIR", git_folder.trim_end_matches('\n')).env("GIT_WORK_TREE", destination);
            command.env("GIT_INDEX_FILE", index).env("LC_ALL", "C");
            for setting in ["core.splitIndex=false", "core.sparseCheckout=false", "core.fsmonitor=false"] {
                command.args(["-c", setting]);
            }
            output_of(command.args(arguments))
        };
        in_copy(&["read-tree", commit])?;
        let check_out = || {
            // Git leaves a file unfiltered if its filter fails, and only says so.
            let said = in_copy(&["checkout-index", "--all", "--force"])?.stderr;
            let said = String::from_utf8_lossy(&said);
            ensure!(!said.contains("error: "), "git says: {}", said.trim());
            Ok(())
        };
        // A filter may be a script of the commit's, which is there only the second time.
        check_out().or_else(|_| check_out())?;

        for entry in self.ask(&["ls-tree", "-r", "-z", commit])?.split('\0') {
            let Some((details, path)) = entry.split_once('\t') else { continue };
            if let [SUBMODULE_MODE, _, commit] = details.split(' ').collect::<Vec<_>>()[..]
                && let Some(submodule) = self.nested(Path::new(path))
            {
                let copied = submodule.copy_commit(commit, &destination.join(path), index);
                copied.with_context(|| format!("submodule {path}"))?;
            }
        }
        Ok(())
    }

    /// Copies all that git does not ignore, tracked or not.
    pub fn copy_working_tree(&self, destination: &Path) -> Result<()> {
        fs::create_dir_all(destination)?;
        for path in self.own_files()? {
            let copied = match self.nested(&path) {
                Some(submodule) => submodule.copy_working_tree(&destination.join(&path)),
                None => Ok(copy_file(&self.top.join(&path), &destination.join(&path))?),
            };
            copied.with_context(|| format!("copying {}", path.display()))?;
        }
        Ok(())
    }

    /// From the top, and in submodules too. A folder stands for all that is in it.
    pub fn ignored(&self) -> Result<Vec<PathBuf>> {
        let mut paths = self.list(&["--others", "--ignored", "--directory"])?;
        paths.retain(|path| !path.starts_with(Path::new(&self.current_folder).join("runs")));
        for path in self.own_files()? {
            if let Some(submodule) = self.nested(&path) {
                paths.extend(submodule.ignored()?.into_iter().map(|inner| path.join(inner)));
            }
        }
        Ok(paths)
    }

    fn own_files(&self) -> Result<Vec<PathBuf>> {
        let mut paths = self.list(&["--others", &self.exclude_runs()])?;
        paths.retain(|path| !self.is_in_a_run(path) && !is_written_by_the_lab(&self.top.join(path)));
        paths.extend(self.list(&["--cached"])?);
        Ok(paths)
    }

    fn is_in_a_run(&self, path: &Path) -> bool {
        let folders = path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
        folders.map(|folder| self.top.join(folder).join(RUN_MARK)).any(|mark| mark.exists())
    }

    fn list(&self, kinds: &[&str]) -> Result<Vec<PathBuf>> {
        let listing = output_of(git(&self.top).args(["ls-files", "-z", "--exclude-standard"]).args(kinds))?.stdout;
        let names = listing.split(|&byte| byte == 0).filter(|name| !name.is_empty());
        let mut paths: Vec<PathBuf> = names.map(path_of).collect();
        paths.sort_unstable();
        // A file in conflict is listed for each of its sides.
        paths.dedup();
        Ok(paths)
    }

    /// The lab's own results are no change to the engine.
    fn exclude_runs(&self) -> String {
        match self.current_folder.as_str() {
            "" => "--exclude=/runs/".into(),
            folder => format!("--exclude=/{folder}/runs/"),
        }
    }

    /// A submodule that has been checked out.
    fn nested(&self, path: &Path) -> Option<Self> {
        let top = self.top.join(path);
        (!top.is_symlink() && top.join(".git").exists()).then_some(Self { top, current_folder: String::new() })
    }

    fn ask(&self, arguments: &[&str]) -> Result<String> {
        run(git(&self.top).args(arguments))
    }
}

/// From one of the `SIDES` in `folder` to the other, as `git apply` takes it.
pub fn diff_of_sides(folder: &Path) -> Result<String> {
    let mut command = git(folder);
    command.args(["diff", "--no-index", "--no-prefix", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames"]);
    let output = command.args(SIDES).output().context("git cannot be run")?;
    // It exits with 1 if they differ.
    ensure!(
        matches!(output.status.code(), Some(0 | 1)),
        "git says: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

#[cfg(unix)]
fn path_of(name: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name).into()
}

#[cfg(not(unix))]
fn path_of(name: &[u8]) -> PathBuf {
    String::from_utf8_lossy(name).into_owned().into()
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    // Or else git might rewrite the user's index.
    command.env("GIT_OPTIONAL_LOCKS", "0").current_dir(folder).stdin(Stdio::null());
    for variable in REPOSITORY_VARIABLES {
        command.env_remove(variable);
    }
    command
}

fn run(git: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&output_of(git)?.stdout).into())
}

fn output_of(git: &mut Command) -> Result<Output> {
    let output = git.output().context("git cannot be run")?;
    ensure!(output.status.success(), "git says: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output)
}
