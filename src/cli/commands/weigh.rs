//! What the five commands that weigh changes have in common.

use anyhow::Result;

use super::Lab;
use crate::lab::experiments::Question;
use crate::lab::experiments::setup::Design;
use crate::lab::experiments::weighing::{Weighing, nothing_to_play};
use crate::lab::launch::{RunFlags, launch};
use crate::lab::output::Output;
use crate::lab::players::Player;
use crate::lab::players::limit::{Limit, USUAL_LIMIT};

/// The defaults that they share, and an example.
pub fn after_help(example: &str) -> String {
    format!(
        "Unless flags say otherwise, each change plays at equal time, about 5000 nodes a move, until it is known to 15 Elo or\n\
         to a fifth of itself.\n\nExample: standpat-lab {example}"
    )
}

/// At the sizes that the flags give, with no changes yet.
pub fn begin(base: &str, design: Design, flags: &RunFlags, lab: &Lab) -> Result<Weighing> {
    begin_at(flags.limit.sizes_or(&[USUAL_LIMIT])?, base, design, lab)
}

pub fn begin_at(sizes: Vec<Limit>, base: &str, design: Design, lab: &Lab) -> Result<Weighing> {
    Ok(Weighing::new(Player::parse(base, &lab.family)?, sizes, design))
}

pub fn play(weighing: Weighing, question: Question, flags: &RunFlags, lab: &Lab) -> Result<Output> {
    if weighing.changes.is_empty() {
        return Ok(nothing_to_play(question.name(), &weighing.unplayed));
    }
    launch(weighing.setup()?, question, flags, &lab.pool)
}
