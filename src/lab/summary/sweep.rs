//! A curve, or a grid with its interaction.

use serde_json::json;

use super::{corrected_p_values, finding, p_text, show_unplayed, tally_json};
use crate::lab::output::{Output, Table, joined};
use crate::lab::runner::{Axis, Standings, Unplayed};
use crate::lab::stats::{Estimate, SIGNIFICANT, Z95, holm, interval, two_sided};

/// The point with these indexes of values. One that needed no games is the base, so its Elo is 0 exactly.
pub fn estimate(standings: &Standings, axes: &[Axis], indexes: &[usize]) -> Estimate {
    let label = axes.iter().zip(indexes).map(|(axis, &index)| axis.setting(index)).collect::<Vec<_>>().join(",");
    let pairing = standings.plan.pairings.iter().position(|pairing| pairing.label == label);
    match pairing.map(|pairing| &standings.tallies[pairing]) {
        Some(tally) if !tally.is_all_identical() => tally.pentanomial.estimate(),
        _ => Estimate { elo: Some(0.0), elo_error: Some(0.0), ..Estimate::default() },
    }
}

pub fn summarize(standings: &Standings, axes: &[Axis], unplayed: &[Unplayed]) -> Output {
    let plan = &standings.plan;
    let (mut table, mut points) = (Table::new(["Point", "Elo", "Games", "Corrected p", "Finding"]), Vec::new());
    for ((pairing, tally), p_value) in plan.pairings.iter().zip(&standings.tallies).zip(corrected_p_values(standings)) {
        let (elo, finding) = (tally.pentanomial.estimate().elo_text(), finding(tally, p_value, ["stronger", "weaker"]));
        table.row([pairing.label.clone(), elo, tally.games().to_string(), p_text(p_value), finding.into()]);
        points.push(joined([
            json!({"point": pairing.label, "corrected_p": p_value, "finding": finding}),
            tally_json(tally),
        ]));
    }
    let json = json!({"axes": axes, "points": points, "unplayed": unplayed, "interaction": null});
    let mut output = Output::sentence(format!("Each point against {}", plan.players[0].name), json);
    output.show(table);
    show_unplayed(&mut output, unplayed);
    if let [rows, columns] = axes {
        let mut grid =
            Table::new([format!("{} \\ {}", rows.knob, columns.knob)].into_iter().chain(columns.values.clone()));
        for (row, value) in rows.values.iter().enumerate() {
            let cells = (0..columns.values.len()).map(|column| estimate(standings, axes, &[row, column]).elo_text());
            grid.row([value.clone()].into_iter().chain(cells));
        }
        output.show(grid);
        interaction(standings, axes, &mut output);
    }
    output.say("The best of several points looks better than it is; confirm it in a match with another seed.");
    output
}

/// How far a point is from the sum of what its two settings give alone, each taken from its knob's first value.
struct Contrast {
    label: String,
    elo: f64,
    error: f64,
}

/// Points share their openings. Treating them as independent errs, if at all, toward finding nothing.
fn contrasts(axes: &[Axis], at: impl Fn(usize, usize) -> Estimate) -> Vec<Contrast> {
    let contrast = |(row, column)| {
        let (mut elo, mut variance) = (0.0, 0.0);
        for (corner, sign) in [(at(row, column), 1.0), (at(row, 0), -1.0), (at(0, column), -1.0), (at(0, 0), 1.0)] {
            (elo, variance) = (elo + sign * corner.elo?, variance + corner.elo_error?.powi(2));
        }
        let label = format!("{} with {}", axes[0].setting(row), axes[1].setting(column));
        (variance > 0.0).then(|| Contrast { label, elo, error: variance.sqrt() })
    };
    let points = (1..axes[0].values.len()).flat_map(|row| (1..axes[1].values.len()).map(move |column| (row, column)));
    points.filter_map(contrast).collect()
}

fn interaction(standings: &Standings, axes: &[Axis], output: &mut Output) {
    let contrasts = contrasts(axes, |row, column| estimate(standings, axes, &[row, column]));
    let p_values =
        holm(&contrasts.iter().map(|contrast| two_sided(Z95 * contrast.elo / contrast.error)).collect::<Vec<_>>());
    let Some((Contrast { label, elo, error }, p_value)) =
        contrasts.iter().zip(p_values).min_by(|a, b| a.1.total_cmp(&b.1))
    else {
        return output.say("These games are too few, or too one-sided, to say whether the knobs interact.");
    };
    let interacts = p_value < SIGNIFICANT;
    output.say(format!(
        "{}: {label} gives {} Elo beyond the sum of the two changes alone (corrected p {}).",
        if interacts { "The knobs interact" } else { "No interaction shows" },
        interval(Some(*elo), Some(*error)),
        p_text(p_value)
    ));
    output.note(json!({"interaction": {"interacts": interacts, "point": label, "elo": elo, "elo_error": error, "corrected_p": p_value}}));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_contrast_is_what_the_two_effects_leave_unexplained() {
        let axes = ["a", "b"].map(|knob| Axis { knob: knob.into(), values: vec!["0".into(), "1".into()] });
        let contrast = |both: f64| {
            let at = |row: usize, column: usize| Estimate {
                elo: Some([[0.0, 30.0], [20.0, both]][row][column]),
                elo_error: Some(5.0),
                ..Estimate::default()
            };
            contrasts(&axes, at).iter().map(|contrast| (contrast.elo, contrast.error)).collect::<Vec<_>>()
        };
        assert_eq!(contrast(50.0), [(0.0, 10.0)]);
        assert_eq!(contrast(30.0), [(-20.0, 10.0)]);
    }
}
