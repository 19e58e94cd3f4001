//! Reading variant files. Every error is one line: file, line, cause and valid choices.

use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Domain, KNOBS, Knob, Knobs, nearest, retired};
use crate::text;

const MAX_ANCESTORS: usize = 64;

/// A variant, with its `extends` resolved.
#[derive(Clone, Debug)]
pub struct VariantFile {
    pub name: String,
    pub description: String,
    #[allow(dead_code, reason = "the build script reads it")]
    pub parent: Option<String>,
    pub knobs: Knobs,
    /// The network file, if the variant or an ancestor names one.
    pub network: Option<PathBuf>,
    /// The nearest ancestor that came from the build, already resolved, which holds its own network.
    pub built_ancestor: Option<String>,
    /// Every file that was read for it.
    pub sources: Vec<PathBuf>,
    /// For the user: a line for each setting of a retired knob in those files.
    pub dropped: Vec<String>,
}

/// Where `extends` looks for a name that is not a file beside the one being read.
pub trait KnownVariants {
    fn names(&self) -> Vec<String>;
    fn take(&self, name: &str) -> Option<KnownVariant>;
}

pub enum KnownVariant {
    File(PathBuf),
    Resolved(Box<VariantFile>),
}

pub fn read(path: &Path, known: &dyn KnownVariants) -> Result<VariantFile, String> {
    read_descending(path, known, &[])
}

/// As `read`, given the file's bytes.
pub fn parse(path: &Path, bytes: Vec<u8>, known: &dyn KnownVariants) -> Result<VariantFile, String> {
    Source { path, text: &text::decode(bytes), known, descendants: &[] }.variant_file()
}

fn read_descending(path: &Path, known: &dyn KnownVariants, descendants: &[PathBuf]) -> Result<VariantFile, String> {
    let text = text::read_settings(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Source { path, text: &text, known, descendants }.variant_file()
}

struct Source<'a> {
    path: &'a Path,
    text: &'a str,
    known: &'a dyn KnownVariants,
    /// The files that extend this one, outermost first.
    descendants: &'a [PathBuf],
}

type Item<'a> = Spanned<DeValue<'a>>;

