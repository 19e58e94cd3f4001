//! Parameters from the options that an engine declares.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::MARGIN_R_END;
use crate::knobs::suggestion;
use crate::lab::experiments::spsa::Parameter;
use crate::lab::players::{Player, Setting};

/// Options about resources, the protocol or a handicap, and not about how an engine searches. Spaces do not count.
const NO_PARAMETERS: [&str; 14] = [
    "*Hash",
    "*HashSize",
    "Threads",
    "MultiPV",
    "*Overhead",
    "UCI_*",
    "Syzygy*",
    "Gaviota*",
    "Nalimov*",
    "*Cache",
    "OwnBook*",
    "SkillLevel",
    "Elo",
    "nodestime",
];
const NUDGE_OF_RANGE: f64 = 0.05;
/// Some ranges are far wider than any useful value. So a nudge is at most the larger of these.
const MOST_NUDGE_OF_VALUE: f64 = 0.25;
const MOST_NUDGE_OF_SMALL_VALUE: f64 = 10.0;

pub fn parameters(player: &Player, only: &[String], patience: Option<Duration>) -> Result<Vec<Parameter>> {
    let declared = player.declared_options(patience)?;
    let only: Vec<&str> = only.iter().map(|asked| asked.strip_prefix("option.").unwrap_or(asked)).collect();
    let names = || declared.spins().map(|(name, _)| name);
    for asked in &only {
        let is_declared = names().any(|name| matches(asked, name));
        ensure!(is_declared, "{} has no option {asked:?} of the type spin{}", player.name, suggestion(asked, names()));
    }
    let is_chosen = |name: &str| match only[..] {
        [] => !NO_PARAMETERS.iter().any(|pattern| matches(pattern, name)),
        _ => only.iter().any(|asked| matches(asked, name)),
    };
    let mut parameters = Vec::new();
    for (name, range) in declared.spins().filter(|(name, range)| is_chosen(name) && range.start() < range.end()) {
        let start = player.option(name).or(declared.default_of(name)).and_then(|value| value.trim().parse().ok());
        let start = start.filter(|start| range.contains(start));
        let complaint = || format!("{name} starts at no value within its range; set option.{name}=");
        parameters.push(parameter(name, start.with_context(complaint)?, range));
    }
    let advice = "name some with --only, or list them in --parameters FILE";
    ensure!(!parameters.is_empty(), "{} declares no option of the type spin to tune; {advice}", player.name);
    Ok(parameters)
}

fn parameter(name: &str, start: i64, range: RangeInclusive<i64>) -> Parameter {
    let [start, min, max] = [start, *range.start(), *range.end()].map(|value| value as f64);
    let most_nudge = (MOST_NUDGE_OF_VALUE * start.abs()).max(MOST_NUDGE_OF_SMALL_VALUE);
    Parameter {
        name: name.into(),
        key: Setting::of_option(name, "").key,
        is_integer: true,
        start,
        min,
        max,
        c_end: (NUDGE_OF_RANGE * (max - min)).clamp(0.5, most_nudge),
        r_end: MARGIN_R_END,
    }
}

/// A pattern may have one `*`, which stands for any letters.
fn matches(pattern: &str, name: &str) -> bool {
    let [pattern, name] = [pattern, name].map(|text| text.to_lowercase().replace(' ', ""));
    match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == name,
    }
}
