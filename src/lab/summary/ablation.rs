//! Techniques, ranked.

use serde_json::json;

use super::{corrected_p_values, finding, p_text, show_unplayed, tally_json};
use crate::lab::output::{Output, Table, joined};
use crate::lab::runner::{Standings, Unplayed};

pub fn summarize(standings: &Standings, unplayed: &[Unplayed]) -> Output {
    let (plan, p_values) = (&standings.plan, corrected_p_values(standings));
    let (mut table, mut rows) =
        (Table::new(["Technique", "Is", "Worth in Elo", "Games", "Corrected p", "Finding"]), Vec::new());
    for index in standings.ranking() {
        let (pairing, tally, p_value) = (&plan.pairings[index], &standings.tallies[index], p_values[index]);
        let (is_on, finding) = (pairing.first == 0, finding(tally, p_value, ["gains", "loses"]));
        table.row([
            pairing.label.clone(),
            if is_on { "on" } else { "off" }.into(),
            if tally.is_all_identical() { "0".into() } else { tally.pentanomial.estimate().elo_text() },
            tally.games().to_string(),
            p_text(p_value),
            finding.into(),
        ]);
        let row = json!({"technique": pairing.label, "on": is_on, "corrected_p": p_value, "finding": finding});
        rows.push(joined([row, tally_json(tally)]));
    }
    let heading = format!("What each technique is worth in {}: with it, against without it", plan.players[0].name);
    let mut output = Output::sentence(heading, json!({"techniques": rows, "unplayed": unplayed}));
    output.show(table);
    show_unplayed(&mut output, unplayed);
    output.say(format!(
        "Findings are corrected for {} comparisons, by Holm's method; intervals are not.",
        p_values.len()
    ));
    output
}
