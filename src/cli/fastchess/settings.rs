//! All that a command line sets. It has the fields of fastchess's `config.json`, so each tool reads the other's.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Persona;
use super::engine::Engine;
use super::scoreboard::Record;
use crate::lab::stats::Sprt;
use crate::random::Random;

/// One of a few words on the command line. The config has its number.
pub trait Choice: Sized {
    const WORDS: &[&str];
    fn named(word: &str) -> Option<Self>;
}

macro_rules! choice {
    ($name:ident: $($variant:ident = $number:literal $($word:literal)|*),+) => {
        #[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
        #[serde(into = "u8", try_from = "u8")]
        pub enum $name { $($variant = $number),+ }

        impl Choice for $name {
            const WORDS: &[&str] = &[$($($word,)*)+];

            fn named(word: &str) -> Option<Self> {
                [$($(($word, Self::$variant),)*)+].into_iter().find(|choice| choice.0 == word).map(|choice| choice.1)
            }
        }

        impl From<$name> for u8 {
            fn from(choice: $name) -> Self {
                choice as Self
            }
        }

        impl TryFrom<u8> for $name {
            type Error = &'static str;

            fn try_from(number: u8) -> Result<Self, &'static str> {
                [$(Self::$variant),+].into_iter().find(|&choice| choice as u8 == number).ok_or("no choice has that number")
            }
        }
    };
}

choice!(Notation: San = 0 "san", Lan = 1 "lan", Uci = 2 "uci");
choice!(BookOrder: Random = 0 "random", Sequential = 1 "sequential");
choice!(BookFormat: Epd = 0 "epd", Pgn = 1 "pgn", Unsaid = 2);
choice!(Policy: Encounter = 0 "default" | "encounter", Round = 1 "round");
choice!(Variant: Standard = 0 "standard", Chess960 = 1 "fischerandom");
choice!(Tournament: RoundRobin = 0 "roundrobin" | "round-robin", Gauntlet = 1 "gauntlet", Pyramid = 2 "pyramid");
choice!(Format: Fastchess = 0 "fastchess", Cutechess = 1 "cutechess");
choice!(Level: Trace = 1 "trace", Info = 2 "info", Warn = 3 "warn", Error = 4 "err", Fatal = 5 "fatal");
choice!(Adjudicated: Wins = 1 "WIN_LOSS", Draws = 2 "DRAW", Both = 3 "BOTH");

#[derive(Clone, Serialize, Deserialize)]
pub struct Settings {
    pub resign: Resign,
    pub draw: Draw,
    pub maxmoves: MaxMoves,
    pub tb_adjudication: Tablebases,
    pub opening: Openings,
    pub pgn: Pgn,
    pub epd: Epd,
    pub sprt: Test,
    /// Where these settings are saved. It is empty for nowhere.
    pub config_name: String,
    pub output: Format,
    pub seed: u64,
    pub variant: Variant,
    #[serde(rename = "type")]
    pub tournament: Tournament,
    pub gauntlet_seeds: usize,
    /// 0 for no report before the end.
    pub ratinginterval: u64,
    pub scoreinterval: u64,
    pub wait: u32,
    pub autosaveinterval: u64,
    /// In each encounter of two engines.
    pub games: u64,
    pub rounds: u64,
    /// 0 or less leaves so many cores free.
    pub concurrency: i64,
    pub force_concurrency: bool,
    pub recover: bool,
    pub noswap: bool,
    pub reverse: bool,
    pub report_penta: bool,
    pub affinity: bool,
    pub check_mate_pvs: bool,
    pub show_latency: bool,
    pub log: Log,
    pub engines: Vec<Engine>,
    /// The results so far, under keys such as `A vs B`.
    pub stats: BTreeMap<String, Record>,
    #[serde(default, rename = "standpat")]
    pub more: More,
}

