//! A network's history. It is small, and is committed beside the network, so that learning goes on anywhere.

use std::ops::Add;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::lab::stats::{Estimate, Pentanomial};

const FORMAT: u32 = 1;

/// Self-play that went into a network.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    pub positions: u64,
    /// Processor time. Games from other machines add positions, but no hours.
    pub core_hours: f64,
}

impl Add for Effort {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            positions: self.positions.saturating_add(other.positions),
            core_hours: self.core_hours + other.core_hours,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    format: u32,
    /// The champion's. There is none while the handcrafted evaluator is the champion.
    pub network_sha256: Option<String>,
    /// Behind the first champion.
    pub start: Effort,
    /// Every seed that self-play has used.
    pub seeds: Vec<u64>,
    pub rounds: Vec<Round>,
}

/// A candidate, and its match against the champion of its time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// All that is behind the candidate, its ancestors' share included.
    #[serde(flatten)]
    pub effort: Effort,
    pub width: usize,
    pub network_sha256: String,
    /// The match's limit, in words.
    pub limit: String,
    pub pentanomial: Pentanomial,
    /// At equal time, what the error of the speeds adds to that of the games, as a half-width in Elo.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speed_error: Option<f64>,
    pub kept: bool,
}

impl Round {
    pub fn estimate(&self) -> Estimate {
        self.pentanomial.estimate().with_shared_error(self.speed_error.unwrap_or(0.0))
    }
}

impl Record {
    pub fn new(network_sha256: Option<String>) -> Self {
        Self { format: FORMAT, network_sha256, start: Effort::default(), seeds: Vec::new(), rounds: Vec::new() }
    }

    /// For a network that is trained from this one, outside a round.
    pub fn descendant(self, effort: Effort) -> Self {
        Self { start: effort, seeds: self.seeds, ..Self::new(None) }
    }

    pub fn parse(text: &str) -> Result<Self> {
        parse_versioned(text, FORMAT)
    }

    /// One round to a line, so that a commit's difference shows the new ones.
    pub fn to_text(&self) -> String {
        use serde_json::json;
        let rounds: Vec<String> = self.rounds.iter().map(|round| format!("\n    {}", json!(round))).collect();
        format!(
            "{{\n  \"format\": {},\n  \"network_sha256\": {},\n  \"start\": {},\n  \"seeds\": {},\n  \"rounds\": [{}\n  ]\n}}\n",
            self.format,
            json!(self.network_sha256),
            json!(self.start),
            json!(self.seeds),
            rounds.join(",")
        )
    }

    /// What is behind the champion.
    pub fn champion_effort(&self) -> Effort {
        self.rounds.iter().rfind(|round| round.kept).map_or(self.start, |round| round.effort)
    }

    pub fn note_seed(&mut self, seed: u64) {
        if !self.seeds.contains(&seed) {
            self.seeds.push(seed);
        }
    }
}

/// Reads a JSON object, once its `format` field is known to be this one.
pub fn parse_versioned<T: serde::de::DeserializeOwned>(text: &str, format: u32) -> Result<T> {
    let value: serde_json::Value =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).context("it is damaged")?;
    ensure!(value["format"] == format, "it has format version {}; this build reads version {format}", value["format"]);
    serde_json::from_value(value).context("it is damaged")
}
