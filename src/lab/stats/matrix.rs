//! The little linear algebra that the estimators need, on square matrices.

use std::ops::{Index, IndexMut};

/// A pivot this much smaller than its diagonal entry is rounding noise.
const SINGULAR: f64 = 1e-10;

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

    /// This matrix, times `filling`, times this matrix. Both are symmetric.
    pub fn sandwich(&self, filling: &Self) -> Self {
        Self { rows: self.rows.iter().map(|row| self.times(&filling.times(row))).collect() }
    }

    /// By Gauss-Jordan elimination, which needs no pivoting for a positive definite matrix. `None` for any other.
    pub fn inverse(&self) -> Option<Self> {
        let mut rows = self.rows.clone();
        for pivot in 0..rows.len() {
            let divisor = std::mem::replace(&mut rows[pivot][pivot], 1.0);
            if divisor.is_nan() || divisor <= SINGULAR * self[(pivot, pivot)] {
                return None;
            }
            let pivot_row: Vec<f64> = rows[pivot].iter().map(|value| value / divisor).collect();
            for row in &mut rows {
                let factor = std::mem::take(&mut row[pivot]);
                add_multiple(row, &pivot_row, -factor);
            }
            rows[pivot] = pivot_row;
        }
        Some(Self { rows })
    }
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
    for (total, value) in sum.iter_mut().zip(vector) {
        *total += factor * value;
    }
}
