//! Knobs that a release had and this one has not. What users stored may still name them.

use std::fmt;

/// Why knobs went, and their names. A name here is never given to another knob.
const RETIRED: &[(&str, &[&str])] = &[
    (
        "no variant used it",
        &[
            "pruning.futility_ends_quiets",
            "reductions.by_refutations",
            "reductions.few_refutations",
            "reductions.refutation_extra",
        ],
    ),
    (
        "move odds were removed",
        &[
            "ordering.odds",
            "ordering.odds_nodes",
            "ordering.odds_history",
            "pruning.by_odds",
            "pruning.odds_base",
            "pruning.odds_slope",
            "pruning.odds_on_pv",
            "pruning.odds_extra_moves",
            "reductions.by_odds",
            "reductions.odds_slope",
            "reductions.odds_relief",
        ],
    ),
];

/// A knob that is gone. It displays as what to tell the user whose setting is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Retired {
    /// `section.key`
    pub name: &'static str,
    pub reason: &'static str,
}

/// The migration of anything stored: a setting that this knows is dropped, whatever its value, and the user is told.
pub fn retired(name: &str) -> Option<Retired> {
    RETIRED.iter().find_map(|&(reason, names)| {
        let name = names.iter().find(|&&retired| retired == name)?;
        Some(Retired { name, reason })
    })
}

impl fmt::Display for Retired {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "dropped {}: {}", self.name, self.reason)
    }
}
