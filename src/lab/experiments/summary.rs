//! A run's whole answer: its question's findings, the conditions, and what a reader must know before trusting them.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;
use serde_json::json;

use super::estimates::{Estimates, Figures};
use super::{Question, duel, forfeits};
use crate::lab::games::openings::Order;
use crate::lab::output::{Output, Table};
use crate::lab::players::limit::Limit;
use crate::lab::runs::{Forfeits, Pairing, Plan, Standings};
use crate::lab::stats::Look;

/// The JSON has the full bench counts of so many players, since each takes about a second.
const BENCHED_PLAYERS: usize = 2;

#[derive(Serialize)]
struct PairingRow<'a> {
    label: &'a str,
    first: &'a str,
    second: &'a str,
    limit: Limit,
    #[serde(skip_serializing_if = "Option::is_none")]
    second_limit: Option<Limit>,
    #[serde(flatten)]
    figures: Figures,
}

pub fn summarize(standings: &Standings) -> Output {
    let plan = &standings.plan;
    let question = &plan.question;
    let estimates = Estimates::reported(standings);
    let spoiler = spoiler(plan, &estimates);
    let mut output = match spoiler {
        Some(culprit) => counts_without_verdict(standings, culprit),
        None => question.findings(standings, &estimates),
    };
    let conditions = conditions(plan, standings.look());
    let cautions = cautions(standings, &estimates, spoiler.is_some());
    output.say(&conditions);
    for caution in &cautions {
        output.say(caution);
    }
    let row = |(index, pairing): (usize, _)| {
        let [first, second] = plan.names(pairing);
        let Pairing { label, limit, second_limit, .. } = pairing;
        let figures = estimates.figures(standings, index);
        PairingRow { label, first, second, limit: *limit, second_limit: *second_limit, figures }
    };
    output.note(json!({
        "kind": question.name(),
        "complete": standings.is_complete(),
        "note": plan.note,
        "extensions": standings.extensions,
        "conditions": conditions,
        "cautions": cautions,
        "seed": plan.seed,
        "clock": if plan.has_charges() { "virtual" } else { "real" },
        "speeds": standings.speeds(),
        "charged_speeds": standings.charged_speeds(),
        "total_games": 2 * standings.results.outcomes.len(),
        "repeated_pairs": standings.results.repeats,
        "replays": standings.results.replays,
        "pairings": plan.pairings.iter().enumerate().map(row).collect::<Vec<_>>(),
    }));
    let mut players = plan.players.clone();
    output.note_when_asked(move |family| {
        for player in players.iter_mut().take(BENCHED_PLAYERS) {
            *player = player.with_bench(family);
        }
        json!({"players": players})
    });
    output
}

/// The player whose forfeits leave the run with nothing to say. A study keeps its counts, so there any such player does.
fn spoiler(plan: &Plan, estimates: &Estimates) -> Option<usize> {
    let culprits: Vec<_> = plan.rows().map(|row| estimates.pairings[row].culprit).collect();
    let is_spoiled = matches!(plan.question, Question::Study(_)) || culprits.iter().all(Option::is_some);
    culprits.into_iter().flatten().next().filter(|_| is_spoiled)
}

fn counts_without_verdict(standings: &Standings, culprit: usize) -> Output {
    let mut table = Table::new(["Pairing", "Won", "Drawn", "Lost", "Forfeited"]);
    for (pairing, tally) in standings.plan.pairings.iter().zip(&standings.results.tallies) {
        let counts = [tally.wins, tally.draws, tally.losses, tally.forfeits.total()];
        table.row([pairing.label.clone()].into_iter().chain(counts.map(|count| count.to_string())));
    }
    let mut output = Output::default();
    if let [tally] = &standings.results.tallies[..] {
        output.note(json!(tally));
    }
    output.note(json!({"verdict": null}));
    output.show(table);
    output.fail(format!("forfeits decide this run, so it has no verdict: {}", forfeits::account(standings, culprit)));
    output
}

