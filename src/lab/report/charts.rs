//! The charts that a run's question calls for.

use crate::lab::analysis::speed::Profile;
use crate::lab::output::svg::{Canvas, Point, Range};
use crate::lab::runner::{Axis, Question, Standings};
use crate::lab::stats::{Estimate, Sprt};
use crate::lab::summary::{sweep, tournament};

const PLOT_HEIGHT: f64 = 220.0;
const ROW_HEIGHT: f64 = 32.0;

/// Headings and SVG.
pub fn all(standings: &Standings, trace: &[Point]) -> Vec<(String, String)> {
    let plan = &standings.plan;
    let mut charts = vec![("Elo, with 95% intervals".into(), forest(&forest_rows(standings)).finish())];
    charts.extend(plan.sprt.map(|_| ("Log-likelihood ratio".into(), llr_trace(trace))));
    charts.extend(match &plan.question {
        Question::Sweep { axes, .. } => {
            Some((format!("Elo against {}", plan.players[0].name), curves(standings, axes)))
        }
        Question::Compare { profiles, .. } => {
            Some(("Elo at equal nodes, against speed".into(), scatter(standings, profiles)))
        }
        _ => None,
    });
    charts
}

fn forest_rows(standings: &Standings) -> Vec<(String, Estimate)> {
    let row =
        |index: usize| (standings.plan.pairings[index].label.clone(), standings.tallies[index].pentanomial.estimate());
    match standings.plan.question {
        Question::Tournament => tournament::ratings(standings)
            .into_iter()
            .map(|rating| {
                (rating.name, Estimate { elo: Some(rating.elo), elo_error: rating.elo_error, ..Estimate::default() })
            })
            .collect(),
        Question::Ablate { .. } => standings.ranking().into_iter().map(row).collect(),
        _ => (0..standings.tallies.len()).map(row).collect(),
    }
}

/// The Elo and its half-width. A point without an interval would look exact, so it is not drawn.
fn drawable(estimate: &Estimate) -> Option<(f64, f64)> {
    Some((estimate.elo?, estimate.elo_error?))
}

fn elo_range<'a>(estimates: impl IntoIterator<Item = &'a Estimate>) -> Range {
    Range::around(
        estimates.into_iter().filter_map(drawable).flat_map(|(elo, error)| [elo - error, elo + error]).chain([0.0]),
    )
}

/// Labelled Elo figures with their intervals, as a file of its own.
pub fn forest_file(rows: &[(String, Estimate)]) -> String {
    forest(rows).into_file()
}

fn forest(rows: &[(String, Estimate)]) -> Canvas {
    let (across, count) = (elo_range(rows.iter().map(|(_, estimate)| estimate)), rows.len().max(1) as f64);
    let mut canvas = Canvas::new(across, Range { low: 0.0, high: count }, count * ROW_HEIGHT);
    canvas.bottom_axis("Elo", across.ticks());
    canvas.mark((0.0, 0.0), (0.0, count));
    for (index, (label, estimate)) in rows.iter().enumerate() {
        let top = count - index as f64;
        canvas.label((across.low, top - 0.42), label);
        if let Some((elo, error)) = drawable(estimate) {
            canvas.dot(0, (elo, top - 0.72), (error, 0.0));
        } else {
            canvas.label((across.low, top - 0.85), &estimate.elo_text());
        }
    }
    canvas
}

fn llr_trace(trace: &[Point]) -> String {
    let up = Range::around(trace.iter().map(|point| point.1).chain([-Sprt::BOUND, Sprt::BOUND]));
    let across = Range { low: 0.0, high: trace.last().map_or(0.0, |point| point.0).max(10.0) };
    let mut canvas = Canvas::new(across, up, PLOT_HEIGHT);
    canvas.bottom_axis("Games", across.ticks());
    canvas.left_axis();
    canvas.level(Sprt::BOUND);
    canvas.level(-Sprt::BOUND);
    canvas.line(0, trace);
    canvas.finish()
}

/// The first knob's values run across, evenly spaced, with a curve for each value of the second.
fn curves(standings: &Standings, axes: &[Axis]) -> String {
    let (values, count) = (&axes[0].values, axes.get(1).map_or(1, |axis| axis.values.len()));
    let curve = |series| (0..values.len()).map(|index| sweep::estimate(standings, axes, &[index, series])).collect();
    let curves: Vec<Vec<Estimate>> = (0..count).map(curve).collect();
    let across = Range { low: -0.5, high: values.len() as f64 - 0.5 };
    let mut canvas = Canvas::new(across, elo_range(curves.iter().flatten()), PLOT_HEIGHT);
    let ticks = values.iter().enumerate().step_by(values.len().div_ceil(10));
    canvas.bottom_axis(&axes[0].knob, ticks.map(|(index, value)| (index as f64, value.clone())).collect());
    canvas.left_axis();
    canvas.level(0.0);
    for (series, curve) in curves.iter().enumerate() {
        // Curves are nudged apart, so that their whiskers do not hide each other.
        let (nudge, mut line) = (0.2 * (series as f64 + 0.5) / count as f64 - 0.1, Vec::new());
        for (index, estimate) in curve.iter().enumerate() {
            if let Some((elo, error)) = drawable(estimate) {
                canvas.dot(series, (index as f64 + nudge, elo), (0.0, error));
                line.push((index as f64 + nudge, elo));
            }
        }
        canvas.line(series, &line);
        if let Some(axis) = axes.get(1) {
            canvas.legend(series, &axis.setting(series));
        }
    }
    canvas.finish()
}

fn scatter(standings: &Standings, profiles: &[Profile]) -> String {
    let estimates: Vec<_> = standings.tallies.iter().step_by(2).map(|tally| tally.pentanomial.estimate()).collect();
    let speeds: Vec<_> =
        profiles[1..].iter().map(|profile| profile.speed.speed_ratio.zip(profile.speed.speed_ratio_error)).collect();
    let across =
        Range::around(speeds.iter().flatten().flat_map(|(ratio, error)| [ratio - error, ratio + error]).chain([1.0]));
    let mut canvas = Canvas::new(across, elo_range(&estimates), PLOT_HEIGHT);
    canvas.bottom_axis(&format!("Speed, as a ratio to {}", standings.plan.players[0].name), across.ticks());
    canvas.left_axis();
    canvas.level(0.0);
    canvas.mark((1.0, canvas.up.low), (1.0, canvas.up.high));
    for (series, (speed, estimate)) in speeds.into_iter().zip(&estimates).enumerate() {
        if let Some(((ratio, ratio_error), (elo, error))) = speed.zip(drawable(estimate)) {
            canvas.dot(series, (ratio, elo), (ratio_error, error));
            canvas.legend(series, &standings.plan.players[series + 1].name);
        }
    }
    canvas.finish()
}
