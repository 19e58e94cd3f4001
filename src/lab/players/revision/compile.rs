//! Running a build, and finding the binary that it made.

use std::collections::BTreeSet;
use std::env::consts::{EXE_EXTENSION, EXE_SUFFIX};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use super::contents::files_in;
use super::git::REPOSITORY_VARIABLES;
use super::surroundings::Variables;
use crate::lab::output::printable;
use crate::lab::system::{console, pool};

/// What the build is asked to call the binary.
const EXE: &str = "engine-under-test";
/// These would send the build's files into the user's tree.
const OUTPUT_VARIABLES: [&str; 3] = ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"];
const LOG_LINES_SHOWN: usize = 40;
/// A message may begin some lines before the one that calls it an error.
const LINES_BEFORE_ERROR: usize = 8;
/// A linker's words, in lower case. The compiler's own line after them says only that linking failed.
const LINKER_COMPLAINTS: [&str; 7] = [
    "undefined reference",
    "undefined symbol",
    "unresolved external",
    "multiple definition",
    "duplicate symbol",
    "ld: cannot",
    "ld: library",
];

/// Returns the binary's path. All that the build says goes to `log`.
pub fn run(folder: &Path, shell_command: Option<&str>, variables: &Variables, log: &Path) -> Result<PathBuf> {
    let programs_before = programs_in(folder)?;
    let log_file = File::create(log)?;
    let mut command = command(shell_command, variables);
    command.current_dir(folder).stdin(Stdio::null()).stdout(log_file.try_clone()?).stderr(log_file);
    let status = command.status().with_context(|| format!("{} cannot be run", command.get_program().display()))?;
    if !status.success() {
        bail!("the build failed: {}; all that it said is in {}", show_failure(log)?, log.display());
    }
    let as_asked = [format!("{EXE}{EXE_SUFFIX}"), EXE.into()].map(|name| folder.join(name));
    match as_asked.into_iter().find(|path| path.is_file()) {
        Some(binary) => Ok(binary),
        None => only_new_program(folder, &programs_before),
    }
}

fn command(shell_command: Option<&str>, variables: &Variables) -> Command {
    let mut command = match shell_command {
        Some(text) => shell(text),
        None => {
            let mut make = Command::new("make");
            make.arg(format!("-j{}", pool::cores())).arg(format!("EXE={EXE}"));
            make
        }
    };
    // Through MAKEFLAGS, any `make` in the command is given the name too.
    let mut make_flags = variables.get(OsStr::new("MAKEFLAGS")).cloned().unwrap_or_default();
    make_flags.push(format!(" EXE={EXE}"));
    command.env_clear().envs(variables).env("EXE", EXE).env("MAKEFLAGS", make_flags);
    for variable in OUTPUT_VARIABLES.into_iter().chain(REPOSITORY_VARIABLES) {
        command.env_remove(variable);
    }
    command
}

#[cfg(not(windows))]
fn shell(text: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(text);
    shell
}

#[cfg(windows)]
fn shell(text: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut shell = Command::new("cmd");
    shell.arg("/C").raw_arg(text);
    shell
}

/// Shows the log from its first error, or else its end, and returns the line that says most.
fn show_failure(log: &Path) -> Result<String> {
    let text = String::from_utf8_lossy(&fs::read(log)?).into_owned();
    let lines: Vec<&str> = text.lines().collect();
    let first_with =
        |marks: &[&str]| lines.iter().position(|line| marks.iter().any(|mark| line.to_lowercase().contains(mark)));
    let first_error = first_with(&LINKER_COMPLAINTS).or(first_with(&["error:", "error["]));
    let end_of_log = lines.len().saturating_sub(LOG_LINES_SHOWN);
    let start = first_error.map_or(end_of_log, |index| index.saturating_sub(LINES_BEFORE_ERROR));
    for line in lines[start..].iter().take(LOG_LINES_SHOWN) {
        console::remark(&printable(line));
    }
    Ok(first_error.map(|index| lines[index]).or(lines.last().copied()).unwrap_or("it said nothing").into())
}

/// For a build that takes no name, such as cargo's. Its helpers lie deeper than the engine does.
fn only_new_program(folder: &Path, before: &BTreeSet<PathBuf>) -> Result<PathBuf> {
    let after = programs_in(folder)?;
    let depth = |path: &PathBuf| path.components().count();
    let least_depth = after.difference(before).map(depth).min();
    let new: Vec<&PathBuf> = after.difference(before).filter(|path| Some(depth(path)) == least_depth).collect();
    match new[..] {
        [only] => Ok(only.clone()),
        [] => bail!("the build made no program; it should write the one that the variable EXE names"),
        _ => {
            let names: Vec<_> = new.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy()).collect();
            bail!("the build made {}; it should copy the engine to the name in the variable EXE", names.join(", "))
        }
    }
}

fn programs_in(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    let files = files_in(folder)?.into_iter().filter(|entry| !entry.path_is_symlink());
    Ok(files.map(|entry| entry.into_path()).filter(|path| is_program(path)).collect())
}

pub fn is_program(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    #[cfg(unix)]
    if extension != "so" && extension != "dylib" {
        use std::os::unix::fs::PermissionsExt;
        return path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o100 != 0);
    }
    extension == EXE_EXTENSION
}
