//! `wdl`: fitting the model behind `UCI_ShowWDL`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::chess::Color;
use crate::eval::wdl::Model;
use crate::lab::output::Output;
use crate::lab::runner::LogReader;
use crate::lab::system::pool::Pool;

/// Larger scores say nothing about the curve, and games are adjudicated there.
const MOST_CENTIPAWNS: i32 = 600;

/// How many moves with each score led to a win, a draw and a loss.
type Counts = BTreeMap<i32, [f64; 3]>;

/// Fit the chances of a win, a draw and a loss to the scores in self-play runs.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab wdl runs/match-1")]
pub struct Wdl {
    /// Runs of a player against itself.
    #[arg(value_name = "RUN", required = true)]
    folders: Vec<PathBuf>,
}

impl Wdl {
    pub fn run(self, _: &Pool) -> Result<Output> {
        let mut counts = Counts::new();
        for folder in &self.folders {
            let mut log = LogReader::open(folder)?;
            while let Some(pair) = log.next_pair()? {
                let white_starts = pair.position()?.side() == Color::White;
                for game in &pair.games {
                    for (ply, evaluation) in game.evaluations.split_whitespace().enumerate() {
                        let is_white = white_starts == (ply % 2 == 0);
                        let outcome = if is_white { 2 - game.white_half_points } else { game.white_half_points };
                        if let Some(score) = centipawns(evaluation) {
                            counts.entry(score).or_default()[usize::from(outcome)] += 1.0;
                        }
                    }
                }
            }
        }
        ensure!(!counts.is_empty(), "the runs hold no scores");
        let (Model { midpoint, spread }, moves) = (fit(&counts), counts.values().flatten().sum::<f64>() as u64);
        let text = format!("From {moves} moves: midpoint {midpoint}, spread {spread}. They go in src/wdl.rs.");
        Ok(Output::sentence(text, json!({"midpoint": midpoint, "spread": spread, "moves": moves})))
    }
}

fn centipawns(evaluation: &str) -> Option<i32> {
    let pawns: f64 = evaluation.split_once('/')?.0.parse().ok()?;
    Some((100.0 * pawns).round() as i32).filter(|score| (-MOST_CENTIPAWNS..=MOST_CENTIPAWNS).contains(score))
}

/// The likeliest model, to a centipawn, by hill climbing.
fn fit(counts: &Counts) -> Model {
    let likelihood = |model: Model| -> f64 {
        let terms = counts.iter().flat_map(|(&score, counts)| model.chances(score).into_iter().zip(counts));
        terms.map(|(chance, count)| count * chance.max(1e-12).ln()).sum()
    };
    let mut best = Model::FITTED;
    for step in [16.0, 4.0, 1.0] {
        let shifts = [-step, 0.0, step];
        let neighbours = |Model { midpoint, spread }| {
            shifts.into_iter().flat_map(move |a| shifts.map(|b| Model { midpoint: midpoint + a, spread: spread + b }))
        };
        let is_sane = |model: &Model| [model.midpoint, model.spread].iter().all(|value| (1.0..2000.0).contains(value));
        while let Some(better) = neighbours(best).filter(is_sane).find(|&model| likelihood(model) > likelihood(best)) {
            best = better;
        }
    }
    best
}

#[test]
fn the_fit_finds_the_model_that_made_the_counts() {
    let truth = Model { midpoint: 213.0, spread: 47.0 };
    assert_eq!(fit(&(-60..=60).map(|tens| (10 * tens, truth.chances(10 * tens))).collect()), truth);
}
