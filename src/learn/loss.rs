//! How well networks predict games that they have not learned from, by the number of pieces.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use serde_json::json;

use super::origin::Origin;
use super::train::example::Example;
use super::train::games::{PlayedGame, Reader};
use super::train::gradient::Tiled;
use super::train::labels::{ENDING_PIECES, Labels, MIDDLEGAME_PIECES};
use super::train::model::Model;
use super::train::samples;
use crate::lab::output::{Output, Table};
use crate::lab::stats::Measure;
use crate::lab::stats::clusters::ClusteredMean;
use crate::lab::system::pool::Pool;

/// The fewest and the most pieces of each column.
const STAGES: [(i32, i32); 4] =
    [(2, 32), (MIDDLEGAME_PIECES + 1, 32), (ENDING_PIECES + 1, MIDDLEGAME_PIECES), (2, ENDING_PIECES)];
/// Squared errors are shown in thousandths.
const SHOWN_SCALE: f64 = 1000.0;

/// For the baseline, its squared errors. For another network, what it adds to those.
struct Row {
    name: String,
    weights: Tiled,
    by_stage: [ClusteredMean; STAGES.len()],
}

/// `lambda` is that of the targets; with 1 they are the games' results.
pub fn compare(baseline: &Origin, networks: &[PathBuf], data: &[PathBuf], lambda: f32, pool: &Pool) -> Result<Output> {
    let others = networks.iter().cloned().map(Origin::File);
    let mut rows = [baseline.clone()].into_iter().chain(others).map(Row::new).collect::<Result<Vec<_>>>()?;
    for path in data {
        add_file(&mut rows, path, Labels::everywhere(lambda, 0.0), pool).with_context(|| path.display().to_string())?;
    }
    let all = &rows[0].by_stage[0];
    ensure!(all.values() > 0, "the games have no quiet position with a score");
    let text = format!(
        "Mean squared error in expected result, times 1000, on {} quiet positions of {} games. \
         The rows below the first are differences from it, and less is better.",
        all.values(),
        all.clusters()
    );
    let networks: Vec<_> = rows.iter().map(Row::json).collect();
    let mut output =
        Output::sentence(text, json!({"positions": all.values(), "games": all.clusters(), "networks": networks}));
    output.show(table(&rows));
    Ok(output)
}

fn add_file(rows: &mut [Row], path: &Path, labels: Labels, pool: &Pool) -> Result<()> {
    let mut reader = Reader::open(path)?;
    while let Some(game) = reader.next_game()? {
        pool.check_interrupt()?;
        add_game(rows, &game, labels)?;
    }
    Ok(())
}

fn add_game(rows: &mut [Row], game: &PlayedGame, labels: Labels) -> Result<()> {
    let mut examples = Vec::new();
    samples::each_in_game(game, labels, true, &mut |sample| {
        examples.push(Example::new(sample, labels));
        Ok(())
    })?;
    let [baseline, others @ ..] = rows else { return Ok(()) };
    let own_errors: Vec<f64> = baseline.weights.squared_errors(&examples).collect();
    baseline.add(&examples, &own_errors);
    for row in others {
        let errors = row.weights.squared_errors(&examples).zip(&own_errors);
        row.add(&examples, &errors.map(|(error, own)| error - own).collect::<Vec<_>>());
    }
    Ok(())
}

fn table(rows: &[Row]) -> Table {
    let stages = STAGES.iter().skip(1).map(|(fewest, most)| format!("{fewest} to {most} pieces"));
    let mut table = Table::new(["Network".into(), "All".into()].into_iter().chain(stages));
    for (index, row) in rows.iter().enumerate() {
        let text = |Measure { value, error }| match index {
            0 => format!("{value:.2} ± {error:.2}"),
            _ => format!("{value:+.2} ± {error:.2}"),
        };
        let cells =
            row.by_stage.iter().map(|stage| stage.measure().map_or("-".into(), |loss| text(loss.scaled(SHOWN_SCALE))));
        table.row([row.name.clone()].into_iter().chain(cells));
    }
    table
}

impl Row {
    fn new(origin: Origin) -> Result<Self> {
        let network = origin.network()?.context("the handcrafted evaluator is no network")?;
        let name = if let Origin::File(path) = origin { path.display().to_string() } else { "shipped".into() };
        let model = Model::from_file(&network).map_err(Error::msg)?;
        Ok(Self { name, weights: Tiled::of(&model), by_stage: Default::default() })
    }

    /// The positions of one game are far from independent, so they count as a cluster.
    fn add(&mut self, examples: &[Example], errors: &[f64]) {
        for ((fewest, most), stage) in STAGES.into_iter().zip(&mut self.by_stage) {
            let is_in_stage = |example: &Example| (fewest..=most).contains(&(example.piece_count() as i32));
            stage.add(examples.iter().zip(errors).filter(|(example, _)| is_in_stage(example)).map(|(_, &error)| error));
        }
    }

    fn json(&self) -> serde_json::Value {
        let stage = |((fewest, most), stage): ((i32, i32), &ClusteredMean)| json!({"fewest_pieces": fewest, "most_pieces": most, "loss": stage.measure()});
        json!({"name": self.name, "stages": STAGES.into_iter().zip(&self.by_stage).map(stage).collect::<Vec<_>>()})
    }
}
