//! The working tree's files that git ignores. A plain build reads some, such as a `local.mk` or a downloaded network.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::compile::is_program;
use super::contents::copy_file;
use super::git::Repository;
use super::mentions::Mentions;
use super::scratch::CACHE_MARK;

const MOST_GIBIBYTES: u64 = 1;
const PRODUCT_ENDINGS: [&str; 8] = ["o", "obj", "d", "exe", "gch", "gcda", "profraw", "profdata"];
/// A folder with one of these holds what a tool has made.
const PRODUCT_FOLDER_MARKS: [&str; 2] = [CACHE_MARK, "CMakeCache.txt"];

/// Copies those that the sources mention, and those that these mention in turn. Returns their paths from the top.
pub fn copy_those_mentioned(repository: &Repository, copy: &Path, mentions: &mut Mentions) -> Result<Vec<PathBuf>> {
    let mut waiting = repository.ignored()?;
    let mut taken = Vec::new();
    let mut bytes = 0;
    loop {
        let mentioned: Vec<PathBuf> =
            waiting.extract_if(.., |path| mentions.covers(&repository.top.join(&*path))).collect();
        if mentioned.is_empty() {
            return Ok(taken);
        }
        for path in mentioned {
            let original = repository.top.join(&path);
            // Git lists a folder too if it ignores each file in it.
            if is_product(&original) || taken.contains(&path) {
                continue;
            }
            let metadata = original.symlink_metadata()?;
            if metadata.is_dir() {
                let names = fs::read_dir(&original)?.flatten().map(|entry| entry.file_name());
                waiting.extend(names.filter(|name| name != ".git").map(|name| path.join(name)));
                continue;
            }
            bytes += metadata.len();
            ensure!(
                bytes <= MOST_GIBIBYTES << 30,
                "the build may read {}, which git ignores, and at most {MOST_GIBIBYTES} GiB of such files are copied; \
                 move it out of the tree, or test a commit",
                path.display()
            );
            copy_file(&original, &copy.join(&path)).with_context(|| format!("copying {}", path.display()))?;
            mentions.add_file(&copy.join(&path));
            taken.push(path);
        }
    }
}

/// What an earlier build left, perhaps with other flags.
fn is_product(path: &Path) -> bool {
    let is_in_product_folder = PRODUCT_FOLDER_MARKS.iter().any(|mark| path.with_file_name(mark).exists());
    match path.extension() {
        _ if is_in_product_folder => true,
        Some(ending) => PRODUCT_ENDINGS.iter().any(|known| ending == *known),
        None => is_program(path),
    }
}
