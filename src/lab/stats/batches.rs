//! Least squares on readings that come in batches, within which they may err together.

use std::collections::BTreeMap;

use super::matrix::{Matrix, add_multiple, dot};
use super::{Measure, student_95};

/// Keeps the fit solvable while there are fewer readings than terms.
const RIDGE: f64 = 1e-6;

/// A sum of terms, with noise.
pub struct Reading {
    /// For each term: 1, -1 or 0.
    pub signs: Vec<f64>,
    pub value: f64,
    pub batch: u64,
}

/// Each term, or `None` if no reading has it. An error that the readings are too few to tell is infinite.
///
/// The error comes from how the batches differ, or from how the single readings do if that gives more.
pub fn fit(terms: usize, readings: &[Reading]) -> Vec<Option<Measure>> {
    let mut curvature = Matrix::zero(terms);
    let mut sums = vec![0.0; terms];
    for term in 0..terms {
        curvature[(term, term)] = RIDGE;
    }
    for reading in readings {
        curvature.add_outer_product(&reading.signs, 1.0);
        add_multiple(&mut sums, &reading.signs, reading.value);
    }
    let Some(inverse) = curvature.inverse() else { return vec![None; terms] };
    let values = inverse.times(&sums);

    let mut batches = BTreeMap::<u64, Batch>::new();
    let mut squared_misses = 0.0;
    for reading in readings {
        let miss = reading.value - dot(&reading.signs, &values);
        let batch = batches.entry(reading.batch).or_insert_with(|| Batch::new(terms));
        batch.add(&reading.signs, miss);
        squared_misses += miss * miss;
    }
    let batches: Vec<Batch> = batches.into_values().collect();
    let pulls: Vec<Vec<f64>> = batches.iter().map(|batch| inverse.times(&batch.misses)).collect();

    let count = readings.len() as f64;
    let spare = count - terms as f64;
    let term = |term: usize| {
        let sizes = || batches.iter().map(|batch| batch.readings[term]);
        let own_readings: f64 = sizes().sum();
        // Unequal batches say as much as fewer equal ones.
        let batch_count = own_readings.powi(2) / sizes().map(|size| size * size).sum::<f64>();
        let squared_pulls: f64 = pulls.iter().map(|pull| pull[term].powi(2)).sum();
        let batch_variance = squared_pulls * batch_count / (batch_count - 1.0) * (count - 1.0) / spare;
        let by_batches = student_95(batch_count - 1.0) * batch_variance.sqrt();
        let by_readings = student_95(spare) * (inverse[(term, term)] * squared_misses / spare).sqrt();
        let error = if spare > 0.0 && batch_count > 1.0 { by_batches.max(by_readings) } else { f64::INFINITY };
        (own_readings > 0.0).then_some(Measure { value: values[term], error })
    };
    (0..terms).map(term).collect()
}

/// By term.
struct Batch {
    readings: Vec<f64>,
    misses: Vec<f64>,
}

impl Batch {
    fn new(terms: usize) -> Self {
        Self { readings: vec![0.0; terms], misses: vec![0.0; terms] }
    }

    fn add(&mut self, signs: &[f64], miss: f64) {
        add_multiple(&mut self.misses, signs, miss);
        for (readings, sign) in self.readings.iter_mut().zip(signs) {
            *readings += sign.abs();
        }
    }
}
