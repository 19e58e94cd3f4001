//! Reading and writing files so that nothing is lost.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use sha2::{Digest, Sha256};

/// For pages and records, which are read whole.
const MOST_TEXT_MEBIBYTES: u64 = 64;

/// Leaves either the old file or the whole new one, whatever happens.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let attempt = || {
        // Made by `create_new`, so that it has the permissions of any other new file.
        let mut draft = tempfile::Builder::new().make_in(path.with_file_name(""), |path| File::create_new(path))?;
        let mut writer = BufWriter::new(draft.as_file());
        write(&mut writer)?;
        writer.flush()?;
        drop(writer);
        draft.as_file().sync_all()?;
        // On Windows, `persist` would fail while another process reads the old file.
        fs::rename(draft.path(), path)?;
        draft.disable_cleanup(true);
        anyhow::Ok(())
    };
    attempt().with_context(|| format!("writing {}", path.display()))
}

pub fn replace_with(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    replace(path, |file| Ok(file.write_all(bytes.as_ref())?))
}

pub fn read_if_present(path: &Path) -> Result<Option<String>> {
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        file => file?,
    };
    let mut input = file.take((MOST_TEXT_MEBIBYTES << 20) + 1);
    let text = io::read_to_string(&mut input);
    anyhow::ensure!(input.limit() > 0, "it may have at most {MOST_TEXT_MEBIBYTES} MiB");
    Ok(Some(text?))
}

pub fn refuse_existing(path: &Path) -> Result<()> {
    anyhow::ensure!(!path.exists(), "{} exists already; choose another name, or delete it", path.display());
    Ok(())
}

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// The sole right to write a file. It lasts until it is dropped or the process dies.
#[must_use]
pub struct Lock {
    _file: File,
}

/// The lock is on `PATH.lock`, since on Windows a lock on the file itself would keep its readers out.
pub fn lock(path: &Path) -> Result<Lock> {
    let locking = || format!("locking {}", path.display());
    let file = File::options().create(true).append(true).read(true).open(with_suffix(path, ".lock"));
    let file = file.with_context(locking)?;
    match file.try_lock() {
        Ok(()) => Ok(Lock { _file: file }),
        Err(TryLockError::WouldBlock) => bail!("another process is writing {}", path.display()),
        Err(TryLockError::Error(error)) => Err(error).with_context(locking),
    }
}

/// Whether some process has that lock just now.
pub fn is_locked(path: &Path) -> bool {
    let file = File::open(with_suffix(path, ".lock"));
    file.is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// For what can be made again: builds of revisions, and measured speeds. `STANDPAT_CACHE` names another.
pub fn cache_folder() -> Result<PathBuf> {
    let folder = match std::env::var_os("STANDPAT_CACHE") {
        Some(folder) => std::path::absolute(folder)?,
        None => {
            dirs_next::cache_dir().context("there is no cache folder; name one in STANDPAT_CACHE")?.join("standpat")
        }
    };
    fs::create_dir_all(&folder).with_context(|| format!("making {}", folder.display()))?;
    Ok(folder)
}

pub fn sha256(mut input: impl io::Read) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut input, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

/// Fails now for a new file that could not be written later.
pub fn check_new(path: &Path) -> Result<()> {
    refuse_existing(path)?;
    check_folder(path)
}

/// Fails now for a file whose folder is missing.
pub fn check_folder(path: &Path) -> Result<()> {
    let folder = std::path::absolute(path)?.with_file_name("");
    anyhow::ensure!(folder.is_dir(), "there is no folder {} for {}", folder.display(), path.display());
    Ok(())
}
