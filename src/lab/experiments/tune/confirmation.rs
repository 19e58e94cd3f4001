//! The match that tells whether tuned values are a gain.

use crate::lab::output::lab_line;
use crate::lab::players::{Setting, escape};
use crate::lab::runs::Plan;
use crate::lab::system::command_line;

/// The match has these as the tuning run had them.
const KEPT_FLAGS: [&str; 9] =
    ["--nodes", "--time-of-nodes", "--depth", "--tc", "--movetime", "--clock", "--patience", "--book", "--book-plies"];

/// Another seed gives it openings that the values were not fitted to.
pub fn command(plan: &Plan, values: &[Setting]) -> String {
    let old = &plan.players[0].spec;
    let settings: String = values.iter().map(|setting| format!(",{}", escape(&setting.to_string()))).collect();
    let new = format!("{old}{settings},name=tuned");
    let seed = plan.seed.wrapping_add(1).to_string();
    let kept = command_line::split_off(&plan.command, |flag| KEPT_FLAGS.contains(&flag)).chosen;
    let words = ["match", &new, old, "--sprt", "0,5", "--seed", &seed];
    lab_line(words.into_iter().chain(kept.iter().map(String::as_str)))
}