fn conditions(plan: &Plan, look: Look) -> String {
    let mut limits = Vec::new();
    for limit in plan.pairings.iter().filter(|pairing| pairing.is_row()).map(Pairing::limit_text) {
        if !limits.contains(&limit) {
            limits.push(limit);
        }
    }
    let clock = if plan.virtual_clock { ", with time charged by nodes" } else { "" };
    let mut openings = match &plan.book {
        Some(book) => Path::new(&book.path).file_name().unwrap_or_default().to_string_lossy().into_owned(),
        None => "generated openings".into(),
    };
    openings.extend(plan.book.as_ref().and_then(|book| book.plies).map(|plies| format!(" cut at ply {plies}")));
    openings.extend((plan.order == Order::File).then_some(" in file order"));
    openings.extend(
        (plan.skipped_openings > 0).then(|| format!(" from number {}", plan.skipped_openings.saturating_add(1))),
    );
    let errors = if plan.has_charges() && plan.measures_speeds { ", with the error of the speeds" } else { "" };
    let early = match look.is_early {
        true => format!(", and {:.2} times as wide until the run ends", look.widening()),
        false => String::new(),
    };
    format!(
        "Played at {}{clock}, on {openings}, seed {}. Intervals are 95%{errors}{early}.",
        limits.join(" and at "),
        plan.seed
    )
}

fn cautions(standings: &Standings, estimates: &Estimates, is_spoiled: bool) -> Vec<String> {
    let (plan, results) = (&standings.plan, &standings.results);
    let mut cautions = player_cautions(standings);
    let culprits: BTreeSet<usize> = estimates.pairings.iter().filter_map(|found| found.culprit).collect();
    let void = |culprit| format!("Forfeits make some pairings void: {}.", forfeits::account(standings, culprit));
    cautions.extend(culprits.into_iter().filter(|_| !is_spoiled).map(void));
    let mut caution = |applies: bool, text: &str| cautions.extend(applies.then(|| text.to_string()));
    caution(results.replays > 0, &format!("Pairs played again because the machine stalled: {}.", results.replays));
    caution(results.repeats > 0, &format!("Pairs that repeat an earlier game, and do not count: {}.", results.repeats));
    let ends_with_book =
        plan.is_deterministic() && plan.book.as_ref().is_some_and(|book| Some(book.openings) == plan.rounds);
    let may_end_by_time =
        plan.budget.is_some() || (plan.deadline.is_some() && Some(standings.most_rounds()) < plan.rounds);
    let is_exhausted = (ends_with_book && !may_end_by_time && !standings.is_decided()) || standings.only_repeats();
    caution(is_exhausted, "The run ends with its book, since more games would repeat these.");
    let is_few =
        |row: usize| results.tallies[row].pentanomial.is_too_few() && estimates.pairings[row].culprit.is_none();
    let has_few = plan.rows().any(is_few);
    caution(has_few && !matches!(plan.question, Question::Tune(_) | Question::Study(_)), duel::TOO_FEW);
    caution(
        plan.shard.of > 1,
        &format!("This is shard {}/{}; `merge` joins the shards.", plan.shard.number, plan.shard.of),
    );
    let look = standings.look();
    caution(
        look.extensions > 0 && !look.is_early,
        &format!(
            "The run was extended after a look at its result, so its intervals are {:.2} times as wide.",
            look.widening()
        ),
    );
    caution(!standings.is_complete(), "The run is unfinished.");
    cautions
}

fn player_cautions(standings: &Standings) -> Vec<String> {
    let plan = &standings.plan;
    let mut cautions = Vec::new();
    for (player, record) in plan.players.iter().zip(&standings.results.records) {
        if !record.conduct.forfeits.is_empty() {
            cautions.push(format!(
                "Forfeits by {}, which count against it: {}.",
                player.name,
                Forfeits::text(&record.conduct.forfeits)
            ));
        }
        cautions.extend(player.strays.iter().map(|stray| format!("{} {stray}.", player.name)));
        cautions.extend(player.idle.iter().map(|idle| format!("In {}, {idle}.", player.name)));
    }
    cautions.extend(plan.why_real_clock.iter().map(|reason| format!("The games were on the real clock: {reason}.")));
    if plan.is_timed() && plan.players.iter().any(|player| player.twin) {
        cautions.push(match plan.players.iter().all(|player| player.twin) {
            true => "Every player ran on the twin, which is slower than a stamped variant.".into(),
            false => "Some players ran on the twin, which is slower than a stamped variant, and some did not.".into(),
        });
    }
    let has_move_time = plan.pairings.iter().flat_map(Pairing::limits).any(|limit| limit.move_time_ms.is_some());
    if has_move_time && plan.players.iter().any(|player| player.knobs.is_none()) {
        cautions.push(
            "An outside engine may hold back part of a move time, or overrun it; --tc makes the time equal.".into(),
        );
    }
    cautions
}
