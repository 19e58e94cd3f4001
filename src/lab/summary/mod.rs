//! What a run's games show, in words, tables and JSON. One file for each kind of question.

mod ablation;
mod comparison;
mod duel;
pub mod sweep;
pub mod tournament;

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

pub use self::duel::{TOO_FEW, figures};
use super::output::{Output, Table, joined};
use crate::lab::games::game::Cause;
use crate::lab::games::limit::Limit;
use crate::lab::runner::{Plan, Question, Standings, Tally, Unplayed};
use crate::lab::stats::{SIGNIFICANT, holm};

pub fn summarize(standings: &Standings) -> Output {
    let plan = &standings.plan;
    let mut output = match &plan.question {
        Question::Match => duel::summarize(standings),
        Question::Ablate { unplayed } => ablation::summarize(standings, unplayed),
        Question::Sweep { axes, unplayed } => sweep::summarize(standings, axes, unplayed),
        Question::Compare { depth, profiles } => comparison::summarize(standings, *depth, profiles),
        Question::Tournament => tournament::summarize(standings),
    };
    let (conditions, cautions) = (conditions(plan), cautions(standings));
    output.say(&conditions);
    cautions.iter().for_each(|caution| output.say(caution));
    let pairings = plan.pairings.iter().zip(&standings.tallies).map(|(pairing, tally)| {
        let [first, second] = plan.names(pairing);
        joined([
            json!({"label": pairing.label, "first": first, "second": second, "limit": pairing.limit}),
            tally_json(tally),
        ])
    });
    output.note(json!({
        "kind": plan.question.name(),
        "complete": standings.is_complete(),
        "conditions": conditions,
        "cautions": cautions,
        "seed": plan.seed,
        "pairings": pairings.collect::<Vec<_>>(),
        "players": plan.players,
    }));
    output
}

/// The answer of a command none of whose changes can matter.
pub fn nothing_to_play(kind: &str, unplayed: &[Unplayed]) -> Output {
    let json = json!({"kind": kind, "complete": true, "pairings": [], "unplayed": unplayed});
    let mut output = Output::sentence("No change here can matter, so no game was played.", json);
    show_unplayed(&mut output, unplayed);
    output
}

fn show_unplayed(output: &mut Output, unplayed: &[Unplayed]) {
    let mut table = Table::new(["Not played", "Why"]);
    unplayed.iter().for_each(|change| table.row([change.label.clone(), change.reason.clone()]));
    if !unplayed.is_empty() {
        output.show(table);
    }
}

fn tally_json(tally: &Tally) -> Value {
    let Tally { pentanomial, wins, draws, losses, endings, forfeits: [first, second], .. } = tally;
    let counts =
        json!({"games": tally.games(), "wins": wins, "draws": draws, "losses": losses, "pentanomial": pentanomial});
    let rest = json!({"endings": endings, "forfeits": {"first": first, "second": second}, "identical": tally.is_all_identical()});
    joined([counts, json!(pentanomial.estimate()), rest])
}

/// Each pairing's p-value, corrected for there being so many.
fn corrected_p_values(standings: &Standings) -> Vec<f64> {
    holm(&standings.tallies.iter().map(|tally| tally.pentanomial.p_value()).collect::<Vec<_>>())
}

/// A word for the first player's result.
fn finding(tally: &Tally, p_value: f64, [better, worse]: [&'static str; 2]) -> &'static str {
    match tally.wins > tally.losses {
        _ if tally.is_all_identical() => "every game identical",
        _ if p_value >= SIGNIFICANT => "cannot tell",
        true => better,
        false => worse,
    }
}

pub fn p_text(p_value: f64) -> String {
    if p_value < 0.001 { "<0.001".into() } else { format!("{p_value:.3}") }
}

/// Such as `3 crash, 1 time loss`.
fn causes_text(counts: &BTreeMap<Cause, u64>) -> String {
    counts.iter().map(|(cause, count)| format!("{count} {}", cause.words())).collect::<Vec<_>>().join(", ")
}

fn conditions(plan: &Plan) -> String {
    let mut limits: Vec<String> = plan.pairings.iter().take(2).map(|pairing| pairing.limit.to_string()).collect();
    limits.dedup();
    let openings = plan.book.as_ref().map_or("generated openings".into(), |book| {
        Path::new(&book.path).file_name().unwrap_or_default().to_string_lossy()
    });
    format!("Played at {}, on {openings}, seed {}. Intervals are 95%.", limits.join(" and at "), plan.seed)
}

/// What a reader must know before trusting the figures.
fn cautions(standings: &Standings) -> Vec<String> {
    let (plan, mut cautions) = (&standings.plan, Vec::new());
    let mut forfeits = vec![BTreeMap::new(); plan.players.len()];
    for (pairing, tally) in plan.pairings.iter().zip(&standings.tallies) {
        for (player, counts) in [pairing.first, pairing.second].into_iter().zip(&tally.forfeits) {
            counts.iter().for_each(|(cause, count)| *forfeits[player].entry(*cause).or_default() += count);
        }
    }
    for (player, counts) in plan.players.iter().zip(&forfeits).filter(|(_, counts)| !counts.is_empty()) {
        cautions.push(format!("Forfeits by {}, which count as losses: {}.", player.name, causes_text(counts)));
    }
    if plan.is_timed() && plan.players.iter().any(|player| player.twin) {
        cautions.push(match plan.players.iter().all(|player| player.twin) {
            true => "Every player ran on the twin, which is slower than a stamped variant.".into(),
            false => "Some players ran on the twin, which is slower than a stamped variant, and some did not.".into(),
        });
    }
    cautions.extend(
        plan.players.iter().flat_map(|player| player.idle.iter().map(|idle| format!("In {}, {idle}.", player.name))),
    );
    let rounds = standings.pairs.checked_sub(1).map_or(0, |last| plan.slot(last).0.saturating_add(1));
    cautions.extend(plan.opening_reuse(rounds).map(|reuse| reuse + "."));
    let has_move_time = plan.pairings.iter().any(|pairing| matches!(pairing.limit, Limit::MoveTimeMs(_)));
    if has_move_time && plan.players.iter().any(|player| player.knobs.is_none()) {
        cautions.push(
            "An outside engine may hold back part of a move time, or overrun it; --tc makes the time equal.".into(),
        );
    }
    if plan.ends_with_book() && !standings.is_decided() {
        cautions.push("The run ends with its book, since more games would repeat these.".into());
    }
    if standings.tallies.iter().any(|tally| tally.pentanomial.is_too_few()) {
        cautions.push(duel::TOO_FEW.into());
    }
    if plan.shard.of > 1 {
        cautions.push(format!("This is shard {}/{}; `merge` joins the shards.", plan.shard.number, plan.shard.of));
    }
    if !standings.is_complete() {
        cautions.push("The run is unfinished.".into());
    }
    cautions
}
