//! Telling whether two builds are the same program.

use std::fs;
use std::path::Path;

use anyhow::Result;
use object::{Object, ObjectSection, SectionKind};

use crate::lab::system::files;

/// Symbols, debug information and a build's ID are left out.
const LOADED: [SectionKind; 8] = [
    SectionKind::Text,
    SectionKind::Data,
    SectionKind::ReadOnlyData,
    SectionKind::ReadOnlyDataWithRel,
    SectionKind::ReadOnlyString,
    SectionKind::UninitializedData,
    SectionKind::Tls,
    SectionKind::UninitializedTls,
];

/// `scratch` is the folder that it was built in. Its name may be in the binary, and is as long for every build.
pub fn hash(binary: &Path, scratch: &Path) -> Result<String> {
    let bytes = fs::read(binary)?;
    // An engine may also be a script.
    let mut code = loaded_sections(&bytes).unwrap_or(bytes);
    let folder = scratch.file_name().unwrap_or_default().as_encoded_bytes();
    for start in 0..code.len() {
        if code[start] == folder[0] && code[start..].starts_with(folder) {
            code[start..start + folder.len()].fill(0);
        }
    }
    Ok(files::sha256(&code[..])?)
}

fn loaded_sections(binary: &[u8]) -> Option<Vec<u8>> {
    let program = object::File::parse(binary).ok()?;
    // Pointers in a program's data are kept as relocations.
    let pointers = program.dynamic_relocations().into_iter().flatten();
    let mut code = Vec::new();
    for section in program.sections().filter(|section| LOADED.contains(&section.kind())) {
        code.extend(section.size().to_le_bytes());
        code.extend(section.data().ok()?);
    }
    let has_sections = !code.is_empty();
    code.extend(pointers.flat_map(|(_, pointer)| pointer.addend().to_le_bytes()));
    has_sections.then_some(code)
}
