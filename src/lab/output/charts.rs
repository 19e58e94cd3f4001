//! The kinds of plot that findings use. A figure without an interval would look exact, so it is not drawn.

use super::svg::{Canvas, Point, Range};
use crate::lab::stats::{Estimate, Measure};

const PLOT_HEIGHT: f64 = 220.0;
const ROW_HEIGHT: f64 = 32.0;
const MOST_TICKS: usize = 10;

/// A range that holds the measures with their intervals, and `landmark`.
fn range(measures: impl Iterator<Item = Measure>, landmark: f64) -> Range {
    let ends = measures.flat_map(|Measure { value, error }| [value - error, value + error]);
    Range::around(ends.chain([landmark]))
}

/// Labelled Elo figures with their intervals, one under another.
pub fn forest(rows: &[(String, Estimate)]) -> Canvas {
    let across = range(rows.iter().filter_map(|(_, estimate)| estimate.measure()), 0.0);
    let count = rows.len().max(1) as f64;
    let mut canvas = Canvas::new(across, Range { low: 0.0, high: count }, count * ROW_HEIGHT);
    canvas.bottom_axis("Elo", across.ticks());
    canvas.mark((0.0, 0.0), (0.0, count));
    for (index, (label, estimate)) in rows.iter().enumerate() {
        let top = count - index as f64;
        canvas.label((across.low, top - 0.42), label);
        match estimate.measure() {
            Some(elo) => canvas.dot(0, (elo.value, top - 0.72), (elo.error, 0.0)),
            None => canvas.label((across.low, top - 0.85), &estimate.elo_text()),
        }
    }
    canvas
}

/// A value against the games so far, with dashed lines at `levels`.
pub fn path(points: &[Point], levels: &[f64]) -> Canvas {
    let up = Range::around(points.iter().map(|&(_, value)| value).chain(levels.iter().copied()));
    let across = Range { low: 0.0, high: points.last().map_or(0.0, |&(games, _)| games).max(10.0) };
    let mut canvas = Canvas::new(across, up, PLOT_HEIGHT);
    canvas.bottom_axis("Games", across.ticks());
    canvas.left_axis();
    for &level in levels {
        canvas.level(level);
    }
    canvas.line(0, points);
    canvas
}

/// Elo at each tick.
pub struct Curve {
    pub name: String,
    pub points: Vec<Option<Measure>>,
}

/// The ticks are evenly spaced.
pub fn curves(title: &str, ticks: &[String], curves: &[Curve]) -> Canvas {
    let across = Range { low: -0.5, high: ticks.len() as f64 - 0.5 };
    let up = range(curves.iter().flat_map(|curve| curve.points.iter().flatten().copied()), 0.0);
    let mut canvas = Canvas::new(across, up, PLOT_HEIGHT);
    let shown = ticks.iter().enumerate().step_by(ticks.len().div_ceil(MOST_TICKS).max(1));
    canvas.bottom_axis(title, shown.map(|(index, tick)| (index as f64, tick.clone())).collect());
    canvas.left_axis();
    canvas.level(0.0);
    for (series, curve) in curves.iter().enumerate() {
        // Curves are nudged apart, so that their whiskers do not hide each other.
        let nudge = 0.2 * (series as f64 + 0.5) / curves.len() as f64 - 0.1;
        let mut line = Vec::new();
        for (index, point) in curve.points.iter().enumerate() {
            let Some(elo) = point else { continue };
            let place = (index as f64 + nudge, elo.value);
            canvas.dot(series, place, (0.0, elo.error));
            line.push(place);
        }
        canvas.line(series, &line);
        if curves.len() > 1 {
            canvas.legend(series, &curve.name);
        }
    }
    canvas
}

/// A ratio across, and Elo up.
pub struct Dot {
    pub name: String,
    pub across: Measure,
    pub up: Measure,
}

pub fn scatter(title: &str, dots: &[Dot]) -> Canvas {
    let across = range(dots.iter().map(|dot| dot.across), 1.0);
    let up = range(dots.iter().map(|dot| dot.up), 0.0);
    let mut canvas = Canvas::new(across, up, PLOT_HEIGHT);
    canvas.bottom_axis(title, across.ticks());
    canvas.left_axis();
    canvas.level(0.0);
    canvas.mark((1.0, up.low), (1.0, up.high));
    for (series, Dot { name, across, up }) in dots.iter().enumerate() {
        canvas.dot(series, (across.value, up.value), (across.error, up.error));
        canvas.legend(series, name);
    }
    canvas
}
