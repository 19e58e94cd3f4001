//! A record as a table and a plot of Elo against positions.

use serde_json::{Value, json};

use super::record::{Record, Round};
use crate::lab::output::Table;
use crate::lab::output::svg::{Canvas, Range};
use crate::lab::stats::interval;

const PLOT_HEIGHT: f64 = 220.0;
const KEPT_SERIES: usize = 0;
const DROPPED_SERIES: usize = 1;

/// Elo over the first champion: the sum of the matches that link the two.
#[derive(Clone, Copy)]
struct Total {
    elo: f64,
    error: f64,
}

/// Each round with its candidate's total. A match too one-sided for an interval leaves the later totals unknown.
fn totals(record: &Record) -> Vec<(&Round, Option<Total>)> {
    let mut champion = Some(Total { elo: 0.0, error: 0.0 });
    let mut totals = Vec::new();
    for round in &record.rounds {
        let estimate = round.estimate();
        let total = champion.zip(estimate.elo.zip(estimate.elo_error));
        let total = total.map(|(base, (elo, error))| Total { elo: base.elo + elo, error: base.error.hypot(error) });
        if round.kept {
            champion = total;
        }
        totals.push((round, total));
    }
    totals
}

fn millions(positions: u64) -> f64 {
    positions as f64 / 1e6
}

pub fn table(record: &Record) -> Table {
    let headings = ["Round", "Million positions", "Core-hours", "Width", "Limit", "Games", "Elo", "Kept", "Total Elo"];
    let mut table = Table::new(headings);
    for (number, (round, total)) in (1..).zip(totals(record)) {
        table.row([
            format!("{number}"),
            format!("{:.2}", millions(round.effort.positions)),
            format!("{:.2}", round.effort.core_hours),
            round.width.to_string(),
            round.limit.clone(),
            (2.0 * round.pentanomial.pairs()).to_string(),
            round.estimate().elo_text(),
            if round.kept { "yes" } else { "no" }.into(),
            interval(total.map(|total| total.elo), total.map(|total| total.error)),
        ]);
    }
    table
}

pub fn rounds_json(record: &Record) -> Vec<Value> {
    let describe = |(round, total): (&Round, Option<Total>)| {
        let estimate = round.estimate();
        let mut fields = json!(round);
        fields["elo"] = json!(estimate.elo);
        fields["elo_error"] = json!(estimate.elo_error);
        fields["total_elo"] = json!(total.map(|total| total.elo));
        fields["total_elo_error"] = json!(total.map(|total| total.error));
        fields
    };
    totals(record).into_iter().map(describe).collect()
}

/// As a file of its own.
pub fn plot(record: &Record) -> String {
    let start = (millions(record.start.positions), 0.0);
    let known: Vec<(&Round, Total)> =
        totals(record).into_iter().filter_map(|(round, total)| Some((round, total?))).collect();
    let across = Range::around(known.iter().map(|(round, _)| millions(round.effort.positions)).chain([start.0]));
    let ends = known.iter().flat_map(|(_, total)| [total.elo - total.error, total.elo + total.error]);
    let mut canvas = Canvas::new(across, Range::around(ends.chain([0.0])), PLOT_HEIGHT);
    canvas.bottom_axis("Elo against millions of positions", across.ticks());
    canvas.left_axis();
    canvas.level(0.0);
    canvas.dot(KEPT_SERIES, start, (0.0, 0.0));
    let mut champions = vec![start];
    for (round, total) in known {
        let point = (millions(round.effort.positions), total.elo);
        canvas.dot(if round.kept { KEPT_SERIES } else { DROPPED_SERIES }, point, (0.0, total.error));
        if round.kept {
            champions.push(point);
        }
    }
    canvas.line(KEPT_SERIES, &champions);
    canvas.legend(KEPT_SERIES, "champions");
    canvas.legend(DROPPED_SERIES, "candidates that did not win");
    canvas.into_file()
}