impl Source<'_> {
    fn variant_file(&self) -> Result<VariantFile, String> {
        let document = DeTable::parse(self.text)
            .map_err(|error| self.located(error.span().map_or(0, |span| span.start), error.message()))?
            .into_inner();
        let parent = document.get("extends").map(|item| self.parent(item)).transpose()?;
        let mut variant_file = VariantFile {
            name: name_of(self.path),
            description: String::new(),
            parent: parent.as_ref().map(|parent| parent.name.clone()),
            knobs: parent.as_ref().map_or(Knobs::BASE, |parent| parent.knobs),
            network: parent.as_ref().and_then(|parent| parent.network.clone()),
            built_ancestor: parent.as_ref().and_then(|parent| parent.built_ancestor.clone()),
            dropped: parent.as_ref().map_or(Vec::new(), |parent| parent.dropped.clone()),
            sources: parent.map_or(Vec::new(), |parent| parent.sources),
        };
        variant_file.sources.push(self.path.into());

        let mut settings = Vec::new();
        for (key, item) in &document {
            match (key.get_ref().as_ref(), item.get_ref()) {
                ("extends", _) => {}
                ("description", _) => variant_file.description = self.string("description", item)?.into(),
                (section, DeValue::Table(table)) if sections().contains(&section) => {
                    for (key, item) in table {
                        settings.extend(self.apply(&mut variant_file, section, key.get_ref(), item)?);
                    }
                }
                (other, _) => return Err(self.located(key.span().start, &unknown_at_top(other))),
            }
        }
        if !document.contains_key("description") {
            return Err(self.located(0, "the description is missing; add description = \"what this variant is\""));
        }
        for (knob, at) in settings {
            if let Some(cause) = contradiction(knob, &variant_file.knobs) {
                return Err(self.located(at, &format!("contradictory knobs: {cause}")));
            }
        }
        Ok(variant_file)
    }

    /// Sets one key, and returns its knob with its place in the text.
    fn apply(
        &self,
        variant_file: &mut VariantFile,
        section: &str,
        key: &str,
        item: &Item,
    ) -> Result<Option<(&'static Knob, usize)>, String> {
        let name = format!("{section}.{key}");
        let at = item.span().start;
        if name == "evaluation.network" {
            let path = self.path.with_file_name(self.string(&name, item)?);
            if !path.is_file() {
                return Err(self.located(at, &format!("there is no network file {}", path.display())));
            }
            variant_file.network = Some(path);
            return Ok(None);
        }
        if let Some(retired) = retired(&name) {
            variant_file.dropped.push(self.located(at, &retired.to_string()));
            return Ok(None);
        }
        let knob = Knob::named(&name).map_err(|cause| {
            let keys: Vec<_> = KNOBS.iter().filter(|knob| knob.section() == section).map(Knob::key).collect();
            self.located(at, &format!("{cause}; [{section}] has {}", keys.join(", ")))
        })?;
        let text = match (item.get_ref(), knob.domain) {
            (DeValue::Boolean(value), Domain::Switch) => value.to_string(),
            (DeValue::Integer(value), Domain::Number | Domain::Limit) => {
                i64::from_str_radix(value.as_str(), value.radix())
                    .map_or(value.to_string(), |number| number.to_string())
            }
            (DeValue::String(value), Domain::Choice(_)) => value.to_string(),
            (DeValue::String(value), Domain::Limit) if value == "none" => value.to_string(),
            (value, _) => {
                let cause = format!("{name} has the wrong type ({}); it takes {}", value.type_str(), knob.choices());
                return Err(self.located(at, &cause));
            }
        };
        let raw = knob.parse(&text).map_err(|cause| self.located(at, &cause))?;
        (knob.set)(&mut variant_file.knobs, raw);
        Ok(Some((knob, at)))
    }

    fn parent(&self, item: &Item) -> Result<VariantFile, String> {
        let name = self.string("extends", item)?;
        let at = item.span().start;
        let sibling =
            self.path.with_file_name(if name.ends_with(".toml") { name.into() } else { format!("{name}.toml") });
        // A file elsewhere may share its name with the shipped variant that it extends.
        let found = match sibling.is_file() && !same_file(&sibling, self.path) {
            true => Some(KnownVariant::File(sibling)),
            false => self.known.take(name).or_else(|| sibling.is_file().then_some(KnownVariant::File(sibling))),
        };
        let lineage = [self.descendants, &[self.path.into()]].concat();
        match found {
            Some(KnownVariant::Resolved(variant_file)) => Ok(*variant_file),
            Some(KnownVariant::File(path)) if lineage.iter().any(|seen| same_file(seen, &path)) => {
                let circle: Vec<_> = lineage.iter().chain([&path]).map(|path| name_of(path)).collect();
                Err(self.located(
                    at,
                    &format!("extends is circular ({}); extend a variant outside the circle", circle.join(" -> ")),
                ))
            }
            Some(KnownVariant::File(_)) if lineage.len() > MAX_ANCESTORS => {
                Err(self.located(at, &format!("extends may go at most {MAX_ANCESTORS} files deep")))
            }
            Some(KnownVariant::File(path)) => read_descending(&path, self.known, &lineage),
            None => Err(self.located(
                at,
                &format!("extends {name:?}, which does not exist; the variants are {}", self.known.names().join(", ")),
            )),
        }
    }

    fn string<'i>(&self, key: &str, item: &'i Item) -> Result<&'i str, String> {
        let cause = || format!("{key} has the wrong type ({}); it takes text in quotes", item.get_ref().type_str());
        item.get_ref().as_str().ok_or_else(|| self.located(item.span().start, &cause()))
    }

    fn located(&self, offset: usize, cause: &str) -> String {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        format!("{}:{line}: {cause}", self.path.display()).replace(['\n', '\r'], " ")
    }
}

/// Why a knob that a file itself sets asks for what cannot happen. An inherited knob is merely idle.
fn contradiction(knob: &Knob, knobs: &Knobs) -> Option<String> {
    let checks = knobs.quiescence.check_plies;
    match knobs.quiescence.depth_limit {
        Some(limit) if knob.name == "quiescence.check_plies" && checks > limit => Some(format!(
            "{} is {checks}, past quiescence.depth_limit; use 0 to {limit}, or raise the limit",
            knob.name
        )),
        _ if knob.is_on(knobs) => {
            knob.idle_reason(knobs).map(|reason| format!("{reason}; set that too, or drop this line"))
        }
        _ => None,
    }
}

pub fn sections() -> Vec<&'static str> {
    let mut sections: Vec<_> = KNOBS.iter().map(Knob::section).collect();
    sections.dedup();
    sections
}

fn unknown_at_top(key: &str) -> String {
    let valid = [&["description", "extends"][..], &sections()].concat();
    let hint = match KNOBS.iter().find(|knob| knob.key() == key) {
        Some(knob) => format!(" (it belongs under [{}])", knob.section()),
        None => nearest(key, valid).map_or(String::new(), |meant| format!(" (the nearest is {meant})")),
    };
    format!("unknown key {key:?}{hint}; a file has description, extends and the sections {}", sections().join(", "))
}

pub fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

fn same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
