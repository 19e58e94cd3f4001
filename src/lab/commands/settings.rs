//! Knobs as commands name them.

use anyhow::{Error, Result};

use crate::knobs::{KNOBS, Knob, Knobs};
use crate::lab::games::limit::Limit;

/// The knobs that `--only` names, singly or by section; all, if it names none.
pub fn choose_knobs(only: &[String]) -> Result<Vec<&'static Knob>> {
    for name in only.iter().filter(|&name| KNOBS.iter().all(|knob| knob.section() != name)) {
        Knob::named(name).map_err(Error::msg)?;
    }
    let is_named = |knob: &Knob| only.iter().any(|name| name == knob.name || name == knob.section());
    Ok(KNOBS.iter().filter(|knob| only.is_empty() || is_named(knob)).collect())
}

/// Why the knob's value cannot matter in games at this limit, if it cannot.
pub fn why_idle(knob: &Knob, knobs: &Knobs, limit: Limit) -> Option<String> {
    let lacks_clock = knob.section() == "time" && !matches!(limit, Limit::Clock(_));
    knob.idle_reason(knobs).or(lacks_clock.then(|| format!("{} has no effect without --tc", knob.name)))
}
