//! A figure with its interval, and arithmetic on figures that are independent of each other.

use std::f64::consts::LN_2;
use std::ops::{Add, Neg, Sub};

use serde::{Deserialize, Serialize};

use super::{Z95, normal_cdf, two_sided};

/// A divisor must be this many half-widths from 0 for a quotient's interval to be near enough symmetric.
const FIRM: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    pub value: f64,
    /// The 95% half-width.
    pub error: f64,
}

impl Measure {
    pub const fn exact(value: f64) -> Self {
        Self { value, error: 0.0 }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { value: self.value * factor, error: self.error * factor.abs() }
    }

    pub fn times(self, other: Self) -> Self {
        Self { value: self.value * other.value, error: (self.error * other.value).hypot(other.error * self.value) }
    }

    /// `None` if the divisor may be near 0.
    pub fn over(self, divisor: Self) -> Option<Self> {
        let inverse = Self { value: 1.0 / divisor.value, error: divisor.error / divisor.value.powi(2) };
        (divisor.value.abs() > FIRM * divisor.error).then(|| self.times(inverse))
    }

    /// Two to the power of this.
    pub fn as_factor(self) -> Self {
        let value = self.value.exp2();
        Self { value, error: value * LN_2 * self.error }
    }

    /// The best blend of two measures of the same thing.
    pub fn pooled(self, other: Self) -> Self {
        let total = self.error.powi(2) + other.error.powi(2);
        let share = if total > 0.0 { other.error.powi(2) / total } else { 0.5 };
        self.scaled(share) + other.scaled(1.0 - share)
    }

    /// How likely a true value of 0 is to give one this far from it, either way.
    pub fn p_value(self) -> f64 {
        if self.value == 0.0 { 1.0 } else { two_sided(Z95 * self.value / self.error) }
    }

    pub fn chance_above_zero(self) -> f64 {
        normal_cdf(Z95 * self.value / self.error)
    }

    /// The square of its standard deviation.
    pub fn variance(self) -> f64 {
        (self.error / Z95).powi(2)
    }

    /// Such as `+12.3 ± 4.5`.
    pub fn text(self) -> String {
        format!("{:+.1} ± {:.1}", self.value, self.error)
    }
}

impl Add for Measure {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, error: self.error.hypot(other.error) }
    }
}

impl Neg for Measure {
    type Output = Self;

    fn neg(self) -> Self {
        self.scaled(-1.0)
    }
}

impl Sub for Measure {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

/// A straight line through measures, by weighted least squares.
pub struct Trend {
    centre: f64,
    level: Measure,
    pub slope: Measure,
}

impl Trend {
    /// `None` without two different places, or if a measure claims to be exact.
    pub fn through(points: &[(f64, Measure)]) -> Option<Self> {
        let sum = |term: &dyn Fn(f64, f64) -> f64| {
            points.iter().map(|&(place, measure)| term(place, measure.value) / measure.error.powi(2)).sum::<f64>()
        };
        let weight = sum(&|_, _| 1.0);
        let centre = sum(&|place, _| place) / weight;
        let spread = sum(&|place, _| (place - centre).powi(2));
        let level = Measure { value: sum(&|_, value| value) / weight, error: weight.powf(-0.5) };
        let slope = Measure { value: sum(&|place, value| (place - centre) * value) / spread, error: spread.powf(-0.5) };
        (points.len() > 1 && slope.value.is_finite()).then_some(Self { centre, level, slope })
    }

    pub fn mean(&self) -> Measure {
        self.level
    }

    pub fn at(&self, place: f64) -> Measure {
        self.level + self.slope.scaled(place - self.centre)
    }
}
