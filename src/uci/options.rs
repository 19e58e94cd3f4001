//! The UCI options, each declared once.

use std::time::Duration;

use super::command::split_at_word;
use super::source::{Declaration, EngineSource};
use crate::chess::{Position, Rules};
use crate::engine::strength_limit::{LEAST_ELO, MOST_ELO};
use crate::engine::{DEFAULT_HASH, DEFAULT_OVERHEAD, Engine, MAX_THREADS, ResourceError};
use crate::knobs::suggestion;
use crate::tablebase::{MOST_PIECES, Tablebases};

/// How UCI writes a string with nothing in it.
const EMPTY: &str = "<empty>";

/// The options that the session acts on.
pub struct Settings {
    pub rules: Rules,
    pub overhead: Duration,
    pub lines: usize,
    pub shows_wdl: bool,
    pub limits_strength: bool,
    pub elo: usize,
    pub tablebases: Option<Tablebases>,
    probe_limit: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rules: Rules::Standard,
            overhead: DEFAULT_OVERHEAD,
            lines: LINES.default,
            shows_wdl: false,
            limits_strength: false,
            elo: ELO.default,
            tablebases: None,
            probe_limit: PIECES.default,
        }
    }
}

impl Settings {
    /// The tablebases, unless `SyzygyProbeLimit` keeps them from the position.
    pub fn tablebases_for(&self, position: &Position) -> Option<&Tablebases> {
        self.tablebases.as_ref().filter(|_| position.occupied().count() as usize <= self.probe_limit)
    }
}

/// The lines to tell the user, or why the option was refused.
type Answer = Result<Vec<String>, String>;

enum Kind {
    Number(Spin, fn(&mut Engine, &mut Settings, usize)),
    /// A number that the machine may be unable to give.
    Resource(Spin, fn(&mut Engine, usize) -> Result<(), ResourceError>),
    /// Off by default.
    Check(fn(&mut Settings, bool)),
    /// Empty by default.
    Text(fn(&mut Engine, &mut Settings, &str) -> Answer),
    Button(fn(&mut Engine)),
}

struct Spin {
    default: usize,
    min: usize,
    max: usize,
}

const HASH: Spin = Spin { default: DEFAULT_HASH, min: 1, max: 1 << 20 };
const THREADS: Spin = Spin { default: 1, min: 1, max: MAX_THREADS };
const OVERHEAD: Spin = Spin { default: DEFAULT_OVERHEAD.as_millis() as usize, min: 0, max: 10_000 };
const LINES: Spin = Spin { default: 1, min: 1, max: 256 };
const PIECES: Spin = Spin { default: MOST_PIECES, min: 0, max: MOST_PIECES };
const ELO: Spin = Spin { default: 1500, min: LEAST_ELO, max: MOST_ELO };

const OPTIONS: &[(&str, Kind)] = &[
    ("Hash", Kind::Resource(HASH, Engine::set_hash)),
    ("Clear Hash", Kind::Button(Engine::clear)),
    ("Threads", Kind::Resource(THREADS, Engine::set_threads)),
    ("Move Overhead", Kind::Number(OVERHEAD, |_, settings, ms| settings.overhead = Duration::from_millis(ms as u64))),
    ("MultiPV", Kind::Number(LINES, |_, settings, lines| settings.lines = lines)),
    // It only tells the client that `go ponder` works.
    ("Ponder", Kind::Check(|_, _| {})),
    ("SyzygyPath", Kind::Text(open_tablebases)),
    ("SyzygyProbeLimit", Kind::Number(PIECES, set_probe_limit)),
    ("UCI_Chess960", Kind::Check(|settings, on| settings.rules = if on { Rules::Chess960 } else { Rules::Standard })),
    ("UCI_Elo", Kind::Number(ELO, |_, settings, elo| settings.elo = elo)),
    ("UCI_LimitStrength", Kind::Check(|settings, on| settings.limits_strength = on)),
    ("UCI_ShowWDL", Kind::Check(|settings, on| settings.shows_wdl = on)),
];

fn open_tablebases(engine: &mut Engine, settings: &mut Settings, paths: &str) -> Answer {
    settings.tablebases = match paths {
        "" | EMPTY => None,
        _ => Some(Tablebases::open(paths).map_err(|cause| format!("{cause}; SyzygyPath stays as it was"))?),
    };
    engine.set_tablebases(settings.tablebases.clone());
    let Some(tables) = &settings.tablebases else { return Ok(Vec::new()) };
    Ok([vec![tables.summary()], tables.faults.clone()].concat())
}

fn set_probe_limit(engine: &mut Engine, settings: &mut Settings, pieces: usize) {
    engine.probe_limit = pieces;
    settings.probe_limit = pieces;
}

pub fn declarations(source: &dyn EngineSource) -> impl Iterator<Item = Declaration> + use<> {
    let own = OPTIONS.iter().map(|(name, kind)| Declaration { name: name.to_string(), kind: kind.declaration() });
    own.chain(source.options())
}

/// Carries out a `setoption` line.
pub fn set(line: &str, engine: &mut Engine, settings: &mut Settings, source: &mut dyn EngineSource) -> Answer {
    let (_, rest) = split_at_word(line, "name").ok_or("setoption takes: name NAME [value VALUE]")?;
    let (asked, value) = split_at_word(rest, "value").unwrap_or((rest, ""));
    let asked = asked.split_whitespace().collect::<Vec<_>>().join(" ");
    let names: Vec<String> = declarations(source).map(|option| option.name).collect();
    let Some(name) = names.iter().find(|name| name.eq_ignore_ascii_case(&asked)) else {
        return Err(format!("unknown option {asked:?}{}", suggestion(&asked, names.iter().map(String::as_str))));
    };
    if let Some((_, kind)) = OPTIONS.iter().find(|(own, _)| own == name) {
        return kind.set(name, value, engine, settings);
    }
    let search_of = |source: &dyn EngineSource| (source.variant().name(), source.knobs());
    let before = search_of(source);
    source.set(name, value)?;
    if search_of(source) != before {
        engine.adopt_search(source.engine());
    }
    Ok(Vec::new())
}

impl Kind {
    fn declaration(&self) -> String {
        match self {
            Self::Number(Spin { default, min, max }, _) | Self::Resource(Spin { default, min, max }, _) => {
                format!("spin default {default} min {min} max {max}")
            }
            Self::Check(_) => "check default false".into(),
            Self::Text(_) => format!("string default {EMPTY}"),
            Self::Button(_) => "button".into(),
        }
    }

    fn set(&self, name: &str, value: &str, engine: &mut Engine, settings: &mut Settings) -> Answer {
        let refusal = |accepted: &str| format!("{name} cannot be {value:?}; it takes {accepted}");
        let number = |&Spin { min, max, .. }: &Spin| match value.parse() {
            Ok(number) if (min..=max).contains(&number) => Ok(number),
            _ => Err(refusal(&format!("{min} to {max}"))),
        };
        match self {
            Self::Number(spin, set) => set(engine, settings, number(spin)?),
            Self::Resource(spin, set) => {
                set(engine, number(spin)?).map_err(|error| format!("{error}; {name} stays as it was"))?
            }
            Self::Check(set) => {
                set(settings, value.to_ascii_lowercase().parse().map_err(|_| refusal("true or false"))?)
            }
            Self::Text(set) => return set(engine, settings, value),
            Self::Button(press) => press(engine),
        }
        Ok(Vec::new())
    }
}
