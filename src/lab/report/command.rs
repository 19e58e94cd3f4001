//! The command that plays a run's games again.

use crate::lab::experiments::Question;
use crate::lab::output::shell_line;
use crate::lab::runs::Standings;

/// For a POSIX shell.
pub fn to_reproduce(standings: &Standings) -> String {
    let plan = &standings.plan;
    let is_fixed = plan.pairings.iter().all(|pairing| pairing.precision.is_none());
    let is_native = plan.command.first().is_none_or(|command| command != "fastchess");
    let is_study = matches!(plan.question, Question::Study(_));

    let mut added = Vec::new();
    if is_native && !is_study {
        added.extend(plan.rounds.filter(|_| is_fixed).map(|rounds| ("--games", rounds.saturating_mul(2).to_string())));
        added.extend((plan.shard.of > 1).then(|| ("--shard", format!("{}/{}", plan.shard.number, plan.shard.of))));
        added.extend(standings.charged_speeds().map(|speeds| ("--speeds", speeds)));
    }
    let is_dropped = |flag: &str| {
        ["--out", "--folder", "--jobs"].contains(&flag)
            || (flag == "--budget" && is_fixed)
            || added.iter().any(|(replaced, _)| *replaced == flag)
    };

    let mut words = vec!["standpat-lab"];
    let mut given = plan.command.iter().filter(|&word| word != "--json" && word != "--remeasure");
    while let Some(word) = given.next() {
        match word.split_once('=') {
            Some((flag, _)) if is_dropped(flag) => {}
            None if is_dropped(word) => drop(given.next()),
            _ => words.push(word),
        }
    }
    words.extend(added.iter().flat_map(|(flag, value)| [*flag, value.as_str()]));
    shell_line(words)
}
