//! `sweep`: which value of a knob or an option is best, and do two of them interact?

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::rows::{Row, Rows};
use super::table::unplayed_table;
use super::{Change, Unplayed, Weighing};
use crate::lab::experiments::estimates::Estimates;
use crate::lab::output::charts::{self, Curve};
use crate::lab::output::{Findings, Output, Table, p_text};
use crate::lab::players::limit::Limit;
use crate::lab::players::{Player, Setting};
use crate::lab::runs::Standings;
use crate::lab::stats::shared_openings::{Term, weighted_sum};
use crate::lab::stats::{Correction, Measure};

const MOST_VALUES: usize = 32;

/// Each pairing is a point of the grid against the base, who is the first player of all.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sweep {
    axes: Vec<Axis>,
    pub unplayed: Vec<Unplayed>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Axis {
    /// Or `option.NAME`.
    knob: String,
    values: Vec<String>,
}

impl Axis {
    /// Reads `KNOB=A,B,C`.
    fn parse(text: &str) -> Result<Self> {
        let (knob, typed) = text.split_once('=').with_context(|| format!("{text:?} is not KNOB=A,B,C"))?;
        let mut values = Vec::new();
        for value in typed.split(',') {
            let value = Setting::new(knob, value.trim())?.value;
            ensure!(!values.contains(&value), "{knob} has the value {value} twice");
            ensure!(values.len() < MOST_VALUES, "a knob may have at most {MOST_VALUES} values");
            values.push(value);
        }
        Ok(Self { knob: knob.into(), values })
    }

    fn settings(&self) -> impl Iterator<Item = Setting> + Clone {
        self.values.iter().map(|value| Setting { key: self.knob.clone(), value: value.clone() })
    }
}

/// `axes` has one or two.
pub fn add_changes(weighing: &mut Weighing, axes: &[String]) -> Result<Sweep> {
    let axes: Vec<Axis> = axes.iter().map(|text| Axis::parse(text)).collect::<Result<_>>()?;
    if let [rows, columns] = &axes[..] {
        ensure!(!rows.knob.eq_ignore_ascii_case(&columns.knob), "a grid needs two different knobs");
    }
    for point in grid(&axes).into_iter().flatten() {
        let player = weighing.base.with(&point)?;
        match why_no_games(&player, &weighing.base, weighing.limit()) {
            Some(reason) => weighing.unplayed.push(Unplayed { label: player.name, reason }),
            None => weighing.changes.push(Change::to(player)),
        }
    }
    Ok(Sweep { axes, unplayed: weighing.unplayed.clone() })
}

/// Each point's settings, by row and then by column. One axis gives one column.
fn grid(axes: &[Axis]) -> Vec<Vec<Vec<Setting>>> {
    let row = |first: Setting| match axes.get(1) {
        Some(columns) => columns.settings().map(|second| vec![first.clone(), second]).collect(),
        None => vec![vec![first]],
    };
    axes[0].settings().map(row).collect()
}

fn why_no_games(player: &Player, base: &Player, limit: Limit) -> Option<String> {
    let idle = |setting: &Setting| player.idle_reason(setting, limit);
    let reasons: Vec<String> = player.settings_from(base)?.iter().map(idle).collect::<Option<_>>()?;
    Some(if reasons.is_empty() { "the base itself".into() } else { reasons.join("; ") })
}

/// A place in the grid.
#[derive(Clone)]
enum Cell {
    /// It plays as the base does.
    Base,
    Played(Box<Row>),
    /// The run has no pairing for it, as only an edited log can have.
    Missing,
}

impl Cell {
    fn text(&self) -> String {
        match self {
            Self::Base => "0 (the base)".into(),
            Self::Played(row) => row.figures.elo_text(),
            Self::Missing => "-".into(),
        }
    }

    fn measure(&self) -> Option<Measure> {
        match self {
            Self::Base => Some(Measure::exact(0.0)),
            Self::Played(row) => row.figures.estimate.measure(),
            Self::Missing => None,
        }
    }
}

/// How far a point is from the sum of what its two settings give alone, each taken from its knob's first value.
#[derive(Serialize)]
struct GridInteraction {
    interacts: bool,
    point: String,
    elo: f64,
    elo_error: f64,
    corrected_p: f64,
}

#[derive(Serialize)]
struct Point {
    point: String,
    #[serde(flatten)]
    row: Row,
}

#[derive(Serialize)]
pub struct Survey {
    #[serde(flatten)]
    sweep: Sweep,
    points: Vec<Point>,
    /// At the largest size, as is the interaction.
    #[serde(skip)]
    cells: Vec<Vec<Cell>>,
    interaction: Option<GridInteraction>,
    #[serde(flatten)]
    rows: Rows,
}

impl Sweep {
    pub fn is_whole(&self) -> bool {
        (1..=2).contains(&self.axes.len()) && self.axes.iter().all(|axis| !axis.values.is_empty())
    }

