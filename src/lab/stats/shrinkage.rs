//! Taking the luck out of many figures, so that the best of them can be believed (hierarchical Bayes).
//!
//! The true values are taken to spread normally about a common mean. How far they spread is unknown, so every spread
//! counts by how likely it makes the figures. Where they differ no more than their errors would, all shrink to the mean.

use super::{Measure, SIGNIFICANT, Z95, normal_cdf};

/// A figure this many half-widths from 0 owes little to luck. It stays as it is, and says nothing of the others.
const BEYOND_LUCK: f64 = 2.5;
/// The spreads that are tried, from none to the widest that the figures allow.
const SPREADS: usize = 200;

pub struct Shrunk {
    /// In the order of the figures.
    pub figures: Vec<Measure>,
    /// Whether the figures differ no more than their errors explain.
    pub is_spread_luck: bool,
}

pub fn shrink(figures: &[Measure]) -> Shrunk {
    let is_doubtful = |figure: &Measure| figure.value.abs() < BEYOND_LUCK * figure.error;
    let doubtful: Vec<Measure> = figures.iter().copied().filter(is_doubtful).collect();
    if doubtful.len() < 2 {
        return Shrunk { figures: figures.into(), is_spread_luck: false };
    }
    let widest = doubtful.iter().map(|figure| figure.value.abs() + figure.error).fold(0.0, f64::max);
    let spreads = (0..SPREADS).map(|step| widest * (step as f64 + 0.5) / SPREADS as f64);
    let populations: Vec<Population> = spreads.map(|spread| Population::new(&doubtful, spread)).collect();
    let shrunk = |figure: &Measure| if is_doubtful(figure) { posterior(*figure, &populations) } else { *figure };
    let is_spread_luck = doubtful.len() == figures.len() && chance_of_spread(&doubtful) >= SIGNIFICANT;
    Shrunk { figures: figures.iter().map(shrunk).collect(), is_spread_luck }
}

/// What the figures say of the true values, if those have a given standard deviation.
struct Population {
    variance: f64,
    mean: f64,
    mean_variance: f64,
    /// The figures' squared distances from the mean, each in its own standard deviations.
    chi_square: f64,
    log_likelihood: f64,
}

impl Population {
    fn new(figures: &[Measure], spread: f64) -> Self {
        let variance = spread * spread;
        let weight = |figure: &Measure| 1.0 / (variance + figure.variance());
        let sum = |term: &dyn Fn(&Measure) -> f64| figures.iter().map(term).sum::<f64>();
        let mean_variance = 1.0 / sum(&weight);
        let mean = mean_variance * sum(&|figure| weight(figure) * figure.value);
        let chi_square = sum(&|figure| weight(figure) * (figure.value - mean).powi(2));
        let log_likelihood = (mean_variance.ln() + sum(&|figure| weight(figure).ln()) - chi_square) / 2.0;
        Self { variance, mean, mean_variance, chi_square, log_likelihood }
    }
}

fn posterior(figure: Measure, populations: &[Population]) -> Measure {
    let likeliest = populations.iter().map(|population| population.log_likelihood).fold(f64::MIN, f64::max);
    let mut total = 0.0;
    let mut values = 0.0;
    let mut squares = 0.0;
    for population in populations {
        let weight = (population.log_likelihood - likeliest).exp();
        let luck = figure.variance() / (figure.variance() + population.variance);
        let value = luck * population.mean + (1.0 - luck) * figure.value;
        let variance = luck * population.variance + luck * luck * population.mean_variance;
        total += weight;
        values += weight * value;
        squares += weight * (variance + value * value);
    }
    let value = values / total;
    Measure { value, error: Z95 * (squares / total - value * value).max(0.0).sqrt() }
}

/// How often equal true values give figures that differ this much: a chi-square test, by Wilson and Hilferty's cube root.
fn chance_of_spread(figures: &[Measure]) -> f64 {
    let degrees = (figures.len() - 1) as f64;
    let variance = 2.0 / (9.0 * degrees);
    let root = (Population::new(figures, 0.0).chi_square / degrees).cbrt();
    normal_cdf((1.0 - variance - root) / variance.sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figures(values: impl IntoIterator<Item = f64>) -> Vec<Measure> {
        values.into_iter().map(|value| Measure { value, error: 8.0 }).collect()
    }

    /// Their standard deviation is that of their errors.
    fn lucky() -> impl Iterator<Item = f64> {
        (0..41).map(|place| f64::from(place - 20) / 3.0)
    }

    #[test]
    fn figures_that_spread_as_luck_would_shrink_to_their_mean() {
        let shrunk = shrink(&figures(lucky()));
        assert!(shrunk.is_spread_luck && shrunk.figures[40].value < 1.5, "{:?}", shrunk.figures[40]);
    }

    #[test]
    fn a_clear_figure_stays_and_does_not_shelter_the_lucky_ones() {
        let shrunk = shrink(&figures(lucky().chain([-300.0])));
        assert!(!shrunk.is_spread_luck && shrunk.figures[40].value < 1.5 && shrunk.figures[41].value == -300.0);
    }

    #[test]
    fn figures_that_spread_far_more_keep_most_of_their_size() {
        let shrunk = shrink(&figures(lucky().map(|value| 2.9 * value)));
        assert!(!shrunk.is_spread_luck && shrunk.figures[40].value > 16.0, "{:?}", shrunk.figures[40]);
    }
}
