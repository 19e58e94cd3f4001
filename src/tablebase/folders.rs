//! Finding the tables in a list of folders, and leaving out the damaged ones.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::checksum;
use super::material::Material;
use super::table::{Kind, Table};

/// Checksums are verified for the smallest files, up to this many bytes in all: a full set would take hours.
const VERIFIED_BYTES: u64 = 2 * checksum::LONGEST_FILE as u64;

#[derive(Default)]
pub struct Found {
    pub tables: HashMap<(Material, Kind), Table>,
    pub faults: Vec<String>,
}

struct TableFile {
    path: PathBuf,
    material: Material,
    kind: Kind,
    bytes: u64,
}

pub fn open_tables(paths: &OsStr) -> Found {
    let mut found = Found::default();
    let mut files = Vec::new();
    for folder in env::split_paths(paths).filter(|folder| !folder.as_os_str().is_empty()) {
        match fs::read_dir(&folder) {
            Ok(listing) => files.extend(listing.flatten().filter_map(|entry| TableFile::named(entry.path()))),
            Err(error) => found.faults.push(format!("{}: {error}", folder.display())),
        }
    }
    files.sort_by_key(|file| file.bytes);

    let mut bytes_so_far = 0;
    for file in files {
        // A sound copy in one folder makes up for a damaged one in another.
        let Entry::Vacant(entry) = found.tables.entry((file.material.canonical(), file.kind)) else { continue };
        bytes_so_far += file.bytes;
        match file.open(bytes_so_far <= VERIFIED_BYTES && file.bytes <= checksum::LONGEST_FILE as u64) {
            Ok(table) => _ = entry.insert(table),
            Err(error) => found.faults.push(fault(&file.path, &error)),
        }
    }
    found
}

impl TableFile {
    /// `None` unless the name is a table's, such as `KRvKP.rtbw`.
    fn named(path: PathBuf) -> Option<Self> {
        let material = Material::parse(path.file_stem()?.to_str()?)?;
        let kind = match path.extension()?.to_str()? {
            "rtbw" => Kind::Wdl,
            "rtbz" => Kind::Dtz,
            _ => return None,
        };
        let bytes = fs::metadata(&path).map_or(0, |metadata| metadata.len());
        Some(Self { path, material, kind, bytes })
    }

    fn open(&self, verifies_checksum: bool) -> io::Result<Table> {
        // Opening a pipe would wait forever.
        if !fs::metadata(&self.path)?.is_file() {
            return Err(io::Error::new(ErrorKind::InvalidData, "is not a file"));
        }
        Table::open(&self.path, self.material, self.kind, verifies_checksum)
    }
}

fn fault(path: &Path, error: &io::Error) -> String {
    let name = path.file_name().unwrap_or_default().display();
    match error.kind() {
        ErrorKind::InvalidData => format!("{name} {error}, and is left out"),
        _ => format!("{name} cannot be read ({error}), and is left out"),
    }
}
