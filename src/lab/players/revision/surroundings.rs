//! What decides a build beside its sources: the variables, the tools, the processor, and files elsewhere.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use walkdir::WalkDir;

use crate::lab::players::processor;
use crate::lab::system::files;

pub type Variables = BTreeMap<OsString, OsString>;

/// These differ from one terminal to the next. Any other may reach a makefile, so a change in it means a new build.
const SESSION_VARIABLES: [&str; 10] =
    ["_", "PWD", "OLDPWD", "SHLVL", "COLUMNS", "LINES", "DISPLAY", "WINDOWID", "STY", "GPG_TTY"];
const SESSION_PREFIXES: [&str; 9] =
    ["TERM", "SSH_", "TMUX", "XDG_SESSION", "DBUS_", "GNOME_", "VSCODE_", "ITERM_", "WT_"];
/// Lists of the folders in which a build finds its tools, headers and libraries.
const SEARCH_PATHS: [&str; 5] = ["PATH", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"];
/// Their files change all the time, and are no sources.
const SYSTEM_FOLDERS: [&str; 3] = ["/dev", "/proc", "/sys"];
const MOST_FILES_IN_FOLDER: usize = 20_000;

pub fn those_that_matter(variables: &Variables) -> impl Iterator<Item = (&OsString, &OsString)> {
    variables.iter().filter(|(name, _)| {
        let name = name.to_string_lossy();
        !SESSION_VARIABLES.contains(&&*name) && !SESSION_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
    })
}

/// Text that changes with the variables, the processor, or the toolchain that rustup picks for `folder`.
pub fn describe(variables: &Variables, folder: &Path) -> String {
    let is_rust = folder.ancestors().any(|folder| folder.join("Cargo.toml").exists());
    let mut rustc = Command::new("rustc");
    rustc.arg("-vV").current_dir(folder).stdin(Stdio::null());
    let toolchain = is_rust.then(|| rustc.output().ok()).flatten().map(|output| output.stdout);
    format!("{:?} {} {toolchain:?}", those_that_matter(variables).collect::<Vec<_>>(), processor())
}

/// Sizes and times of files, by path. Reading them all would take too long.
pub struct Stamps(BTreeMap<String, String>);

impl Stamps {
    /// Of the tools, and of all that is in `places`.
    pub fn of<'a>(variables: &Variables, places: impl Iterator<Item = &'a PathBuf>) -> Self {
        let variable = |name: &str| variables.get(OsStr::new(name));
        let mut stamps = Self(BTreeMap::new());
        for name in SEARCH_PATHS {
            for folder in variable(name).into_iter().flat_map(env::split_paths).filter(|folder| folder.is_absolute()) {
                stamps.add(&folder, if name == "PATH" { 1 } else { usize::MAX });
            }
        }
        let cargo_home =
            variable("CARGO_HOME").map(PathBuf::from).or(variable("HOME").map(|home| Path::new(home).join(".cargo")));
        stamps.add(&cargo_home.unwrap_or_default().join("config.toml"), 0);
        for place in places.filter(|place| !SYSTEM_FOLDERS.iter().any(|folder| place.starts_with(folder))) {
            // A folder as high as `/tmp` or `/usr` holds far more than a build reads.
            stamps.add(place, if place.components().count() > 2 { usize::MAX } else { 0 });
        }
        stamps
    }

    fn add(&mut self, place: &Path, depth: usize) {
        let entries = WalkDir::new(place).follow_links(true).max_depth(depth).sort_by_file_name();
        for entry in entries.into_iter().take(MOST_FILES_IN_FOLDER).flatten() {
            if let Some(file) = entry.metadata().ok().filter(Metadata::is_file) {
                self.0.insert(entry.path().to_string_lossy().into(), stamp(&file));
            }
        }
    }

    pub fn changed_in(&self, later: &Self) -> BTreeSet<String> {
        self.0.keys().chain(later.0.keys()).filter(|&path| self.0.get(path) != later.0.get(path)).cloned().collect()
    }

    pub fn hash(&self, left_out: &BTreeSet<String>) -> String {
        let kept: Vec<_> = self.0.iter().filter(|(path, _)| !left_out.contains(*path)).collect();
        files::sha256(format!("{kept:?}").as_bytes()).expect("memory can be read")
    }
}

/// The time of the last change to a file's entry moves even where a copy keeps the time of its contents.
#[cfg(unix)]
fn stamp(file: &Metadata) -> String {
    use std::os::unix::fs::MetadataExt;
    format!("{} {} {}.{}", file.ino(), file.len(), file.ctime(), file.ctime_nsec())
}

#[cfg(not(unix))]
fn stamp(file: &Metadata) -> String {
    format!("{} {:?}", file.len(), file.modified().ok())
}
