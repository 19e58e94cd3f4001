//! Which files a build may read beside those that git knows, as far as the words of its sources tell.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;

use super::contents::files_in;
use super::surroundings::{Variables, those_that_matter};
use crate::text;

pub const MAKEFILES: [&str; 3] = ["Makefile", "makefile", "GNUmakefile"];
const OTHER_RECIPES: [&str; 4] = ["CMakeLists.txt", "Cargo.toml", "build.rs", "build.zig"];
const RECIPE_ENDINGS: [&str; 2] = ["cmake", "sh"];
const MAKEFILE_ENDINGS: [&str; 3] = ["mk", "mak", "make"];
/// Tools read these without being told to.
const CUSTOMARY_NAMES: &str = "GNUmakefile makefile .cargo config.toml Cargo.lock rust-toolchain rust-toolchain.toml";
/// A larger file is data, whatever its name.
const MOST_SOURCE_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub struct Mentions {
    words: FxHashSet<String>,
    /// Of a recipe's patterns, such as `*.c` or `$(HOST).mk`.
    pattern_endings: HashSet<OsString>,
    source_endings: HashSet<OsString>,
    /// Absolute paths.
    pub outside: BTreeSet<PathBuf>,
    /// What a makefile reads from above the top.
    upward: BTreeSet<PathBuf>,
    home: String,
    top: PathBuf,
}

impl Mentions {
    pub fn in_tree(top: &Path, command: Option<&str>, variables: &Variables) -> Result<Self> {
        let home = variables.get(std::ffi::OsStr::new("HOME")).map(|home| home.to_string_lossy().into());
        let mut mentions = Self { home: home.unwrap_or_default(), top: top.into(), ..Self::default() };
        mentions.add_words(CUSTOMARY_NAMES);
        mentions.add_recipe(command.unwrap_or_default());
        for (_, value) in those_that_matter(variables) {
            let value = value.to_string_lossy();
            mentions.add_words(&value);
            // A folder in a variable is as likely to be where the user keeps everything.
            let is_input = |path: &PathBuf| path.is_file() || value.contains("-I") || value.contains("-L");
            let paths: Vec<PathBuf> =
                mentions.paths_in(&value).filter(|path| path.is_absolute()).filter(is_input).collect();
            mentions.outside.extend(paths);
        }
        for entry in files_in(top)? {
            mentions.source_endings.extend(entry.path().extension().map(OsString::from));
            mentions.add_file(entry.path());
        }
        Ok(mentions)
    }

    pub fn add_file(&mut self, path: &Path) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let ending = path.extension().unwrap_or_default().to_string_lossy();
        if let Ok(target) = fs::read_link(path) {
            self.add_words(&target.to_string_lossy());
        }
        let is_small = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MOST_SOURCE_BYTES);
        if name.starts_with(".git") || ending == "md" || !is_small {
            return;
        }
        let Some(text) = fs::read(path).ok().filter(|bytes| !bytes.contains(&0)).map(text::decode) else { return };
        if is_makefile(path) || OTHER_RECIPES.contains(&&*name) || RECIPE_ENDINGS.contains(&&*ending) {
            self.add_upward_paths(path, &text);
            return self.add_recipe(&text);
        }
        self.add_words(&text);
        for line in
            text.lines().filter(|line| ["include", "incbin", "INCBIN", "embed"].iter().any(|word| line.contains(word)))
        {
            let paths: Vec<PathBuf> = self.paths_in(line).filter(|path| path.is_absolute() && path.is_file()).collect();
            self.outside.extend(paths);
        }
    }

    /// Whether the file or folder is named, or is a file of a kind that the build reads.
    pub fn covers(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let ending = path.extension().unwrap_or_default();
        let size = path.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
        let is_like_sources =
            size.is_some_and(|size| (1..=MOST_SOURCE_BYTES).contains(&size)) && self.source_endings.contains(ending);
        is_like_sources || self.pattern_endings.contains(ending) || words(&name).all(|word| self.words.contains(word))
    }

    /// Such a file is not there for the copy, and `-include` would pass over it in silence.
    pub fn refuse_paths_above(&self, top: &Path, folder: &str) -> Result<()> {
        let top = top.canonicalize()?;
        for path in &self.upward {
            let place = path_clean::clean(top.join(folder).join(path));
            ensure!(
                place.starts_with(&top) || !place.is_file(),
                "the build names {}, which is outside the repository; give its full path, or link to it from inside",
                path.display()
            );
        }
        Ok(())
    }

    fn add_words(&mut self, text: &str) {
        for word in words(text) {
            if !self.words.contains(word) {
                self.words.insert(word.into());
            }
            self.words.extend(word.strip_prefix("-I").or(word.strip_prefix("-L")).map(String::from));
        }
    }

    fn add_recipe(&mut self, text: &str) {
        self.add_words(text);
        for after_wildcard in text.split(['*', '%', ')', '}']).skip(1) {
            let rest_of_name = after_wildcard.split(|letter| !is_in_name(letter)).next().unwrap_or_default();
            self.pattern_endings.extend(
                rest_of_name
                    .rsplit_once('.')
                    .map(|(_, ending)| ending.into())
                    .filter(|ending: &OsString| !ending.is_empty()),
            );
        }
        let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
        for path in lines.flat_map(|line| self.paths_in(line)).collect::<Vec<_>>() {
            self.outside.extend(path.is_absolute().then_some(path));
        }
    }

    /// Only where `make` would not miss them: any other fails the build, or belongs to another target.
    fn add_upward_paths(&mut self, recipe: &Path, text: &str) {
        let is_optional =
            |line: &&str| ["-include", "sinclude", "$(wildcard", "$(shell"].iter().any(|word| line.contains(word));
        for line in text.lines().filter(|line| !line.trim_start().starts_with('#')).filter(is_optional) {
            let leaves_tree = |path: &PathBuf| {
                !path_clean::clean(recipe.with_file_name(path)).starts_with(path_clean::clean(&self.top))
            };
            self.upward.extend(self.paths_in(line).filter(|path| path.starts_with("..")).filter(leaves_tree));
        }
    }

    fn paths_in(&self, text: &str) -> impl Iterator<Item = PathBuf> + use<> {
        let mut text = text.to_string();
        for home in ["$(HOME)/", "${HOME}/", "$HOME/", "~/"] {
            text = text.replace(home, &format!("{}/", self.home));
        }
        // What follows a variable, as in `$(PREFIX)/bin`, stays one word with its bracket, and so is not absolute.
        let words = text.split(|letter: char| letter.is_whitespace() || "\"'=,;<>|(".contains(letter));
        let path = |word: &str| {
            let word = word.trim_start_matches("-I").trim_start_matches("-L").trim_end_matches([')', '\\']);
            word.split('*').next().map(PathBuf::from)
        };
        words.filter(|word| word.contains('/')).filter_map(path).collect::<Vec<_>>().into_iter()
    }
}

pub fn is_makefile(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let ending = path.extension().unwrap_or_default();
    MAKEFILES.iter().any(|makefile| name.starts_with(makefile)) || MAKEFILE_ENDINGS.iter().any(|known| ending == *known)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_in_name(letter)).filter(|word| !word.is_empty())
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '.' | '_' | '-')
}
