//! The file of tuned values. It is kept up to date until its user edits it, and is theirs from then on.

use std::fs::File;
use std::path::Path;

use anyhow::Result;

use crate::lab::system::console::warn;
use crate::lab::system::files;

/// In the run's folder: the hash of what was last written.
const RECEIPT: &str = "tuned.sha256";

pub struct OutputFile<'a> {
    pub path: &'a Path,
    pub run_folder: &'a Path,
}

impl OutputFile<'_> {
    /// Whether it holds something that the run did not write. Without a receipt, it may have written any of `earlier`.
    pub fn is_edited(&self, latest: &str, mut earlier: impl Iterator<Item = String>) -> bool {
        let Ok(found) = File::open(self.path).and_then(files::sha256) else { return self.path.exists() };
        let is_found = |text: &str| files::sha256(text.as_bytes()).is_ok_and(|hash| hash == found);
        match files::read_if_present(&self.run_folder.join(RECEIPT)) {
            Ok(Some(receipt)) => receipt.lines().all(|hash| hash != found),
            _ => !is_found(latest) && !earlier.any(|text| is_found(&text)),
        }
    }

    pub fn write(&self, text: &str) -> Result<()> {
        let receipt = self.run_folder.join(RECEIPT);
        let new = files::sha256(text.as_bytes())?;
        // A kill may leave either text in the file, so for that moment the receipt owns both.
        let old = File::open(self.path).and_then(files::sha256).unwrap_or_default();
        files::replace_with(&receipt, format!("{old}\n{new}"))?;
        files::replace_with(self.path, text)?;
        files::replace_with(&receipt, new)
    }

    pub fn write_beside(&self, spare: &Path, text: &str) -> Result<()> {
        static WARNED: std::sync::Once = std::sync::Once::new();
        WARNED.call_once(|| {
            let (edited, spare) = (self.path.display(), spare.display());
            warn(&format!("{edited} has been edited, and stays as it is; the run's own values are in {spare}"));
        });
        files::replace_with(spare, text)
    }
}
