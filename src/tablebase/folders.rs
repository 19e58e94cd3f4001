//! Looking over the folders first, since the prober would map a cut file and read past its end.

use std::path::PathBuf;
use std::{env, fs};

use super::MOST_PIECES;

/// Every whole table is 16 bytes longer than a multiple of 64.
const LENGTH_RULE: (u64, u64) = (64, 16);
const FEWEST_PIECES: usize = 3;

pub struct Survey {
    pub folders: Vec<PathBuf>,
    pub most_pieces: usize,
    pub message: String,
}

/// `paths` is a list of folders, written as the system writes its search path.
pub fn survey(paths: &str) -> Result<Survey, String> {
    let (mut folders, mut faults, mut tables, mut limit) = (Vec::new(), Vec::new(), Vec::new(), MOST_PIECES);
    for folder in env::split_paths(paths).filter(|folder| !folder.as_os_str().is_empty()) {
        let listing = fs::read_dir(&folder).inspect_err(|error| faults.push(format!("{}: {error}", folder.display())));
        let Ok(listing) = listing else { continue };
        for path in listing.flatten().map(|entry| entry.path()) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let Some((material, kind @ ("rtbw" | "rtbz"))) = name.split_once('.') else { continue };
            let Some(pieces) = count_pieces(material) else { continue };
            if !fs::metadata(&path).is_ok_and(|file| file.is_file() && file.len() % LENGTH_RULE.0 == LENGTH_RULE.1) {
                faults.push(format!("{name} is cut short, so no table of {pieces} or more pieces is used"));
                limit = limit.min(pieces - 1);
            } else if kind == "rtbw" {
                tables.push(pieces);
            }
        }
        folders.push(folder);
    }
    tables.retain(|&pieces| pieces <= limit);
    let faults: String = faults.iter().map(|fault| format!("; {fault}")).collect();
    let most_pieces = *tables.iter().max().ok_or(format!("no usable Syzygy table (.rtbw) was found{faults}"))?;
    let message = format!("found {} Syzygy tables, of up to {most_pieces} pieces{faults}", tables.len());
    Ok(Survey { folders, most_pieces, message })
}

/// Of a name such as `KRvKP`.
fn count_pieces(material: &str) -> Option<usize> {
    let (white, black) = material.split_once('v')?;
    let is_army = |army: &str| army.starts_with('K') && army.chars().all(|letter| "KQRBNP".contains(letter));
    Some(white.len() + black.len()).filter(|&pieces| pieces >= FEWEST_PIECES && is_army(white) && is_army(black))
}
