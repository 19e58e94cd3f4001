//! Where a page's plots are saved: in a folder of its own, and never over a file that was not drawn for it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::lab::output::svg::Canvas;
use crate::lab::system::files;
use crate::lab::system::products::PLOT_MARK_START;
use crate::text;

pub struct PlotFiles {
    page_folder: PathBuf,
    /// From the page, in characters that a link takes as they are.
    folder: String,
    /// The last line of each plot, which tells whose it is.
    mark: String,
}

impl PlotFiles {
    pub fn of(page: &Path) -> Result<Self> {
        let stem = page.file_stem().unwrap_or_default().to_string_lossy();
        let folder = format!("plots/{}", stem.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-"));
        let page_folder = page.with_file_name("");
        let path = page_folder.join(&folder);
        fs::create_dir_all(&path).with_context(|| format!("making {}", path.display()))?;
        let owner = files::sha256(page.file_name().unwrap_or_default().as_encoded_bytes())?;
        Ok(Self { page_folder, folder, mark: format!("{PLOT_MARK_START} {owner:.12} -->") })
    }

    /// Returns the link to it.
    pub fn save(&self, name: &str, plot: Canvas) -> Result<String> {
        let mut link = format!("{}/{name}.svg", self.folder);
        let mut number = 1;
        while !self.is_free(&self.page_folder.join(&link)) {
            number += 1;
            link = format!("{}/{name}.{number}.svg", self.folder);
        }
        files::replace_with(&self.page_folder.join(&link), format!("{}{}\n", plot.into_file(), self.mark))?;
        Ok(link)
    }

    fn is_free(&self, path: &Path) -> bool {
        !path.exists() || text::read_settings(path).is_ok_and(|plot| plot.contains(&self.mark))
    }
}
