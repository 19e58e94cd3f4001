//! Giving a macro to the compiler of C or C++.
//!
//! No flag reaches it through every makefile: `make CFLAGS=-DNAME` would replace the makefile's own flags. So the macro
//! is written at the top of each file, in the build's copy of the sources.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::Outlook;
use super::switch::{files_where, rewrite, words};
use crate::knobs::suggestion;
use crate::text;

const ENDINGS: [&str; 12] = ["c", "cc", "cpp", "cxx", "c++", "h", "hh", "hpp", "hxx", "inc", "inl", "ipp"];
/// It keeps the macros from being set again by each header.
const GUARD: &str = "STANDPAT_SWITCHES";
/// Added to the name in the sources' own `#define` of a macro, which would take the switch's place.
const SET_ASIDE: &str = "_WITHOUT_THE_SWITCH";
/// The value that takes a macro away.
pub const UNDEFINED: &str = "undefined";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// `macros` are names and values.
pub fn set(copy: &Path, macros: &[(&str, &str)]) -> Result<()> {
    if macros.is_empty() {
        return Ok(());
    }
    let directives = |&(name, value): &(&str, &str)| match value {
        UNDEFINED => format!("#undef {name}\n"),
        _ => format!("#undef {name}\n#define {name} {value}\n"),
    };
    let lines: String = macros.iter().map(directives).collect();
    let opening = format!("#ifndef {GUARD}\n#define {GUARD}\n{lines}#endif\n#line 1\n");
    // All are read first, since one may be a link to another.
    let originals: Vec<_> = sources(copy)?.into_iter().map(|file| (fs::read(&file), file)).collect();
    for (original, file) in originals {
        let original = original?;
        let body = original.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&original);
        let mut changed = opening.clone().into_bytes();
        for line in body.split_inclusive(|&byte| byte == b'\n') {
            let text = String::from_utf8_lossy(line);
            match definition(&text).filter(|found| macros.iter().any(|(name, _)| *name == found.name)) {
                Some(Definition { name, rest }) => changed.extend(format!("#define {name}{SET_ASIDE}{rest}").bytes()),
                None => changed.extend(line),
            }
        }
        rewrite(&file, &changed)?;
    }
    Ok(())
}

pub fn outlook(top: &Path, name: &str, value: &str) -> Result<Outlook> {
    let texts: Vec<String> =
        sources(top)?.iter().map(|file| Ok(without_comments(&text::decode(fs::read(file)?)))).collect::<Result<_>>()?;
    let lines = texts.iter().flat_map(|text| text.lines());
    let mentions: Vec<&str> = lines.filter(|line| words(line).any(|word| word == name)).collect();
    // The system's headers read these.
    let is_reserved = name.starts_with('_') || name == "NDEBUG";
    ensure!(is_reserved || !mentions.is_empty(), "no C or C++ source has {name}{}", hint(name, &texts));

    let defaults = mentions.iter().filter_map(|line| definition(line)).filter(|found| found.name == name);
    let defaults: Vec<&str> = defaults.map(|found| found.rest.trim()).collect();
    let is_guard = |line: &str| !defaults.is_empty() && words(line).any(|word| word == "ifndef" || word == "defined");
    let uses = mentions.iter().filter(|line| !is_guard(line)).count().saturating_sub(defaults.len());
    let reads_value = mentions.iter().any(|line| reads_value_of(name, line));
    if matches!(value.trim(), "0" | "false") && !reads_value && !is_reserved {
        return Ok(Outlook::Misleading);
    }
    let is_new = if value == UNDEFINED { !defaults.is_empty() } else { !defaults.contains(&value.trim()) };
    Ok(Outlook::likely_if(uses > 0 && is_new))
}

/// Whether the line does more than set the macro, or ask if it is set.
fn reads_value_of(name: &str, line: &str) -> bool {
    const BLIND: [&str; 7] = ["define", "undef", "ifdef", "ifndef", "elifdef", "elifndef", "defined"];
    let words: Vec<&str> = words(line).collect();
    (0..words.len()).any(|at| words[at] == name && (at == 0 || !BLIND.contains(&words[at - 1])))
}

fn hint(name: &str, texts: &[String]) -> String {
    let directives = texts.iter().flat_map(|text| text.lines()).filter(|line| line.trim_start().starts_with('#'));
    suggestion(name, directives.flat_map(words).collect::<BTreeSet<_>>())
}

fn sources(top: &Path) -> Result<Vec<PathBuf>> {
    files_where(top, |path| {
        ENDINGS.iter().any(|ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)))
    })
}

struct Definition<'a> {
    name: &'a str,
    /// All that follows the name.
    rest: &'a str,
}

fn definition(line: &str) -> Option<Definition<'_>> {
    let after = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("define")?;
    let after = after.strip_prefix([' ', '\t'])?.trim_start();
    let (name, rest) = after.split_at(after.find([' ', '\t', '\r', '\n', '/', '\\']).unwrap_or(after.len()));
    Some(Definition { name, rest })
}

fn without_comments(mut source: &str) -> String {
    let mut code = String::new();
    while let Some(start) = source.find(['/', '"', '\'']) {
        code += &source[..start];
        let rest = &source[start..];
        let end_of_line = rest.find('\n').unwrap_or(rest.len());
        let length = if rest.starts_with("//") {
            end_of_line
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.find("*/").map_or(rest.len(), |end| end + 4)
        } else {
            // What looks like a comment in quotes is none.
            let closing = rest[1..end_of_line].find(&rest[..1]).filter(|_| !rest.starts_with('/'));
            let length = closing.map_or(1, |end| end + 2);
            code += &rest[..length];
            length
        };
        source = &rest[length..];
    }
    code + source
}
