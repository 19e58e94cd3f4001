//! The little linear algebra that the estimators need, on square matrices.

use std::ops::{Index, IndexMut};

/// A pivot this much smaller than its diagonal entry is rounding noise.
const SINGULAR: f64 = 1e-10;
/// So many rows stay in the processor's cache while the others pass by.
const ROWS_AT_ONCE: usize = 16;
/// The share of its first size that the square of a residual must fall to.
const SOLVED: f64 = 1e-16;

#[derive(Clone, Debug)]
pub struct Matrix {
    rows: Vec<Vec<f64>>,
}

impl Matrix {
    pub fn zero(size: usize) -> Self {
        Self { rows: vec![vec![0.0; size]; size] }
    }

    /// Adds `weight` times the product of the vector with itself.
    pub fn add_outer_product(&mut self, vector: &[f64], weight: f64) {
        for (row, &factor) in self.rows.iter_mut().zip(vector).filter(|(_, factor)| **factor != 0.0) {
            add_multiple(row, vector, weight * factor);
        }
    }

    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.rows.iter().map(|row| dot(row, vector)).collect()
    }

    /// By Gauss-Jordan elimination, which needs no pivoting for a positive definite matrix. `None` for any other.
    pub fn inverse(&self) -> Option<Self> {
        self.inverse_while(&mut |_| true)
    }

    /// `goes_on` hears how many more rows are done, and may give up.
    pub fn inverse_while(&self, goes_on: &mut dyn FnMut(usize) -> bool) -> Option<Self> {
        let mut rows = self.rows.clone();
        let eliminate = |row: &mut [f64], pivot: usize, pivot_row: &[f64]| {
            let factor = std::mem::take(&mut row[pivot]);
            add_multiple(row, pivot_row, -factor);
        };
        for start in (0..rows.len()).step_by(ROWS_AT_ONCE) {
            let batch = start..rows.len().min(start + ROWS_AT_ONCE);
            let mut pivot_rows = Vec::new();
            for pivot in batch.clone() {
                let divisor = std::mem::replace(&mut rows[pivot][pivot], 1.0);
                if divisor.is_nan() || divisor <= SINGULAR * self[(pivot, pivot)] {
                    return None;
                }
                let pivot_row: Vec<f64> = rows[pivot].iter().map(|value| value / divisor).collect();
                for row in &mut rows[batch.clone()] {
                    eliminate(row, pivot, &pivot_row);
                }
                rows[pivot].copy_from_slice(&pivot_row);
                pivot_rows.push(pivot_row);
            }
            for (_, row) in rows.iter_mut().enumerate().filter(|(index, _)| !batch.contains(index)) {
                for (pivot, pivot_row) in batch.clone().zip(&pivot_rows) {
                    eliminate(row, pivot, pivot_row);
                }
            }
            goes_on(batch.len()).then_some(())?;
        }
        Some(Self { rows })
    }

    /// This matrix times another, which is quick where this one is mostly zeros. `goes_on` may give up.
    pub fn product_while(&self, other: &Self, goes_on: &mut dyn FnMut() -> bool) -> Option<Self> {
        let mut product = Self::zero(self.rows.len());
        for (sums, rows) in product.rows.chunks_mut(ROWS_AT_ONCE).zip(self.rows.chunks(ROWS_AT_ONCE)) {
            for (column, other_row) in other.rows.iter().enumerate() {
                for (sum, row) in sums.iter_mut().zip(rows).filter(|(_, row)| row[column] != 0.0) {
                    add_multiple(sum, other_row, row[column]);
                }
            }
            goes_on().then_some(())?;
        }
        Some(product)
    }
}

/// Solves `times(solution) = target` by conjugate gradients, for a positive definite matrix with this `diagonal`.
pub fn solve(times: impl Fn(&[f64]) -> Vec<f64>, diagonal: &[f64], target: &[f64]) -> Vec<f64> {
    let scaled =
        |residual: &[f64]| residual.iter().zip(diagonal).map(|(value, scale)| value / scale).collect::<Vec<_>>();
    let mut solution = vec![0.0; target.len()];
    let mut residual = target.to_vec();
    let mut direction = scaled(&residual);
    let mut size = dot(&residual, &direction);
    let small_enough = size * SOLVED;
    // Without rounding it would end within one step for each unknown.
    for _ in 0..4 * target.len() {
        let image = times(&direction);
        let curvature = dot(&direction, &image);
        if size <= small_enough || curvature <= 0.0 {
            break;
        }
        add_multiple(&mut solution, &direction, size / curvature);
        add_multiple(&mut residual, &image, -size / curvature);
        let mut next = scaled(&residual);
        let next_size = dot(&residual, &next);
        add_multiple(&mut next, &direction, next_size / size);
        direction = next;
        size = next_size;
    }
    solution
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.rows[row][column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.rows[row][column]
    }
}

pub fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

pub fn add_multiple(sum: &mut [f64], vector: &[f64], factor: f64) {
    // By index, which is vectorised even without link-time optimisation.
    let length = sum.len().min(vector.len());
    for index in 0..length {
        sum[index] += factor * vector[index];
    }
}