/// What fastchess does not save, or does not have.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct More {
    /// How many games in a row have one opening, if not all those of an encounter.
    pub repeats: Option<u64>,
    pub policy: Option<Policy>,
    pub adjudicated: Option<Adjudicated>,
    pub processors: Vec<usize>,
    /// By their keys, such as `ping-ms`.
    pub timeouts: BTreeMap<String, u32>,
    pub patience: Option<Duration>,
    pub outcome_interval: u64,
    /// Whether the engines' lines are printed.
    pub debugs: bool,
    #[serde(skip)]
    pub is_strict: bool,
    /// Whether a warning keeps to one line.
    #[serde(skip)]
    pub is_test_environment: bool,
    #[serde(skip)]
    pub is_seed_given: bool,
    #[serde(skip)]
    pub out: Option<PathBuf>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Resign {
    pub move_count: u16,
    pub score: u32,
    pub twosided: bool,
    pub enabled: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Draw {
    pub move_number: u16,
    pub move_count: u16,
    pub score: u32,
    pub enabled: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct MaxMoves {
    pub move_count: u16,
    pub enabled: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tablebases {
    pub syzygy_dirs: String,
    pub max_pieces: u8,
    pub ignore_50_move_rule: bool,
    pub enabled: bool,
}

/// Here and below, an empty `file` is none.
#[derive(Clone, Serialize, Deserialize)]
pub struct Openings {
    pub file: String,
    pub format: BookFormat,
    pub order: BookOrder,
    /// Negative for all.
    pub plies: i32,
    pub start: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Pgn {
    #[serde(rename = "additional_lines_rgx")]
    pub patterns: Vec<String>,
    pub event_name: String,
    pub site: String,
    pub file: String,
    pub notation: Notation,
    pub append_file: bool,
    #[serde(flatten)]
    pub tracks: Tracks,
    pub min: bool,
    pub crc: bool,
}

/// What each move's comment has.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tracks {
    pub track_nodes: bool,
    pub track_seldepth: bool,
    pub track_nps: bool,
    pub track_hashfull: bool,
    pub track_tbhits: bool,
    pub track_timeleft: bool,
    pub track_latency: bool,
    pub track_pv: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Epd {
    pub file: String,
    pub append_file: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Test {
    pub alpha: f64,
    pub beta: f64,
    pub elo0: f64,
    pub elo1: f64,
    pub model: String,
    pub enabled: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Log {
    pub file: String,
    pub level: Level,
    pub append_file: bool,
    pub compress: bool,
    pub realtime: bool,
    pub engine_coms: bool,
}

impl Settings {
    pub fn usual(persona: Persona) -> Self {
        let is_cutechess = persona == Persona::Cutechess;
        let file = String::new;
        Self {
            resign: Resign { move_count: 1, score: 0, twosided: false, enabled: false },
            draw: Draw { move_number: 0, move_count: 1, score: 0, enabled: false },
            maxmoves: MaxMoves { move_count: 1, enabled: false },
            tb_adjudication: Tablebases::default(),
            opening: Openings {
                file: file(),
                format: BookFormat::Unsaid,
                order: BookOrder::Sequential,
                plies: -1,
                start: 1,
            },
            pgn: Pgn {
                patterns: Vec::new(),
                event_name: if persona == Persona::Fastchess { "Fastchess Tournament" } else { "?" }.into(),
                site: "?".into(),
                file: file(),
                notation: Notation::San,
                append_file: true,
                tracks: Tracks { track_nodes: persona == Persona::Lab, ..Tracks::default() },
                min: false,
                crc: false,
            },
            epd: Epd { file: file(), append_file: true },
            sprt: Test {
                alpha: Sprt::USUAL_ERROR_RATE,
                beta: Sprt::USUAL_ERROR_RATE,
                elo0: 0.0,
                elo1: 0.0,
                model: "normalized".into(),
                enabled: false,
            },
            config_name: if persona == Persona::Fastchess { CONFIG_NAME } else { "" }.into(),
            output: if is_cutechess { Format::Cutechess } else { Format::Fastchess },
            seed: Random::fresh_seed(),
            variant: Variant::Standard,
            tournament: Tournament::RoundRobin,
            gauntlet_seeds: 1,
            ratinginterval: if is_cutechess { 0 } else { 10 },
            scoreinterval: 1,
            wait: 0,
            autosaveinterval: 20,
            games: if is_cutechess { 1 } else { 2 },
            rounds: if is_cutechess { 1 } else { 2 },
            concurrency: 1,
            force_concurrency: false,
            recover: persona == Persona::Lab,
            noswap: false,
            reverse: false,
            report_penta: !is_cutechess,
            affinity: false,
            check_mate_pvs: false,
            show_latency: false,
            log: Log {
                file: file(),
                level: Level::Warn,
                append_file: true,
                compress: false,
                realtime: true,
                engine_coms: false,
            },
            engines: Vec::new(),
            stats: BTreeMap::new(),
            more: More { repeats: is_cutechess.then_some(1), ..More::default() },
        }
    }
}

pub const CONFIG_NAME: &str = "config.json";
