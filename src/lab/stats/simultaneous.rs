//! Intervals for a table of several rows, which agree with its findings.
//!
//! Among twenty rows that are all 0, one has a 95% interval that leaves out 0. Holm's method keeps that row from being a
//! finding, so the intervals are widened to the level at which the method stopped.

use super::{Estimate, Measure, SIGNIFICANT, Z95, holm, two_sided};

/// The last digit that an Elo figure is printed with.
const PRINTED_STEP: f64 = 0.1;

/// What allowing for the number of rows does to a table.
pub struct Correction {
    /// By row.
    pub p_values: Vec<f64>,
    /// The factor on each half-width.
    pub widening: f64,
}

impl Correction {
    pub fn new(p_values: &[f64]) -> Self {
        let p_values = holm(p_values);
        let open_rows = p_values.iter().filter(|&&p_value| p_value >= SIGNIFICANT).count();
        Self { p_values, widening: widening(open_rows) }
    }

    /// Corrects the estimates, which are a table's rows.
    pub fn of<'a>(estimates: impl IntoIterator<Item = &'a mut Estimate>) -> Self {
        let estimates: Vec<&mut Estimate> = estimates.into_iter().collect();
        let p_value = |estimate: &&mut Estimate| {
            let by_interval = estimate.measure().map_or(0.0, Measure::p_value);
            estimate.p_value.unwrap_or(1.0).max(by_interval)
        };
        let correction = Self::new(&estimates.iter().map(p_value).collect::<Vec<_>>());
        for (row, estimate) in estimates.into_iter().enumerate() {
            estimate.elo_error = estimate.measure().map(|elo| correction.interval(row, elo).error);
            estimate.nelo_error = estimate.nelo_error.map(|error| error * correction.widening);
            let leaves_out_zero = |bound: &f64| estimate.elo.is_some_and(|elo| elo * bound > 0.0);
            estimate.elo_bound = estimate.elo_bound.filter(|bound| leaves_out_zero(bound) == correction.is_found(row));
        }
        correction
    }

    pub fn is_found(&self, row: usize) -> bool {
        self.p_values[row] < SIGNIFICANT
    }

    /// It leaves out 0 only if the row is a finding. A row with very few decisive pairs needs more than the widening.
    pub fn interval(&self, row: usize, elo: Measure) -> Measure {
        let error = elo.error * self.widening;
        let is_too_sure = !self.is_found(row) && error < elo.value.abs();
        Measure { error: if is_too_sure { elo.value.abs() + PRINTED_STEP } else { error }, ..elo }
    }
}

/// The factor on a half-width at which so many rows that are all 0 give a finding one time in twenty.
pub fn widening(rows: usize) -> f64 {
    if rows <= 1 {
        return 1.0;
    }
    let (mut low, mut high) = (Z95, 10.0);
    for _ in 0..50 {
        let middle = f64::midpoint(low, high);
        if two_sided(middle) * rows as f64 > SIGNIFICANT {
            low = middle;
        } else {
            high = middle;
        }
    }
    low / Z95
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::stats::Pentanomial;
    use crate::random::Random;

    #[test]
    fn two_rows_need_the_normal_quantile_of_one_in_eighty() {
        assert!((widening(2) * Z95 - 2.2414).abs() < 1e-4);
    }

    #[test]
    fn an_interval_leaves_out_zero_exactly_where_there_is_a_finding() {
        let mut random = Random::new(1);
        let mut findings = 0;
        for _ in 0..3000 {
            let (rows, most) = (1 + random.below(6), 2 + random.below(30));
            let row = |_| Pentanomial([(); 5].map(|()| random.below(most) as u64)).estimate();
            let mut estimates: Vec<Estimate> = (0..rows).map(row).collect();
            let correction = Correction::of(&mut estimates);
            for (row, estimate) in estimates.iter().enumerate() {
                let Some(elo) = estimate.measure() else { continue };
                assert_eq!(elo.value.abs() > elo.error, correction.is_found(row), "{estimates:?}");
                findings += u32::from(correction.is_found(row));
            }
        }
        assert!(findings > 500, "{findings}");
    }
}
