//! The files in a copy of the sources: copying one, mending links, and a hash of them all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

use super::compile::is_program;
use crate::lab::system::files;

pub struct Contents {
    pub hash: String,
    /// What links lead to outside the copy.
    pub linked: Vec<PathBuf>,
}

/// Where a link may be sent, if it leads nowhere in the copy.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// A commit must not pick up the working tree's files.
    OutsideTheTree,
    Anywhere,
}

/// Files and links, in a fixed order.
pub fn files_in(top: &Path) -> Result<Vec<DirEntry>> {
    let mut entries: Vec<DirEntry> = WalkDir::new(top).sort_by_file_name().into_iter().collect::<Result<_, _>>()?;
    entries.retain(|entry| !entry.file_type().is_dir());
    Ok(entries)
}

pub fn of(top: &Path) -> Result<Contents> {
    let real_top = top.canonicalize()?;
    let mut manifest = String::new();
    let mut linked = Vec::new();
    for entry in files_in(top)? {
        let path = entry.path();
        manifest += &format!("{:?} {:?} {}", path.strip_prefix(top)?, fs::read_link(path).ok(), is_program(path));
        if path.is_file() {
            manifest += &files::sha256(File::open(path).with_context(|| path.display().to_string())?)?;
        } else {
            linked.extend(path.canonicalize().ok().filter(|folder| !folder.starts_with(&real_top)));
        }
    }
    Ok(Contents { hash: files::sha256(manifest.as_bytes())?, linked })
}

/// A relative link that leaves the tree would lead somewhere else from the copy.
pub fn mend_links(copy: &Path, original: &Path, reach: Reach) -> Result<()> {
    let real_copy = copy.canonicalize()?;
    let real_original = original.canonicalize()?;
    for link in files_in(copy)?.into_iter().filter(DirEntry::path_is_symlink).map(DirEntry::into_path) {
        if link.canonicalize().is_ok_and(|target| target.starts_with(&real_copy)) {
            continue;
        }
        let folder = real_original.join(link.strip_prefix(copy)?).with_file_name("");
        // A commit may have folders that the tree now lacks, so `..` cannot be left to the system.
        let target = path_clean::clean(folder.join(fs::read_link(&link)?));
        let target = folder.join(fs::read_link(&link)?).canonicalize().unwrap_or(target);
        if reach == Reach::Anywhere || !target.starts_with(&real_original) {
            fs::remove_file(&link)?;
            make_link(&target, &link)?;
        }
    }
    Ok(())
}

pub fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    for entry in files_in(from)? {
        copy_file(entry.path(), &to.join(entry.path().strip_prefix(from)?))?;
    }
    Ok(())
}

/// A file that has been deleted is passed over.
pub fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to.with_file_name(""))?;
    if cfg!(unix)
        && let Ok(target) = fs::read_link(from)
    {
        return make_link(&target, to);
    }
    if from.is_file() {
        let metadata = from.metadata()?;
        let mut copy = File::create(to)?;
        io::copy(&mut File::open(from)?, &mut copy)?;
        // With new times, `make` might take an old object file for up to date.
        copy.set_modified(metadata.modified()?)?;
        copy.set_permissions(metadata.permissions())?;
    }
    Ok(())
}

#[cfg(unix)]
fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(not(unix))]
fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    fs::copy(target, link).map(drop)
}
