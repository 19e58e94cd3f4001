//! Variants beside a baseline.

use serde_json::json;

use super::tally_json;
use crate::lab::analysis::speed::Profile;
use crate::lab::output::{Output, Table, joined, percent};
use crate::lab::runner::{Standings, Tally};

pub fn summarize(standings: &Standings, depth: u32, profiles: &[Profile]) -> Output {
    let (plan, mut rows) = (&standings.plan, Vec::new());
    let (nodes, time) = (format!("Nodes to depth {depth}"), format!("Time to depth {depth}"));
    let mut table =
        Table::new(["Variant", "Elo, equal nodes", "Speed", "Elo, equal time", &nodes, &time, "In quiescence"]);
    let games = [None].into_iter().chain(standings.tallies.as_chunks().0.iter().map(Some));
    for ((player, Profile { speed, to_depth }), games) in plan.players.iter().zip(profiles).zip(games) {
        let elo = |tally: &Tally| {
            if tally.is_all_identical() { "0 (identical)".into() } else { tally.pentanomial.estimate().elo_text() }
        };
        let [at_nodes, at_time] =
            games.map_or(["0".into(), "0".into()], |games: &[Tally; 2]| games.each_ref().map(elo));
        table.row([
            player.name.clone(),
            at_nodes,
            if games.is_some() { speed.ratio_text() } else { "1".into() },
            at_time,
            to_depth.nodes.to_string(),
            format!("{:.0} ms", 1000.0 * to_depth.seconds),
            to_depth.quiescence_share().map_or("-".into(), percent),
        ]);
        let figures = json!({
            "nodes_to_depth": to_depth.nodes,
            "seconds_to_depth": to_depth.seconds,
            "quiescence_share": to_depth.quiescence_share(),
            "equal_nodes": games.map(|games| tally_json(&games[0])),
            "equal_time": games.map(|games| tally_json(&games[1])),
        });
        rows.push(joined([json!({"name": player.name}), json!(speed), figures]));
    }
    let (baseline, games) = (&plan.players[0].name, standings.tallies.last().map_or(0, Tally::games));
    let heading =
        format!("Against {baseline}, at {} nodes a second; {games} games for each Elo figure", profiles[0].speed.nps);
    let mut output = Output::sentence(heading, json!({"baseline": baseline, "depth": depth, "variants": rows}));
    output.show(table);
    output
}