    pub fn findings(&self, standings: &Standings, estimates: &Estimates) -> Survey {
        let rows = Rows::of(standings, estimates);
        let cell = |point: &Vec<Setting>| {
            let label = Setting::list(point);
            match rows.all.iter().filter(|row| row.label == label).max_by_key(|row| row.nodes) {
                Some(row) => Cell::Played(Box::new(row.clone())),
                None if self.unplayed.iter().any(|unplayed| unplayed.label == label) => Cell::Base,
                None => Cell::Missing,
            }
        };
        let cells: Vec<Vec<Cell>> = grid(&self.axes).iter().map(|row| row.iter().map(cell).collect()).collect();
        Survey {
            sweep: self.clone(),
            points: rows.all.iter().map(|row| Point { point: row.label.clone(), row: row.clone() }).collect(),
            interaction: self.clearest_interaction(standings, estimates, &cells),
            cells,
            rows,
        }
    }

    fn clearest_interaction(
        &self,
        standings: &Standings,
        estimates: &Estimates,
        cells: &[Vec<Cell>],
    ) -> Option<GridInteraction> {
        let mut scores = vec![Vec::new(); standings.plan.pairings.len()];
        for outcome in &standings.results.outcomes {
            scores[outcome.credits[0].pairing].push((outcome.round, f64::from(outcome.half_points) / 4.0));
        }
        let excess = |row: usize, column: usize| {
            let mut terms = Vec::new();
            let mut speed_errors = Vec::new();
            for (row, column, weight) in [(row, column, 1.0), (row, 0, -1.0), (0, column, -1.0), (0, 0, 1.0)] {
                match &cells[row][column] {
                    Cell::Base => {}
                    Cell::Played(found) if found.figures.void => return None,
                    Cell::Played(found) => {
                        terms.push(Term { weight, scores: scores[found.pairing].clone() });
                        speed_errors.push(estimates.pairings[found.pairing].evidence.speed_error);
                    }
                    Cell::Missing => return None,
                }
            }
            let speed_error = speed_errors.into_iter().fold(0.0, f64::hypot);
            let sum = weighted_sum(&terms)? + Measure { value: 0.0, error: speed_error };
            Some(Measure { error: sum.error * standings.look().widening(), ..sum })
        };
        let mut found = Vec::new();
        for (row, points) in grid(&self.axes).iter().enumerate().skip(1) {
            for (column, point) in points.iter().enumerate().skip(1) {
                found.extend(excess(row, column).map(|elo| (format!("{} with {}", point[0], point[1]), elo)));
            }
        }
        let correction = Correction::new(&found.iter().map(|(_, elo)| elo.p_value()).collect::<Vec<_>>());
        let clearest = (0..found.len()).min_by(|&a, &b| found[a].1.p_value().total_cmp(&found[b].1.p_value()))?;
        let (point, elo) = found.swap_remove(clearest);
        Some(GridInteraction {
            interacts: correction.is_found(clearest),
            point,
            elo: elo.value,
            elo_error: correction.interval(clearest, elo).error,
            corrected_p: correction.p_values[clearest],
        })
    }
}

impl Findings for Survey {
    fn render(&self, output: &mut Output) {
        let axes = &self.sweep.axes;
        output.say(format!("Each point against {}", self.rows.base));
        output.show(self.rows.table());
        output.show(unplayed_table(&self.sweep.unplayed));
        self.rows.render_notes(output);
        if let [rows, columns] = &axes[..] {
            self.render_grid(rows, columns, output);
        }
        let names = axes
            .get(1)
            .map_or(vec![String::new()], |axis| axis.settings().map(|setting| setting.to_string()).collect());
        let curve = |(column, name)| Curve {
            name,
            points: self.cells.iter().map(|row: &Vec<Cell>| Cell::measure(&row[column])).collect(),
        };
        let curves: Vec<Curve> = names.into_iter().enumerate().map(curve).collect();
        output.plot(format!("Elo against {}", self.rows.base), charts::curves(&axes[0].knob, &axes[0].values, &curves));
        output.say("The best of several points looks better than it is; confirm it in a match with another seed.");
    }
}

impl Survey {
    fn render_grid(&self, rows: &Axis, columns: &Axis, output: &mut Output) {
        let corner = format!("{} \\ {}", rows.knob, columns.knob);
        let mut table = Table::new([corner].into_iter().chain(columns.values.clone()));
        for (value, cells) in rows.values.iter().zip(&self.cells) {
            table.row([value.clone()].into_iter().chain(cells.iter().map(Cell::text)));
        }
        if self.rows.has_sizes() {
            output.say("At the largest size:");
        }
        output.show(table);
        output.say(match &self.interaction {
            None => "These games are too few, or too one-sided, to say whether the knobs interact.".into(),
            Some(GridInteraction { interacts, point, elo, elo_error, corrected_p }) => format!(
                "{}: {point} gives {} Elo beyond the sum of the two changes alone (corrected p {}).",
                if *interacts { "The knobs interact" } else { "No interaction shows" },
                Measure { value: *elo, error: *elo_error }.text(),
                p_text(*corrected_p)
            ),
        });
    }
}
