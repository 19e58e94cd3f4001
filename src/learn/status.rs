//! What a folder of the loop has to show.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::folder::{CANDIDATE, CHAMPION, State};
use super::history;
use super::pause::Pause;
use crate::lab::output::Output;

/// It takes no lock, so it can look at a loop that is running.
pub fn of(folder: &Path) -> Result<Output> {
    let state = State::read(folder)?;
    let file = |name| Some(folder.join(name)).filter(|path| path.exists()).map(|path| path.display().to_string());
    let (champion, candidate) = (file(CHAMPION), file(CANDIDATE));
    let behind_champion = state.record.champion_effort();
    let is_paused = Pause::of(folder).is_on();

    let mut output = Output::default();
    if !state.record.rounds.is_empty() {
        output.show(history::table(&state.record));
    }
    output.say(match (&champion, &candidate) {
        (Some(champion), _) => format!(
            "The champion is {champion}, from {} positions and {:.2} core-hours of self-play.",
            behind_champion.positions, behind_champion.core_hours
        ),
        (None, Some(candidate)) => {
            format!("No network has beaten the handcrafted evaluator yet. The latest is {candidate}.")
        }
        (None, None) => "There is no network yet.".into(),
    });
    output.say(match state.candidate {
        Some(_) => format!("Round {} has its games, and its candidate is under way.", state.round()),
        None => format!("Round {} has {} new positions so far.", state.round(), state.new_positions()),
    });
    if is_paused {
        output.say("The loop is paused.");
    }
    output.json = json!({
        "folder": folder.display().to_string(),
        "champion": champion,
        "candidate": candidate,
        "positions": behind_champion.positions,
        "core_hours": behind_champion.core_hours,
        "positions_at_hand": state.at_hand().positions,
        "new_positions": state.new_positions(),
        "paused": is_paused,
        "seeds": state.record.seeds,
        "rounds": history::rounds_json(&state.record),
    });
    Ok(output)
}
