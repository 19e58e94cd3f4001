//! How a difference changes with the size of the search.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::lab::stats::{Measure, Trend, widening};

/// A lead holds if, across the sizes, it can have changed by no more than this share of itself.
const HOLDING_SHARE: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Course {
    Grows,
    Holds,
    Fades,
    ChangesSign,
    CannotTell,
}

impl fmt::Display for Course {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Grows => "grows",
            Self::Holds => "holds",
            Self::Fades => "fades",
            Self::ChangesSign => "changes sign",
            Self::CannotTell => "cannot tell",
        })
    }
}

impl Serialize for Course {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// How a difference in Elo changes with the nodes a move: a straight line against their logarithm.
#[derive(Clone, Debug, Serialize)]
pub struct Trajectory {
    pub label: String,
    pub trend: Course,
    /// The change in Elo with each doubling of the size.
    pub slope: f64,
    pub slope_error: f64,
}

impl Trajectory {
    /// From nodes and Elo. Its interval is widened for being one of so many `trends`. `None` without two sizes.
    pub fn new(label: &str, sizes: &[(u64, Measure)], trends: usize) -> Option<Self> {
        let place = |nodes: u64| (nodes as f64).log2();
        let line = Trend::through(&sizes.iter().map(|&(nodes, elo)| (place(nodes), elo)).collect::<Vec<_>>())?;
        let least = sizes.iter().map(|&(nodes, _)| nodes).min()?;
        let most = sizes.iter().map(|&(nodes, _)| nodes).max()?;
        let [start, end] = [least, most].map(|nodes| line.at(place(nodes)));
        let change = line.slope.scaled(place(most) - place(least));
        let widening = widening(trends);
        let is_clear = |elo: Measure| elo.value.abs() > widening * elo.error;
        let trend = if !is_clear(change) {
            let holds = change.value.abs() + change.error <= HOLDING_SHARE * line.mean().value.abs();
            if holds { Course::Holds } else { Course::CannotTell }
        } else if start.value * end.value < 0.0 && is_clear(start) && is_clear(end) {
            Course::ChangesSign
        } else if end.value.abs() > start.value.abs() {
            Course::Grows
        } else {
            Course::Fades
        };
        Some(Self { label: label.into(), trend, slope: line.slope.value, slope_error: widening * line.slope.error })
    }

    pub fn slope_text(&self) -> String {
        Measure { value: self.slope, error: self.slope_error }.text()
    }
}

#[test]
fn a_trend_is_named_only_where_the_figures_show_it() {
    for (elos, error, expected) in [
        ([-40.0, -80.0], 10.0, "grows"),
        ([80.0, 40.0], 10.0, "fades"),
        ([80.0, 75.0], 10.0, "holds"),
        ([80.0, 40.0], 50.0, "cannot tell"),
        ([40.0, -40.0], 10.0, "changes sign"),
    ] {
        let sizes = [(1000, Measure { value: elos[0], error }), (4000, Measure { value: elos[1], error })];
        let found = Trajectory::new("", &sizes, 1).unwrap();
        assert_eq!(found.trend.to_string(), expected);
        assert!((found.slope - (elos[1] - elos[0]) / 2.0).abs() < 1e-9);
    }
}
