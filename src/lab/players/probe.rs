//! A first guess at how long a player takes over a move, from a few short searches.

use std::time::Duration;

use super::limit::Limit;
use super::{Contestant, Fault, Turn};
use crate::chess::{Game, Rules};
use crate::engine::bench;
use crate::search::Control;

/// Later players are taken to be as fast as the first, so that a large grid starts at once.
pub const MOST_PLAYERS: usize = 8;
/// How far off the ratio of two guesses may be, in doublings.
pub const ERROR: f64 = 0.25;
const POSITIONS: usize = 4;
/// Larger node limits are scaled from this one.
const MOST_NODES: u64 = 10_000;
/// The middle one counts, since an engine's first searches pay for touching its memory.
const TRIES: usize = 3;
/// No further try begins after this.
const LONGEST: Duration = Duration::from_millis(100);

/// Of processor time.
pub fn seconds_per_move(contestant: &mut Contestant, limit: Limit, control: &Control) -> Result<f64, Fault> {
    let short = Limit { nodes: limit.nodes.map(|nodes| nodes.min(MOST_NODES)), ..limit };
    let scale = limit.nodes.map_or(1.0, |nodes| (nodes as f64 / MOST_NODES as f64).max(1.0));
    let mut times = Vec::new();
    while times.len() < TRIES && times.iter().sum::<Duration>() < LONGEST {
        times.push(time_positions(contestant, short, control)?);
    }
    times.sort_unstable();
    Ok(scale * times[(times.len() - 1) / 2].as_secs_f64() / POSITIONS as f64)
}

fn time_positions(contestant: &mut Contestant, limit: Limit, control: &Control) -> Result<Duration, Fault> {
    let mut positions = bench::positions();
    positions.retain(|position| position.rules() == Rules::Standard);
    contestant.new_game(Rules::Standard, control)?;
    let before = contestant.processor_time();
    for position in positions.iter().step_by(positions.len().div_ceil(POSITIONS)) {
        contestant.think(&Turn::first(&Game::new(position.clone()), limit), control, &mut |_| {})?;
    }
    Ok(contestant.processor_time().saturating_sub(before))
}
