//! Who played: each player's identity, and the knobs in which the players differ.

use crate::lab::output::Table;
use crate::lab::players::Identity;

pub fn table(players: &[Identity]) -> Table {
    let own: Vec<_> = players.iter().filter(|player| player.knobs.is_some()).map(Identity::knob_values).collect();
    let varies = |knob: &usize| own.iter().any(|values| values[*knob] != own[0][*knob]);
    let varying: Vec<usize> = (0..own.first().map_or(0, Vec::len)).filter(varies).collect();

    let mut table = Table::new(["Player", "Identity", "Knobs that differ"]);
    let first = players.iter().position(|player| player.knobs.is_some());
    for (index, player) in players.iter().enumerate() {
        let values = player.knob_values();
        // The first is given in all that any other differs in, and the others only where they differ from it.
        let shown = varying.iter().filter(|&&knob| Some(index) == first || values[knob] != own[0][knob]);
        let settings: Vec<String> = shown.map(|&knob| format!("{}={}", values[knob].0, values[knob].1)).collect();
        let knobs = if player.knobs.is_none() || settings.is_empty() { "-".into() } else { settings.join(", ") };
        table.row([player.name.clone(), facts(player), knobs]);
    }
    table
}

fn facts(player: &Identity) -> String {
    let hash = |what: &str, hash: &Option<String>| hash.as_ref().map(|hash| format!("{what} {hash:.12}"));
    let is_built_alone = player.revision.as_ref().is_none_or(|revision| revision.stand_in.is_none());
    let facts = [
        player.revision.as_ref().map(|revision| revision.shorten(&player.spec)),
        player.uci_name.clone(),
        player.bench.map(|nodes| format!("bench {nodes}")),
        player.fingerprint.map(|nodes| format!("fingerprint {nodes}")),
        player.twin.then(|| "twin".into()),
        hash("network", &player.network_sha256),
        hash("binary", &player.binary_sha256).filter(|_| is_built_alone),
        player.cpu.clone(),
    ];
    let options = player.options.iter().map(|(name, value)| format!("{name}={value}"));
    facts.into_iter().flatten().chain(options).collect::<Vec<_>>().join(", ")
}
