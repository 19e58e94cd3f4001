//! The UCI options, each declared once.

use std::time::Duration;

use super::maker::Maker;
use crate::chess::Rules;
use crate::engine::strength_limit::{LEAST_ELO, MOST_ELO};
use crate::engine::{DEFAULT_HASH, DEFAULT_OVERHEAD, Engine, MAX_THREADS, ResourceError};
use crate::knobs::suggestion;
use crate::tablebase::{self, MOST_PIECES, Tablebases};

/// How UCI writes a string with nothing in it.
const EMPTY: &str = "<empty>";

/// The options that the engine itself does not hold.
pub struct Settings {
    pub rules: Rules,
    pub overhead: Duration,
    pub lines: usize,
    pub shows_wdl: bool,
    pub limits_strength: bool,
    pub elo: usize,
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
        }
    }
}

/// What to tell the user, if anything; or why the option was refused.
type Answer = Result<Option<String>, String>;

enum Kind {
    Number(Spin, fn(&mut Engine, &mut Settings, usize)),
    /// A number that the machine may be unable to give.
    Resource(Spin, fn(&mut Engine, usize) -> Result<(), ResourceError>),
    /// Off by default.
    Check(fn(&mut Settings, bool)),
    /// Empty by default.
    Text(fn(&mut Engine, &str) -> Answer),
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
    ("SyzygyProbeLimit", Kind::Number(PIECES, |engine, _, pieces| engine.probe_limit = pieces)),
    ("UCI_Chess960", Kind::Check(|settings, on| settings.rules = if on { Rules::Chess960 } else { Rules::Standard })),
    ("UCI_Elo", Kind::Number(ELO, |_, settings, elo| settings.elo = elo)),
    ("UCI_LimitStrength", Kind::Check(|settings, on| settings.limits_strength = on)),
    ("UCI_ShowWDL", Kind::Check(|settings, on| settings.shows_wdl = on)),
];

fn open_tablebases(engine: &mut Engine, paths: &str) -> Answer {
    let is_empty = paths.is_empty() || paths == EMPTY;
    let survey = (!is_empty).then(|| tablebase::survey(paths)).transpose();
    let survey = survey.map_err(|cause| format!("{cause}; SyzygyPath stays as it was"))?;
    // The old set must be closed before another can be opened.
    engine.set_tablebases(None);
    engine.set_tablebases(survey.as_ref().map(Tablebases::open).transpose()?);
    Ok(survey.map(|survey| survey.message))
}

/// The `option` lines of the handshake.
pub fn declarations(maker: &dyn Maker) -> impl Iterator<Item = String> {
    let own = OPTIONS.iter().map(|(name, kind)| (name.to_string(), kind.declaration()));
    own.chain(maker.options()).map(|(name, kind)| format!("option name {name} type {kind}"))
}

/// Carries out a `setoption` line.
pub fn set(line: &str, engine: &mut Engine, settings: &mut Settings, maker: &mut dyn Maker) -> Answer {
    let (_, rest) = split_at_word(line, "name").ok_or("setoption takes: name NAME [value VALUE]")?;
    let (asked, value) = split_at_word(rest, "value").unwrap_or((rest, ""));
    let (asked, extras) = (asked.split_whitespace().collect::<Vec<_>>().join(" "), maker.options());
    if let Some((name, kind)) = OPTIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(&asked)) {
        kind.set(name, value, engine, settings)
    } else if let Some((name, _)) = extras.iter().find(|(name, _)| name.eq_ignore_ascii_case(&asked)) {
        let before = (maker.variant().name(), maker.knobs());
        maker.set(name, value)?;
        if before != (maker.variant().name(), maker.knobs()) {
            engine.adopt_search(maker.engine());
        }
        Ok(None)
    } else {
        let names = OPTIONS.iter().map(|(name, _)| *name).chain(extras.iter().map(|(name, _)| name.as_str()));
        Err(format!("unknown option {asked:?}{}", suggestion(&asked, names)))
    }
}

/// The text on both sides of a word. Spaces inside it are kept, since it may be a path.
fn split_at_word<'a>(text: &'a str, word: &str) -> Option<(&'a str, &'a str)> {
    let found = text.split_whitespace().find(|&found| found == word)?;
    let at = found.as_ptr().addr() - text.as_ptr().addr();
    Some((text[..at].trim(), text[at + word.len()..].trim()))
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
        let number = |Spin { min, max, .. }: &Spin| {
            value
                .parse()
                .ok()
                .filter(|number| (*min..=*max).contains(number))
                .ok_or(refusal(&format!("{min} to {max}")))
        };
        match self {
            Self::Number(spin, set) => set(engine, settings, number(spin)?),
            Self::Resource(spin, set) => {
                set(engine, number(spin)?).map_err(|error| format!("{error}; {name} stays as it was"))?
            }
            Self::Check(set) => {
                set(settings, value.to_ascii_lowercase().parse().map_err(|_| refusal("true or false"))?)
            }
            Self::Text(set) => return set(engine, value),
            Self::Button(press) => press(engine),
        }
        Ok(None)
    }
}
