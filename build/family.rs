//! Turns the variant files into one `family!` call.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::knobs::EvaluatorKind;
use crate::knobs::file::{self, KnownVariant, KnownVariants, VariantFile};
use crate::networks::Networks;

const FOLDER: &str = "variants";

struct Folder(Vec<PathBuf>);

impl KnownVariants for Folder {
    fn names(&self) -> Vec<String> {
        self.0.iter().map(|path| file::name_of(path)).collect()
    }

    fn take(&self, name: &str) -> Option<KnownVariant> {
        self.0.iter().find(|path| file::name_of(path) == name).cloned().map(KnownVariant::File)
    }
}

pub fn source() -> Result<String, String> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let folder = list_folder()?;
    let mut entries: Vec<(String, VariantFile)> = Vec::new();
    for path in &folder.0 {
        let variant_file = file::read(path, &folder)?;
        let identifier = identifier(path, &variant_file.name)?;
        if let Some((_, other)) =
            entries.iter().find(|(taken, _)| taken.replace('_', "") == identifier.replace('_', ""))
        {
            return Err(format!(
                "{}:1: the name differs from {:?} only in case or punctuation; rename one",
                path.display(),
                other.name
            ));
        }
        entries.push((identifier, variant_file));
    }
    let custom = custom_variant(&folder)?;
    let mut networks = Networks::new(setting("EVALFILE"))?;
    let members: String = entries
        .iter()
        .map(|(identifier, variant_file)| entry(identifier, variant_file, &mut networks))
        .collect::<Result<_, _>>()?;
    let chosen = entry("chosen", &custom, &mut networks)?;
    Ok(format!("{}family! {{\nmembers {{\n{members}}}\n{chosen}}}\n", networks.source()))
}

fn list_folder() -> Result<Folder, String> {
    let listing = fs::read_dir(FOLDER).map_err(|error| format!("{FOLDER}: {error}"))?;
    let mut paths: Vec<PathBuf> = listing.flatten().map(|entry| entry.path()).collect();
    // Editors and macOS leave hidden companions beside files.
    paths.retain(|path| {
        path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")) && !file::name_of(path).starts_with('.')
    });
    paths.sort_by_key(|path| (file::name_of(path) != "default", file::name_of(path)));
    Ok(Folder(paths))
}

/// What the `custom` feature builds: the variant or file that the environment names, or else `default`.
fn custom_variant(folder: &Folder) -> Result<VariantFile, String> {
    let wanted = setting("STANDPAT_VARIANT").unwrap_or("default".into());
    let variant_file = match folder.take(&wanted) {
        Some(KnownVariant::File(path)) => file::read(&path, folder)?,
        _ if Path::new(&wanted).is_file() => file::read(Path::new(&wanted), folder)?,
        _ => {
            return Err(format!(
                "{wanted:?} is neither a file nor a variant; the variants are {}",
                folder.names().join(", ")
            ));
        }
    };
    Ok(variant_file)
}

fn setting(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// The prefix keeps names such as `default` and `960` clear of Rust's own.
fn identifier(path: &Path, name: &str) -> Result<String, String> {
    match name.chars().find(|&c| !c.is_ascii_alphanumeric() && !"-_.".contains(c)) {
        Some(c) => {
            Err(format!("{}:1: the name has {c:?}; use letters, digits, \"-\", \"_\" and \".\"", path.display()))
        }
        None => Ok(format!("variant_{}", name.to_ascii_lowercase().replace(['-', '.'], "_"))),
    }
}

fn entry(identifier: &str, variant_file: &VariantFile, networks: &mut Networks) -> Result<String, String> {
    let VariantFile { name, description, parent, knobs, network, sources, .. } = variant_file;
    for source in sources {
        println!("cargo::rerun-if-changed={}", source.display());
    }
    let evaluator = match knobs.evaluation.evaluator {
        EvaluatorKind::Tapered => "Tapered, Tapered::default(), None".into(),
        EvaluatorKind::Handcrafted => "Handcrafted, Handcrafted::default(), None".into(),
        EvaluatorKind::Network => {
            let (bytes, width) = networks.embed(network.as_deref())?;
            format!("Network<{width}>, Network::embedded({bytes}), Some({bytes})")
        }
    };
    Ok(format!("{identifier} {{ {name:?}, {description:?}, {parent:?}, {evaluator}, {knobs:?} }}\n"))
}
