//! Looking over the folders before the prober does, for the tables that are there and whole.

use std::cmp::Ordering;
use std::env;
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use super::{MOST_PIECES, length};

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
            if let Some(fault) = fault(&path, material, kind == "rtbz") {
                faults.push(format!("{name} {fault}, so no table of {pieces} or more pieces is used"));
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

fn fault(path: &Path, material: &str, is_dtz: bool) -> Option<String> {
    let check = || -> io::Result<()> {
        // Opening a pipe would wait forever.
        let metadata = Some(fs::metadata(path)?).filter(|metadata| metadata.is_file()).ok_or(ErrorKind::InvalidData)?;
        match metadata.len().cmp(&length::promised(BufReader::new(File::open(path)?), material, is_dtz)?) {
            Ordering::Less => Err(ErrorKind::UnexpectedEof.into()),
            Ordering::Equal => Ok(()),
            Ordering::Greater => Err(ErrorKind::InvalidData.into()),
        }
    };
    check().err().map(|error| match error.kind() {
        ErrorKind::UnexpectedEof => "is cut short".into(),
        ErrorKind::InvalidData => "is not a Syzygy table".into(),
        _ => format!("cannot be read ({error})"),
    })
}

/// Of a name such as `KRvKP`.
fn count_pieces(material: &str) -> Option<usize> {
    let (white, black) = material.split_once('v')?;
    let is_army = |army: &str| army.starts_with('K') && army.chars().all(|letter| "KQRBNP".contains(letter));
    Some(white.len() + black.len())
        .filter(|pieces| (FEWEST_PIECES..=MOST_PIECES).contains(pieces) && is_army(white) && is_army(black))
}
