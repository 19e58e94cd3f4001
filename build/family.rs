//! Turns the variant files into Rust: their knobs, and a `variant!` call for each.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::knobs::EvaluatorKind;
use crate::knobs::file::{self, KnownVariant, KnownVariants, VariantFile};
use crate::networks::Networks;

const FOLDER: &str = "variants";
/// The identifier of the variant that the `custom` feature builds.
const CUSTOM: &str = "chosen";

pub struct Sources {
    pub knobs: String,
    pub configs: String,
}

struct Folder(Vec<PathBuf>);

impl KnownVariants for Folder {
    fn names(&self) -> Vec<String> {
        self.0.iter().map(|path| file::name_of(path)).collect()
    }

    fn take(&self, name: &str) -> Option<KnownVariant> {
        self.0.iter().find(|path| file::name_of(path) == name).cloned().map(KnownVariant::File)
    }
}

struct Member {
    identifier: String,
    file: VariantFile,
    /// The evaluator's type.
    evaluator: String,
}

pub fn sources() -> Result<Sources, String> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let folder = list_folder()?;
    let mut networks = Networks::new(setting("EVALFILE"))?;
    let mut members: Vec<Member> = Vec::new();
    for path in &folder.0 {
        let file = file::read(path, &folder)?;
        let identifier = identifier(path, &file.name)?;
        let is_namesake = |other: &&Member| other.identifier.replace('_', "") == identifier.replace('_', "");
        if let Some(other) = members.iter().find(is_namesake) {
            return Err(format!(
                "{}:1: the name differs from {:?} only in case or punctuation; rename one",
                path.display(),
                other.file.name
            ));
        }
        members.push(Member::new(identifier, file, &mut networks)?);
    }
    let custom = Member::new(CUSTOM.into(), custom_variant(&folder)?, &mut networks)?;

    let mut sources = Sources { knobs: String::new(), configs: networks.source() };
    for member in members.iter().chain([&custom]) {
        let equal = members.iter().find(|other| other.searches_as(member)).unwrap_or(member);
        sources.knobs += &format!("pub const {}_KNOBS: Knobs = {:?};\n", member.constant(), member.file.knobs);
        sources.configs += &member.config(equal);
    }
    let named: String =
        members.iter().map(|member| format!("({:?}, &{}_KNOBS),", member.file.name, member.constant())).collect();
    sources.knobs += &format!("pub const KNOBS_BY_NAME: &[(&str, &Knobs)] = &[{named}];\n");
    let constants: Vec<String> = members.iter().map(Member::constant).collect();
    sources.configs += &format!("const ALL: &[Variant] = &[{}];\n", constants.join(", "));
    Ok(sources)
}

impl Member {
    fn new(identifier: String, file: VariantFile, networks: &mut Networks) -> Result<Self, String> {
        for source in &file.sources {
            println!("cargo::rerun-if-changed={}", source.display());
        }
        for dropped in &file.dropped {
            println!("cargo::warning={dropped}");
        }
        let evaluator = match file.knobs.evaluation.evaluator {
            EvaluatorKind::Tapered => "Tapered".into(),
            EvaluatorKind::Handcrafted => "Handcrafted".into(),
            EvaluatorKind::Network => networks.embed(file.network.as_deref())?,
            EvaluatorKind::Own => unreachable!("no file can name it"),
        };
        Ok(Self { identifier, file, evaluator })
    }

    fn constant(&self) -> String {
        self.identifier.to_uppercase()
    }

    fn searches_as(&self, other: &Self) -> bool {
        self.file.knobs == other.file.knobs && self.evaluator == other.evaluator
    }

    fn config(&self, equal: &Self) -> String {
        let Self { identifier, evaluator, file } = self;
        let VariantFile { name, description, parent, .. } = file;
        let quiescence = &file.knobs.quiescence;
        format!(
            "variant!({identifier} searches as {}, extends {parent:?}, {{
    const NAME: &'static str = {name:?};
    const DESCRIPTION: &'static str = {description:?};
    const CHECK_PLIES: u8 = {};
    const DELTA_MARGIN: Option<i32> = {:?};
    const SEE: See = {:?};
    const DEPTH_LIMIT: Option<u8> = {:?};
    type Evaluator = {evaluator};
}});\n",
            equal.identifier,
            quiescence.check_plies,
            quiescence.delta_pruning.then_some(quiescence.delta_margin),
            quiescence.see,
            quiescence.depth_limit,
        )
    }
}

fn list_folder() -> Result<Folder, String> {
    let listing = fs::read_dir(FOLDER).map_err(|error| format!("{FOLDER}: {error}"))?;
    let mut paths: Vec<PathBuf> = listing.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")));
    // Editors and macOS leave hidden companions beside files.
    paths.retain(|path| !file::name_of(path).starts_with('.'));
    paths.sort_by_key(|path| (file::name_of(path) != "default", file::name_of(path)));
    Ok(Folder(paths))
}

/// What the `custom` feature builds: the variant or file that the environment names, or else `default`.
fn custom_variant(folder: &Folder) -> Result<VariantFile, String> {
    let wanted = setting("STANDPAT_VARIANT").unwrap_or("default".into());
    match folder.take(&wanted) {
        Some(KnownVariant::File(path)) => file::read(&path, folder),
        _ if Path::new(&wanted).is_file() => file::read(Path::new(&wanted), folder),
        _ => Err(format!("{wanted:?} is neither a file nor a variant; the variants are {}", folder.names().join(", "))),
    }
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
