//! The command that plays a run's games again.

use crate::lab::experiments::Question;
use crate::lab::output::shell_line;
use crate::lab::players::escape;
use crate::lab::runs::{Plan, Standings};
use crate::lab::system::command_line;

/// These say where and when a run is played, and not what.
const DROPPED_FLAGS: [&str; 3] = ["--out", "--folder", "--jobs"];
const DROPPED_SWITCHES: [&str; 3] = ["--json", "--remeasure", "--queue"];

/// For a POSIX shell.
pub fn to_reproduce(standings: &Standings) -> String {
    let plan = &standings.plan;
    let is_native = plan.command.first().is_none_or(|command| command != "fastchess");
    let is_study = matches!(plan.question, Question::Study(_));
    let rounds = rounds(standings).filter(|_| is_native && !is_study);

    let mut added = Vec::new();
    added.extend(rounds.map(|rounds| ("--games", rounds.saturating_mul(2).to_string())));
    if is_native && !is_study {
        added.extend((plan.shard.of > 1).then(|| ("--shard", format!("{}/{}", plan.shard.number, plan.shard.of))));
        added.extend(standings.charged_speeds().map(|speeds| ("--speeds", speeds)));
    }
    if let Question::Study(study) = &plan.question {
        added.extend(study.pins.0.iter().map(|(asked, name)| ("--rev", format!("{asked}={name}"))));
    }
    let is_dropped = |flag: &str| {
        DROPPED_FLAGS.contains(&flag)
            || (rounds.is_some() && ["--budget", "--precision", "--relative-precision"].contains(&flag))
            || added.iter().any(|(replaced, _)| *replaced == flag)
    };

    let given = command_line::split_off(&plan.command, is_dropped).others;
    let given = given.into_iter().filter(|word| !DROPPED_SWITCHES.contains(&word.as_str()));
    let mut words = vec!["standpat-lab".to_string()];
    words.extend(given.map(|word| pinned(&word, plan).unwrap_or(word)));
    words.extend(added.into_iter().flat_map(|(flag, value)| [flag.into(), value]));
    shell_line(words.iter().map(String::as_str))
}

/// `None` where the command's own flags end the run at the same place again.
fn rounds(standings: &Standings) -> Option<u64> {
    let plan = &standings.plan;
    if plan.deadline.is_some() && !matches!(plan.question, Question::Tune(_)) {
        return Some(standings.most_rounds()).filter(|&rounds| rounds > 0);
    }
    plan.rounds.filter(|_| plan.pairings.iter().all(|pairing| pairing.precision.is_none()))
}

/// If the word is a `rev=` player: with a name for its sources that later commits do not change.
fn pinned(word: &str, plan: &Plan) -> Option<String> {
    let flag_length = word.find('=').filter(|_| word.starts_with("--")).map_or(0, |equals| equals + 1);
    let (flag, player) = word.split_at(flag_length);
    let revisions = plan.players.iter().flat_map(|player| &player.revision);
    let candidates = revisions.filter_map(|revision| {
        let settings = player.strip_prefix(&escape(&format!("rev={}", revision.asked)))?;
        (settings.is_empty() || settings.starts_with(',')).then_some((revision, settings))
    });
    // One revision may be built in two ways, each with the files that its command reads.
    let (revision, settings) = candidates.min_by_key(|(revision, settings)| match &revision.command {
        Some(command) => !settings.contains(&escape(&format!("build={command}"))),
        None => settings.contains(",build="),
    })?;
    Some(format!("{flag}rev={}{settings}", escape(&revision.name)))
}
