//! What a run records of a player, so that it can tell later whether it is still the same one.

use std::fs::{self, File};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::outside::Program;
use super::spec::split;
use super::{Pins, Player, Revision, retired_settings};
use crate::chess::Game;
use crate::engine::bench;
use crate::knobs::{KNOBS, Knobs, retired};
use crate::lab::system::files::sha256;
use crate::platform::cpu;
use crate::search::Limits;
use crate::variants::{Family, describe};

/// A fingerprint is the nodes of a few short searches: a bench that takes a fiftieth of the time.
const FINGERPRINT_POSITIONS: usize = 4;
const FINGERPRINT_NODES: u64 = 6000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub name: String,
    pub spec: String,
    pub twin: bool,
    pub options: Vec<(String, String)>,
    /// Nested as in a variant file. An outside engine has none, and gives its name instead.
    pub knobs: Option<Value>,
    pub uci_name: Option<String>,
    /// An outside engine's arguments, with a hash in place of each that names a file.
    #[serde(default)]
    pub arguments: Vec<String>,
    pub network_sha256: Option<String>,
    /// Records of format 1 have this in place of a fingerprint.
    pub bench: Option<u64>,
    /// It changes when the search does.
    #[serde(default)]
    pub fingerprint: Option<u64>,
    /// Of an outside engine always, and of the lab in a run on the real clock.
    pub binary_sha256: Option<String>,
    /// In a run on the real clock.
    pub cpu: Option<String>,
    /// Settings that cannot matter, and why.
    pub idle: Vec<String>,
    /// How an outside engine strayed from its limit in a trial.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub strays: Vec<String>,
    #[serde(flatten)]
    pub revision: Option<Revision>,
}

/// Something by which two records of a player are compared.
struct Feature {
    name: &'static str,
    value: String,
}

impl Identity {
    /// What is known without running the player.
    pub(super) fn of(player: &Player) -> Result<Self> {
        let Player { name, spec, options, idle, revision, .. } = player.clone();
        let mut identity = Self { name, spec, options, idle, revision, twin: player.is_twin(), ..Self::default() };
        if let Ok(engine_spec) = player.engine_spec() {
            identity.knobs = Some(describe::knobs_json(&engine_spec.knobs));
            identity.network_sha256 = engine_spec.weights().ok().map(hash_weights).transpose()?;
        }
        Ok(identity)
    }

    /// Fit to be committed: it leaves out this machine's paths, and the knobs that are at their base values.
    pub fn abridged(&self, name: &str) -> Self {
        let base = describe::knobs_json(&Knobs::BASE);
        let mut knobs = self.knobs.clone();
        for (section, values) in knobs.iter_mut().flat_map(Value::as_object_mut).flatten() {
            if let Value::Object(values) = values {
                values.retain(|key, value| *value != base[section][key]);
            }
        }
        Self { name: name.into(), spec: String::new(), knobs, idle: Vec::new(), revision: None, ..self.clone() }
    }

    /// For the PGN, where `rev=.` would be the same name for every state of the tree. A name that the user gave stays.
    pub fn lasting_name(&self) -> String {
        let is_chosen = || split(&self.spec).iter().any(|part| part.strip_prefix("name=") == Some(&self.name));
        self.revision
            .as_ref()
            .filter(|_| !is_chosen())
            .map_or(self.name.clone(), |revision| revision.shorten(&self.spec))
    }

    /// How `now` differs from this, if it does. Names and paths may differ.
    pub fn change(&self, now: &Self) -> Option<String> {
        let counts = [
            ("the bench count", self.bench, now.bench),
            ("the search's fingerprint", self.fingerprint, now.fingerprint),
        ];
        let by_counts = counts.into_iter().find_map(|(name, then, now)| {
            let (then, now) = then.zip(now).filter(|(then, now)| then != now)?;
            Some(format!("{name} was {then} and is now {now}"))
        });
        let mut features = self.features().into_iter().zip(now.features());
        let by_features = features.find(|(then, now)| then.value != now.value);
        by_features
            .map(|(then, now)| format!("{} was {} and is now {}", then.name, then.value, now.value))
            .or(by_counts)
    }

    /// As `change`, with the player at hand, whose bench is run only if nothing else can tell.
    pub fn change_in(&self, player: &Player, now: &Self) -> Result<Option<String>> {
        let change = self.change(now);
        if change.is_some() || self.bench.is_none() || self.fingerprint.is_some() {
            return Ok(change);
        }
        Ok(self.change(&Self { bench: Some(player.bench()?), ..now.clone() }))
    }

