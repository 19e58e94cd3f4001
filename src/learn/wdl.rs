//! Fitting the model behind `UCI_ShowWDL`: the chances of a win, a draw and a loss at each score and amount of material.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::train::games::PlayedGame;
use super::train::runs;
use crate::chess::Color;
use crate::eval::wdl::{Curve, KNOTS, Model, material};
use crate::lab::output::{Output, Table};

/// Larger scores say nothing about the curve, and games are adjudicated there.
const MOST_CENTIPAWNS: i32 = 600;

/// By material and score, how many moves led to a win, a draw and a loss.
type Counts = BTreeMap<(i32, i32), [f64; 3]>;

pub fn fit_to_runs(folders: &[PathBuf]) -> Result<Output> {
    let counts = count_outcomes(folders)?;
    ensure!(!counts.is_empty(), "the runs hold no scores");
    let moves = counts.values().flatten().sum::<f64>() as u64;
    let mut table = Table::new(["Material", "Midpoint", "Spread"]);
    let mut curves = Vec::new();
    for (material, Curve { midpoint, spread }) in KNOTS.into_iter().zip(fit(&counts).0) {
        table.row([material.to_string(), midpoint.to_string(), spread.to_string()]);
        curves.push(json!({"material": material, "midpoint": midpoint, "spread": spread}));
    }
    let text = format!("From {moves} moves. The figures go in src/eval/wdl.rs.");
    let mut output = Output::sentence(text, json!({"curves": curves, "moves": moves}));
    output.show(table);
    Ok(output)
}

fn count_outcomes(folders: &[PathBuf]) -> Result<Counts> {
    let mut counts = Counts::new();
    for folder in folders {
        runs::each_game(folder, |game| {
            game.iter().for_each(|game| count_game(game, &mut counts));
            Ok(())
        })?;
    }
    Ok(counts)
}

fn count_game(game: &PlayedGame, counts: &mut Counts) {
    for (position, played) in game.turns() {
        let Some(score) = played.score.map(i32::from).filter(|score| score.abs() <= MOST_CENTIPAWNS) else { continue };
        let half_points_lost = match position.side() {
            Color::White => 2 - game.white_half_points,
            Color::Black => game.white_half_points,
        };
        counts.entry((material(&position), score)).or_default()[usize::from(half_points_lost)] += 1.0;
    }
}

/// The likeliest model, to a centipawn, by hill climbing.
fn fit(counts: &Counts) -> Model {
    let rated = |model: Model| (model, log_likelihood(model, counts));
    let mut best = rated(Model::FITTED);
    for step in [16.0, 4.0, 1.0] {
        while let Some(better) = neighbours(best.0, step).into_iter().map(rated).find(|other| other.1 > best.1) {
            best = better;
        }
    }
    best.0
}

fn log_likelihood(model: Model, counts: &Counts) -> f64 {
    let mut sum = 0.0;
    for (&(material, score), counts) in counts {
        for (chance, count) in model.at(material).chances(score).into_iter().zip(counts) {
            sum += count * chance.max(1e-12).ln();
        }
    }
    sum
}

/// Each differs in one curve.
fn neighbours(model: Model, step: f64) -> Vec<Model> {
    let shifted =
        |value: f64| [value - step, value, value + step].into_iter().filter(|value| (1.0..2000.0).contains(value));
    let mut neighbours = Vec::new();
    for (knot, curve) in model.0.into_iter().enumerate() {
        for midpoint in shifted(curve.midpoint) {
            for spread in shifted(curve.spread) {
                let mut neighbour = model;
                neighbour.0[knot] = Curve { midpoint, spread };
                neighbours.push(neighbour);
            }
        }
    }
    neighbours
}

#[test]
fn the_fit_finds_the_model_that_made_the_counts() {
    let truth =
        Model([(313.0, 47.0), (150.0, 55.0), (121.0, 80.0)].map(|(midpoint, spread)| Curve { midpoint, spread }));
    let cases = [5, 20, 34, 60, 78].into_iter().flat_map(|material| (-30..=30).map(move |step| (material, 20 * step)));
    let counts = cases.map(|(material, score)| ((material, score), truth.at(material).chances(score)));
    assert_eq!(fit(&counts.collect()), truth);
}
