//! The folder in which one build is made. A lab that is killed leaves it, and the next one clears it away.

use std::fs::{self, File};
use std::path::Path;

use anyhow::Result;
use tempfile::TempDir;

use crate::lab::system::files::{self, Lock};

const PREFIX: &str = "building-";
const OWNER: &str = "owner";
/// The mark by which tools know a folder of things that can be made again: <https://bford.info/cachedir/>.
pub const CACHE_MARK: &str = "CACHEDIR.TAG";

pub struct Scratch {
    // First, so that it is closed before the folder is deleted.
    _lock: Lock,
    folder: TempDir,
}

impl Scratch {
    pub fn new(cache: &Path) -> Result<Self> {
        fs::create_dir_all(cache)?;
        // Held until the new folder has its own lock, since it would look abandoned before then.
        let turn = File::options().create(true).append(true).read(true).open(cache.join("clearing.lock"))?;
        turn.lock()?;
        // The cache may lie inside the working tree.
        fs::write(cache.join(CACHE_MARK), "Signature: 8a477f597d28d172789f06886806bc55\n")?;
        files::replace_with(&cache.join(".gitignore"), "*\n")?;
        for entry in fs::read_dir(cache)?.flatten() {
            let is_scratch = entry.file_name().to_string_lossy().starts_with(PREFIX);
            if is_scratch && files::lock(&entry.path().join(OWNER)).is_ok() {
                // What is left, if its build is still dying, goes the next time.
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(cache)?;
        Ok(Self { _lock: files::lock(&folder.path().join(OWNER))?, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}
