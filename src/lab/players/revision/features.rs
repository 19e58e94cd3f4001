//! Switching a cargo feature on or off.
//!
//! A makefile's call of cargo takes no further flag. So the feature joins or leaves the list `default`, in the build's
//! copy of each manifest that declares it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Deserialize;
use toml::Spanned;

use super::Outlook;
use super::switch::{files_where, rewrite};
use crate::knobs::suggestion;
use crate::text;

const DEFAULT: &str = "default";

/// What each feature switches on, with the places of both in the manifest.
type Features = BTreeMap<Spanned<String>, Spanned<Vec<String>>>;

struct Manifest {
    path: PathBuf,
    text: String,
    features: Features,
}

pub fn set(copy: &Path, name: &str, is_on: bool) -> Result<()> {
    for manifest in manifests(copy)? {
        if let Some(text) = manifest.switched(name, is_on) {
            rewrite(&manifest.path, text.as_bytes())?;
        }
    }
    Ok(())
}

/// Cargo lays a binary out by its set of features, so a build would not show that nothing reads one.
pub fn outlook(top: &Path, name: &str, is_on: bool) -> Result<Outlook> {
    let manifests = manifests(top)?;
    let declared: Vec<_> = manifests.iter().filter_map(|manifest| manifest.features.get(name)).collect();
    let known = manifests.iter().flat_map(|manifest| manifest.features.keys()).map(|key| key.get_ref().as_str());
    ensure!(!declared.is_empty(), "no Cargo.toml has {name} under [features]{}", suggestion(name, known));
    let switches_others = declared.iter().any(|others| !others.get_ref().is_empty());
    ensure!(switches_others || is_read(top, name)?, "no Rust source has feature = {name:?}");
    Ok(Outlook::likely_if(manifests.iter().any(|manifest| manifest.switched(name, is_on).is_some())))
}

fn is_read(top: &Path, name: &str) -> Result<bool> {
    let in_cfg = format!("feature={name:?}");
    let in_build_script = format!("CARGO_FEATURE_{}", name.to_uppercase().replace('-', "_"));
    for file in files_where(top, |path| path.extension().is_some_and(|ending| ending == "rs"))? {
        let source = text::decode(fs::read(file)?);
        let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
        let code: String = code.flat_map(str::split_whitespace).collect();
        if code.contains(&in_cfg) || code.contains(&in_build_script) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// One that cannot be read is left for cargo to complain of, if it is part of the build.
fn manifests(top: &Path) -> Result<Vec<Manifest>> {
    #[derive(Deserialize)]
    struct Tables {
        features: Features,
    }
    let read = |path: PathBuf| {
        let text = text::read_settings(&path).ok()?;
        Some(Manifest { features: toml::from_str::<Tables>(&text).ok()?.features, path, text })
    };
    Ok(files_where(top, |path| path.ends_with("Cargo.toml"))?.into_iter().filter_map(read).collect())
}

impl Manifest {
    /// `None` if it stays as it is.
    fn switched(&self, name: &str, is_on: bool) -> Option<String> {
        let (key, _) = self.features.get_key_value(name)?;
        let old = self.features.get(DEFAULT);
        let mut list = old.map_or(Vec::new(), |old| old.get_ref().clone());
        if list.iter().any(|feature| feature == name) == is_on {
            return None;
        }
        list.retain(|feature| feature != name);
        list.extend(is_on.then(|| name.into()));
        // A list of names reads the same in JSON and in TOML.
        let list = serde_json::json!(list).to_string();
        let mut text = self.text.clone();
        match old {
            Some(old) => text.replace_range(old.span(), &list),
            None => text.insert_str(key.span().start, &format!("{DEFAULT} = {list}\n")),
        }
        Some(text)
    }
}