    /// This record with its bench count, if the player can be made again and is still the same.
    pub fn with_bench(&self, family: &Family) -> Self {
        let bench = || {
            self.fingerprint?;
            let player = Player::parse_stored(&self.spec, family, &Pins::default()).ok()?;
            let Self { binary_sha256, cpu, .. } = self.clone();
            let now = Self { fingerprint: player.fingerprint().ok(), binary_sha256, cpu, ..Self::of(&player).ok()? };
            self.change(&now).is_none().then(|| player.bench().ok())?
        };
        Self { bench: self.bench.or_else(bench), ..self.clone() }
    }

    /// Every knob of this build, by name. One that is newer than the record was at its base value.
    pub fn knob_values(&self) -> Vec<(&'static str, String)> {
        let text = |value: &Value| value.to_string().trim_matches('"').to_string();
        let stored = |section, key| self.knobs.as_ref()?.get(section)?.get(key).map(text);
        KNOBS
            .iter()
            .map(|knob| (knob.name, stored(knob.section(), knob.key()).unwrap_or(knob.value(&Knobs::BASE))))
            .collect()
    }

    /// A line for each retired knob that it was named with, or had switched on.
    pub fn retired_knobs(&self) -> Vec<String> {
        let mut knobs = retired_settings(&self.spec);
        for (section, values) in self.knobs.iter().flat_map(Value::as_object).flatten() {
            let switched_on = values.as_object().into_iter().flatten().filter(|(_, value)| **value == true);
            knobs.extend(switched_on.filter_map(|(key, _)| Some(retired(&format!("{section}.{key}"))?.to_string())));
        }
        knobs
    }

    fn features(&self) -> Vec<Feature> {
        let shown = |text: &Option<String>| text.clone().unwrap_or("none".into());
        let others = [
            ("the network's hash", shown(&self.network_sha256)),
            ("the set of options", format!("{:?}", self.options)),
            ("the engine's name", shown(&self.uci_name)),
            ("the list of arguments", format!("{:?}", self.arguments)),
            ("the binary's hash", shown(&self.binary_sha256)),
            ("the CPU", shown(&self.cpu)),
        ];
        self.knob_values().into_iter().chain(others).map(|(name, value)| Feature { name, value }).collect()
    }

    pub(super) fn note_files(&mut self, program: &Program) -> Result<()> {
        let hash_if_file = |word: &String| match Path::new(word) {
            path if path.is_file() => hash_file(path),
            _ => Ok(word.clone()),
        };
        self.binary_sha256 = Some(hash_file(&program.command)?);
        self.arguments = program.arguments.iter().map(hash_if_file).collect::<Result<_>>()?;
        Ok(())
    }
}

/// A sweep has up to a thousand players with the same weights, so the last hash is remembered.
fn hash_weights(weights: &[u8]) -> Result<String> {
    static LAST: Mutex<Option<(Vec<u8>, String)>> = Mutex::new(None);
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, hash)) = last.as_ref().filter(|(bytes, _)| bytes == weights) {
        return Ok(hash.clone());
    }
    let hash = sha256(weights)?;
    *last = Some((weights.to_vec(), hash.clone()));
    Ok(hash)
}

impl Player {
    /// It changes when the search does, and takes milliseconds.
    pub fn fingerprint(&self) -> Result<u64> {
        let mut engine = self.without_options().engine()?;
        let limits = Limits { soft_nodes: Some(FINGERPRINT_NODES), ..Limits::nodes(10 * FINGERPRINT_NODES) };
        let positions = bench::positions();
        let spread = positions.iter().step_by(positions.len().div_ceil(FINGERPRINT_POSITIONS));
        Ok(spread.map(|position| engine.think(&Game::new(position.clone()), &limits).nodes).sum())
    }

    fn bench(&self) -> Result<u64> {
        Ok(bench::run(&mut self.without_options().engine()?, &bench::limits(None)).nodes)
    }

    fn without_options(&self) -> Self {
        Self { options: Vec::new(), ..self.clone() }
    }
}

pub fn lab_sha256() -> Result<String> {
    hash_file(&std::env::current_exe()?)
}

fn hash_file(path: &Path) -> Result<String> {
    File::open(path).and_then(sha256).with_context(|| format!("reading {}", path.display()))
}

pub fn processor() -> String {
    let listing = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = listing.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let model = model.map(|(_, name)| name.trim().into()).or(std::env::var("PROCESSOR_IDENTIFIER").ok());
    format!("{} ({})", model.unwrap_or(std::env::consts::ARCH.into()), cpu::describe())
}
