//! Estimating how long games will take.

use anyhow::Result;

use super::{Plan, Seat};
use crate::chess::{Game, Position};
use crate::engine::bench;
use crate::lab::player::limit::Limit;
use crate::lab::player::{Contestant, Player, Turn};
use crate::lab::system::pool::Pool;
use crate::search::Control;

/// One player's moves in a usual adjudicated game.
const MOVES_PER_GAME: f64 = 52.0;
/// The share of its base time that a player has used by then.
const BASE_USED: f64 = 0.8;
const PROBED_POSITIONS: usize = 4;
const SHORT_PROBE_SECONDS: f64 = 0.1;
/// Larger node limits are scaled from this one.
const MOST_PROBED_NODES: u64 = 20_000;
/// Later players are taken to cost what the first does, so that a large grid starts at once.
const PROBED_PLAYERS: usize = 8;

/// By pairing, the seconds that one job needs for a pair. Players without a clock are timed on a few moves.
pub fn estimate_seconds(players: &[Player], plan: &Plan, pool: &Pool) -> Result<Vec<f64>> {
    let stand_in = |player: usize, limit: Limit| {
        let player = if player < PROBED_PLAYERS { player } else { 0 };
        (player, Seat::new(plan, player, limit).limit)
    };
    let seats = plan.pairings.iter().map(|pairing| {
        let [first_limit, second_limit] = pairing.limits();
        [stand_in(pairing.first, first_limit), stand_in(pairing.second, second_limit)]
    });
    let mut distinct = Vec::new();
    for seat in seats.clone().flatten() {
        if !distinct.contains(&seat) {
            distinct.push(seat);
        }
    }
    let times =
        pool.map(&distinct, |&(player, limit), control| seconds_per_move(&players[player], limit, plan, control))?;
    let time_of =
        |seat: &(usize, Limit)| distinct.iter().position(|known| known == seat).map_or(0.0, |place| times[place]);
    Ok(seats.map(|seats| 2.0 * MOVES_PER_GAME * seats.iter().map(time_of).sum::<f64>()).collect())
}

fn seconds_per_move(player: &Player, limit: Limit, plan: &Plan, control: &Control) -> Result<f64> {
    let by_clock = limit.clock.map(|clock| {
        let moves = clock.moves.map_or(MOVES_PER_GAME / BASE_USED, |moves| moves.get().into());
        clock.base().as_secs_f64() / moves + clock.increment().as_secs_f64()
    });
    let by_time = by_clock.or(limit.move_time().map(|time| time.as_secs_f64())).unwrap_or(f64::INFINITY);
    if limit.nodes.is_none() && limit.depth.is_none() {
        return Ok(by_time);
    }
    let probe = Limit { nodes: limit.nodes.map(|nodes| nodes.min(MOST_PROBED_NODES)), ..limit };
    let scale = limit.nodes.map_or(1.0, |nodes| (nodes as f64 / MOST_PROBED_NODES as f64).max(1.0));
    let mut contestant = Contestant::new(player, plan.patience())?;
    let mut seconds = time_positions(&mut contestant, probe, control);
    // An engine's first searches pay for touching its memory, which would swamp short ones.
    if seconds < SHORT_PROBE_SECONDS {
        seconds = seconds.min(time_positions(&mut contestant, probe, control));
    }
    Ok(by_time.min(scale * seconds / PROBED_POSITIONS as f64))
}

fn time_positions(contestant: &mut Contestant, limit: Limit, control: &Control) -> f64 {
    let positions = bench::positions();
    let spread = positions.iter().step_by(positions.len().div_ceil(PROBED_POSITIONS));
    let search = |position: &Position| {
        contestant.new_game(position.rules(), control).ok()?;
        contestant.work(&Turn::first(&Game::new(position.clone()), limit), control).ok()
    };
    // An engine that fails here will forfeit at once, which takes no time.
    spread.map_while(search).map(|answer| answer.elapsed.as_secs_f64()).sum()
}
