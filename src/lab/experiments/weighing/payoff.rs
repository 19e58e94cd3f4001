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
    /// From a pairing's own games.
    pub fn of_games(figures: &Figures, finding: Finding, counts_time: bool, so_far: Option<SoFar>) -> Self {
        match finding {
            Finding::Void => Self::Void,
            Finding::Identical => Self::SameGames,
            Finding::Stronger if counts_time => Self::Pays,
            Finding::Weaker if counts_time => Self::Costs,
            Finding::Stronger => Self::StrongerBeforeCost,
            Finding::Weaker => Self::WeakerBeforeCost,
            Finding::CannotTell if figures.tally.pentanomial.is_too_few() => Self::TooFewGames,
            Finding::CannotTell => Self::of(figures.estimate.measure(), false, so_far),
        }
    }

    /// From Elo at equal time, with the interval that is shown beside it.
    pub fn of(elo: Option<Measure>, is_found: bool, so_far: Option<SoFar>) -> Self {
        let Some(elo) = elo else { return Self::TooFewGames };
        if is_found {
            return if elo.value > 0.0 { Self::Pays } else { Self::Costs };
        }
        if elo.value.abs() + elo.error <= NEGLIGIBLE_ELO {
            return Self::NoDifference;
        }
        let wanted_error = TELLING_WIDTH * elo.value.abs().max(NEGLIGIBLE_ELO);
        let more =
            |so_far: SoFar| so_far.seconds * ((so_far.next_widening * elo.error / wanted_error).powi(2) - 1.0).max(0.5);
        Self::Open { more_seconds: so_far.map(more) }
    }

    pub fn more_seconds(self) -> Option<f64> {
        if let Self::Open { more_seconds } = self { more_seconds } else { None }
    }

    /// Without the time that would decide it.
    pub fn in_short(self) -> String {
        if let Self::Open { .. } = self { Self::Open { more_seconds: None } } else { self }.to_string()
    }
}

/// What a run has taken.
#[derive(Clone, Copy)]
pub struct SoFar {
    pub seconds: f64,
    /// The factor on its half-widths at its next look.
    pub next_widening: f64,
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
                write!(f, "too close to call: about {} would tell", MoreTime::of(seconds))
            }
            Self::TooFewGames => write!(f, "too few games, or too one-sided, to weigh"),
            Self::Void => write!(f, "void: forfeits decide it"),
        }
    }
}

/// Further play, rounded for people.
pub enum MoreTime {
    Minutes(f64),
    Hours(f64),
}

impl MoreTime {
    pub fn of(seconds: f64) -> Self {
        match (seconds / 60.0).ceil().max(1.0) {
            minutes @ ..120.0 => Self::Minutes(minutes),
            minutes => Self::Hours((minutes / 60.0).round()),
        }
    }

    /// As `--budget` takes it.
    pub fn as_budget(&self) -> String {
        match self {
            Self::Minutes(minutes) => format!("{minutes}m"),
            Self::Hours(hours) => format!("{hours}h"),
        }
    }
}

impl fmt::Display for MoreTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Minutes(1.0) => write!(f, "1 more minute"),
            Self::Minutes(minutes) => write!(f, "{minutes} more minutes"),
            Self::Hours(hours) => write!(f, "{hours} more hours"),
        }
    }
}

impl Serialize for Payoff {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Open { .. } => serializer.collect_str(&Self::Open { more_seconds: None }),
            decided => serializer.collect_str(decided),
        }
    }
}
