//! The verdict on a change, and its one wording.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::lab::experiments::estimates::{Figures, Finding};
use crate::lab::stats::Measure;

/// A difference below this many Elo is not worth waiting for.
const NEGLIGIBLE_ELO: f64 = 5.0;
/// A true difference shows four times in five once the half-width is this share of it.
const TELLING_WIDTH: f64 = 0.7;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Payoff {
    Pays,
    Costs,
    /// At equal nodes or depth, which says nothing of the time that they took.
    StrongerBeforeCost,
    WeakerBeforeCost,
    WinsNearlyAll,
    LosesNearlyAll,
    SameGames,
    NoDifference,
    /// With the further time that would decide it, if the run's own time is known.
    Open {
        more_seconds: Option<f64>,
    },
    #[default]
    TooFewGames,
    /// Forfeits have decided its games.
    Void,
}

impl Payoff {
    /// From a pairing's own games. `seconds` is what the run has taken.
    pub fn of_games(figures: &Figures, finding: Finding, counts_time: bool, seconds: Option<f64>) -> Self {
        match finding {
            Finding::Void => Self::Void,
            Finding::Identical => Self::SameGames,
            Finding::Stronger if counts_time => Self::Pays,
            Finding::Weaker if counts_time => Self::Costs,
            Finding::Stronger => Self::StrongerBeforeCost,
            Finding::Weaker => Self::WeakerBeforeCost,
            Finding::CannotTell if figures.tally.pentanomial.is_too_few() => Self::TooFewGames,
            Finding::CannotTell => Self::of(figures.estimate.measure(), false, seconds),
        }
    }

    /// From Elo at equal time, with the interval that is shown beside it.
    pub fn of(elo: Option<Measure>, is_found: bool, seconds: Option<f64>) -> Self {
        let Some(elo) = elo else { return Self::TooFewGames };
        if is_found {
            return if elo.value > 0.0 { Self::Pays } else { Self::Costs };
        }
        if elo.value.abs() + elo.error <= NEGLIGIBLE_ELO {
            return Self::NoDifference;
        }
        let wanted_error = TELLING_WIDTH * elo.value.abs().max(NEGLIGIBLE_ELO);
        let share_more = ((elo.error / wanted_error).powi(2) - 1.0).max(0.5);
        Self::Open { more_seconds: seconds.map(|seconds| seconds * share_more) }
    }
}

impl fmt::Display for Payoff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Pays => write!(f, "pays"),
            Self::Costs => write!(f, "costs"),
            Self::StrongerBeforeCost => write!(f, "stronger, before its cost in time"),
            Self::WeakerBeforeCost => write!(f, "weaker, before its cost in time"),
            Self::WinsNearlyAll => write!(f, "wins nearly every game"),
            Self::LosesNearlyAll => write!(f, "loses nearly every game"),
            Self::SameGames => write!(f, "plays the same games"),
            Self::NoDifference => write!(f, "makes no difference beyond {NEGLIGIBLE_ELO} Elo"),
            Self::Open { more_seconds: None } => write!(f, "too close to call"),
            Self::Open { more_seconds: Some(seconds) } => {
                write!(f, "too close to call: about {} would tell", more(seconds))
            }
            Self::TooFewGames => write!(f, "too few games, or too one-sided, to weigh"),
            Self::Void => write!(f, "void: forfeits decide it"),
        }
    }
}

fn more(seconds: f64) -> String {
    let minutes = (seconds / 60.0).ceil();
    match minutes {
        ..2.0 => "1 more minute".into(),
        ..120.0 => format!("{minutes} more minutes"),
        _ => format!("{:.0} more hours", minutes / 60.0),
    }
}

/// Without the time that would tell, so that the same games give the same JSON on any machine.
impl Serialize for Payoff {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Open { .. } => serializer.collect_str(&Self::Open { more_seconds: None }),
            decided => serializer.collect_str(decided),
        }
    }
}
