//! Fitting the model behind `UCI_ShowWDL`: the chances of a win, a draw and a loss at each score.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::chess::Color;
use crate::eval::wdl::Model;
use crate::lab::output::Output;
use crate::lab::runs::LogReader;

/// Larger scores say nothing about the curve, and games are adjudicated there.
const MOST_CENTIPAWNS: i32 = 600;

/// How many moves with each score led to a win, a draw and a loss.
type Counts = BTreeMap<i32, [f64; 3]>;

pub fn fit_to_runs(folders: &[PathBuf]) -> Result<Output> {
    let counts = count_outcomes(folders)?;
    ensure!(!counts.is_empty(), "the runs hold no scores");
    let Model { midpoint, spread } = fit(&counts);
    let moves = counts.values().flatten().sum::<f64>() as u64;
    let text = format!("From {moves} moves: midpoint {midpoint}, spread {spread}. They go in src/eval/wdl.rs.");
    Ok(Output::sentence(text, json!({"midpoint": midpoint, "spread": spread, "moves": moves})))
}

fn count_outcomes(folders: &[PathBuf]) -> Result<Counts> {
    let mut counts = Counts::new();
    for folder in folders {
        let mut log = LogReader::open(folder)?;
        while let Some(pair) = log.next_pair()? {
            let first_mover = pair.position()?.side();
            for game in &pair.games {
                let movers = [first_mover, !first_mover].into_iter().cycle();
                for (mover, evaluation) in movers.zip(game.evaluations.split_whitespace()) {
                    let Some(score) = centipawns(evaluation) else { continue };
                    let half_points_lost = match mover {
                        Color::White => 2 - game.white_half_points,
                        Color::Black => game.white_half_points,
                    };
                    counts.entry(score).or_default()[usize::from(half_points_lost)] += 1.0;
                }
            }
        }
    }
    Ok(counts)
}

/// From such as `+0.25/12`.
fn centipawns(evaluation: &str) -> Option<i32> {
    let pawns: f64 = evaluation.split_once('/')?.0.parse().ok()?;
    Some((100.0 * pawns).round() as i32).filter(|score| (-MOST_CENTIPAWNS..=MOST_CENTIPAWNS).contains(score))
}

/// The likeliest model, to a centipawn, by hill climbing.
fn fit(counts: &Counts) -> Model {
    let mut best = Model::FITTED;
    for step in [16.0, 4.0, 1.0] {
        let is_likelier = |model: Model, than: Model| log_likelihood(model, counts) > log_likelihood(than, counts);
        while let Some(better) = neighbours(best, step).into_iter().find(|&model| is_likelier(model, best)) {
            best = better;
        }
    }
    best
}

fn log_likelihood(model: Model, counts: &Counts) -> f64 {
    let mut sum = 0.0;
    for (&score, counts) in counts {
        for (chance, count) in model.chances(score).into_iter().zip(counts) {
            sum += count * chance.max(1e-12).ln();
        }
    }
    sum
}

fn neighbours(model: Model, step: f64) -> Vec<Model> {
    let shifted =
        |value: f64| [value - step, value, value + step].into_iter().filter(|value| (1.0..2000.0).contains(value));
    let mut neighbours = Vec::new();
    for midpoint in shifted(model.midpoint) {
        neighbours.extend(shifted(model.spread).map(|spread| Model { midpoint, spread }));
    }
    neighbours
}

#[test]
fn the_fit_finds_the_model_that_made_the_counts() {
    let truth = Model { midpoint: 213.0, spread: 47.0 };
    assert_eq!(fit(&(-60..=60).map(|tens| (10 * tens, truth.chances(10 * tens))).collect()), truth);
}
