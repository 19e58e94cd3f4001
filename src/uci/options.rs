//! The UCI options, each declared once.

use std::time::Duration;

use crate::chess::Rules;
use crate::engine::{DEFAULT_HASH, DEFAULT_OVERHEAD, Engine, MAX_THREADS, ResourceError};
use crate::knobs::nearest;

/// The options that the engine itself does not hold.
pub struct Settings {
    pub rules: Rules,
    pub overhead: Duration,
    pub lines: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { rules: Rules::Standard, overhead: DEFAULT_OVERHEAD, lines: 1 }
    }
}

enum Kind {
    Spin {
        default: usize,
        min: usize,
        max: usize,
        set: fn(&mut Engine, &mut Settings, usize) -> Result<(), ResourceError>,
    },
    /// Off by default.
    Check(fn(&mut Settings, bool)),
    Button(fn(&mut Engine)),
}

const OPTIONS: &[(&str, Kind)] = &[
    ("Hash", Kind::Spin { default: DEFAULT_HASH, min: 1, max: 1 << 20, set: |engine, _, size| engine.set_hash(size) }),
    ("Clear Hash", Kind::Button(Engine::clear)),
    ("Threads", Kind::Spin { default: 1, min: 1, max: MAX_THREADS, set: |engine, _, count| engine.set_threads(count) }),
    (
        "Move Overhead",
        Kind::Spin { default: DEFAULT_OVERHEAD.as_millis() as usize, min: 0, max: 10_000, set: set_overhead },
    ),
    ("MultiPV", Kind::Spin { default: 1, min: 1, max: 256, set: set_lines }),
    // It only tells the client that `go ponder` works.
    ("Ponder", Kind::Check(|_, _| {})),
    ("UCI_Chess960", Kind::Check(|settings, on| settings.rules = if on { Rules::Chess960 } else { Rules::Standard })),
];

fn set_overhead(_: &mut Engine, settings: &mut Settings, milliseconds: usize) -> Result<(), ResourceError> {
    settings.overhead = Duration::from_millis(milliseconds as u64);
    Ok(())
}

fn set_lines(_: &mut Engine, settings: &mut Settings, lines: usize) -> Result<(), ResourceError> {
    settings.lines = lines;
    Ok(())
}

/// The `option` lines of the handshake.
pub fn declarations() -> impl Iterator<Item = String> {
    OPTIONS.iter().map(|(name, kind)| match kind {
        Kind::Spin { default, min, max, .. } => {
            format!("option name {name} type spin default {default} min {min} max {max}")
        }
        Kind::Check(_) => format!("option name {name} type check default false"),
        Kind::Button(_) => format!("option name {name} type button"),
    })
}

/// Carries out `setoption`, given the words after it.
pub fn set(words: &[&str], engine: &mut Engine, settings: &mut Settings) -> Result<(), String> {
    let ["name", rest @ ..] = words else {
        return Err("setoption takes: name NAME [value VALUE]".into());
    };
    let mut parts = rest.splitn(2, |&word| word == "value").map(|part| part.join(" "));
    let (asked, value) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let Some((name, kind)) = OPTIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(&asked)) else {
        let suggestion = nearest(&asked, OPTIONS.iter().map(|(name, _)| *name)).unwrap_or_default();
        return Err(format!("unknown option {asked:?}; the nearest is {suggestion}"));
    };
    let refusal = |accepted: &str| format!("{name} cannot be {value:?}; it takes {accepted}");
    match kind {
        Kind::Spin { min, max, set, .. } => {
            let number = value.parse().ok().filter(|number| (*min..=*max).contains(number));
            let number = number.ok_or_else(|| refusal(&format!("{min} to {max}")))?;
            set(engine, settings, number).map_err(|error| format!("{error}; {name} stays as it was"))?;
        }
        Kind::Check(set) => set(settings, value.to_ascii_lowercase().parse().map_err(|_| refusal("true or false"))?),
        Kind::Button(press) => press(engine),
    }
    Ok(())
}
