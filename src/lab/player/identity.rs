//! What a run records of a player, so that it can tell later whether it is still the same one.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Kind, Player};
use crate::chess::Rules;
use crate::engine::bench;
use crate::knobs::{EvaluatorKind, KNOBS, Knobs};
use crate::lab::system::files::sha256;
use crate::platform::cpu;
use crate::search::Control;
use crate::variants::describe;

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
    pub bench: Option<u64>,
    /// Of an outside engine always, and of the lab in a timed run.
    pub binary_sha256: Option<String>,
    /// In a timed run.
    pub cpu: Option<String>,
    /// Settings that cannot matter, and why.
    pub idle: Vec<String>,
}

impl Identity {
    /// Fails if the player cannot play by these rules, or lacks one of its options.
    pub fn of(player: &Player, is_timed: bool, rules: Rules, control: &Control) -> Result<Self> {
        let Player { name, spec, options, idle, .. } = player.clone();
        let mut identity = Self { name, spec, options, idle, twin: player.is_twin(), ..Self::default() };
        identity.cpu = is_timed.then(processor);
        identity.uci_name = player.examine(rules, control)?;
        if let Kind::Outside { command, arguments } = &player.kind {
            identity.binary_sha256 = Some(hash_file(command)?);
            let fingerprint =
                |word: &String| if Path::new(word).is_file() { hash_file(Path::new(word)) } else { Ok(word.clone()) };
            identity.arguments = arguments.iter().map(fingerprint).collect::<Result<_>>()?;
            return Ok(identity);
        }
        let engine_spec = player.engine_spec()?;
        let mut plain_engine = Player { options: Vec::new(), ..player.clone() }.engine()?;
        identity.bench = Some(bench::run(&mut plain_engine, &bench::limits(None)).nodes);
        identity.knobs = Some(describe::knobs_json(&engine_spec.knobs));
        if engine_spec.knobs.evaluation.evaluator == EvaluatorKind::Network {
            identity.network_sha256 = Some(sha256(&*engine_spec.network)?);
        }
        if is_timed {
            identity.binary_sha256 = Some(hash_file(&std::env::current_exe()?)?);
        }
        Ok(identity)
    }

    /// Fit to be committed: it leaves out this machine's paths, and the knobs that are at their base values.
    pub fn abridged(&self, name: &str) -> Self {
        let (mut knobs, base) = (self.knobs.clone(), describe::knobs_json(&Knobs::BASE));
        for (section, values) in knobs.iter_mut().flat_map(Value::as_object_mut).flatten() {
            if let Value::Object(values) = values {
                values.retain(|key, value| *value != base[section][key]);
            }
        }
        Self { name: name.into(), spec: String::new(), knobs, idle: Vec::new(), ..self.clone() }
    }

    /// How `now` differs from this, if it does. Names and paths may differ.
    pub fn change(&self, now: &Self) -> Option<String> {
        let shown = |text: &Option<String>| text.clone().unwrap_or("none".into());
        let traits = |identity: &Self| {
            let mut traits = identity.knob_values();
            traits.extend([
                ("the network's hash", shown(&identity.network_sha256)),
                ("the bench count", shown(&identity.bench.map(|nodes| nodes.to_string()))),
                ("the set of options", format!("{:?}", identity.options)),
                ("the engine's name", shown(&identity.uci_name)),
                ("the list of arguments", format!("{:?}", identity.arguments)),
                ("the binary's hash", shown(&identity.binary_sha256)),
                ("the CPU", shown(&identity.cpu)),
            ]);
            traits
        };
        let (before, after) = traits(self).into_iter().zip(traits(now)).find(|(before, after)| before != after)?;
        Some(format!("{} was {} and is now {}", before.0, before.1, after.1))
    }

    /// Every knob of this build. One that is newer than the record was at its base value.
    pub fn knob_values(&self) -> Vec<(&'static str, String)> {
        let text = |value: &Value| value.to_string().trim_matches('"').to_string();
        let stored = |section, key| self.knobs.as_ref()?.get(section)?.get(key).map(text);
        KNOBS
            .iter()
            .map(|knob| (knob.name, stored(knob.section(), knob.key()).unwrap_or(knob.value(&Knobs::BASE))))
            .collect()
    }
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
