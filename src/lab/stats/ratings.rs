//! Maximum-likelihood ratings from many pairings, by the Bradley-Terry model with a draw as half a win.

use std::f64::consts::LN_10;

use super::{PAIR_SCORES, Pentanomial, Z95, expected_score};

/// Each pairing starts with this much of a drawn pair, so that a player who never scores has a rating.
const PRIOR_PAIRS: f64 = 0.25;
const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
const MOST_STEP: f64 = 100.0;

/// Each player's rating, about a mean of 0, and its 95% half-width. The pairings must link all the players.
///
/// The intervals come from the pairs' own spread (the sandwich estimator), so draws and paired openings narrow them.
pub fn ratings(players: usize, pairings: &[(usize, usize, Pentanomial)]) -> Vec<(f64, f64)> {
    let mut elos = vec![0.0; players];
    let mut inverse = Vec::new();
    for _ in 0..200 {
        // The constant fixes the mean, which the games leave free.
        let (mut slope, mut curvature) = (vec![0.0; players], vec![vec![1.0; players]; players]);
        for &(first, second, counts) in pairings {
            let expected = expected_score(elos[first] - elos[second]);
            let surplus: f64 = outcomes(counts).map(|(pairs, score)| pairs * (score - expected)).sum();
            let weight = (counts.pairs() + PRIOR_PAIRS) * expected * (1.0 - expected);
            for (one, other, sign) in [(first, second, 1.0), (second, first, -1.0)] {
                slope[one] += sign * surplus;
                curvature[one][one] += weight;
                curvature[one][other] -= weight;
            }
        }
        inverse = invert(curvature);
        let steps: Vec<f64> =
            inverse.iter().map(|row| ELO_PER_LOGIT * row.iter().zip(&slope).map(|(a, b)| a * b).sum::<f64>()).collect();
        let longest = steps.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
        elos.iter_mut().zip(steps).for_each(|(elo, step)| *elo += step * MOST_STEP / longest.max(MOST_STEP));
        if longest < 1e-6 {
            break;
        }
    }
    let error = |row: &Vec<f64>| {
        let parts = pairings.iter().map(|&(first, second, counts)| {
            let expected = expected_score(elos[first] - elos[second]);
            let spread: f64 = outcomes(counts).map(|(pairs, score)| pairs * (score - expected).powi(2)).sum();
            spread * (row[first] - row[second]).powi(2)
        });
        Z95 * ELO_PER_LOGIT * parts.sum::<f64>().sqrt()
    };
    elos.iter().copied().zip(inverse.iter().map(error)).collect()
}

/// Numbers of pairs with their scores, the prior's among them.
fn outcomes(counts: Pentanomial) -> impl Iterator<Item = (f64, f64)> {
    counts.0.map(|count| count as f64).into_iter().zip(PAIR_SCORES).chain([(PRIOR_PAIRS, 0.5)])
}

/// Gauss-Jordan elimination in place. The matrix is positive definite, so it needs no pivoting.
fn invert(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..matrix.len() {
        let divisor = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        matrix[pivot].iter_mut().for_each(|value| *value /= divisor);
        let pivot_row = matrix[pivot].clone();
        for (_, row) in matrix.iter_mut().enumerate().filter(|&(index, _)| index != pivot) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(value, above)| *value -= factor * above);
        }
    }
    matrix
}
