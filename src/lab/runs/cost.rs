//! Estimating how long games will take.

use anyhow::Result;

use super::{Plan, Side};
use crate::lab::players::limit::Limit;
use crate::lab::players::{Contestant, Player, probe};
use crate::lab::system::pool::Pool;
use crate::search::Control;

/// One player's moves in a usual adjudicated game.
const MOVES_PER_GAME: f64 = 52.0;
/// The share of its base time that a player has used by then.
const BASE_USED: f64 = 0.8;

/// By pairing, the seconds that one job needs for a pair. Players without a clock are timed on a few moves.
pub fn estimate_seconds(players: &[Player], plan: &Plan, pool: &Pool) -> Result<Vec<f64>> {
    let charges = (0..players.len()).map(|player| (player, plan.nps(player))).collect();
    let stand_in = |player: usize, limit: Limit| {
        let player = if player < probe::MOST_PLAYERS { player } else { 0 };
        match limit.time_of_nodes {
            Some(_) if plan.given_speeds.is_empty() => (0, limit),
            _ => (player, Side::new(plan, player, limit).allowance(plan, &charges).limit),
        }
    };
    let sides = plan.pairings.iter().map(|pairing| {
        let [first_limit, second_limit] = pairing.limits();
        [stand_in(pairing.first, first_limit), stand_in(pairing.second, second_limit)]
    });
    let mut distinct = Vec::new();
    for side in sides.clone().flatten() {
        if !distinct.contains(&side) {
            distinct.push(side);
        }
    }
    let times =
        pool.map(&distinct, |&(player, limit), control| seconds_per_move(&players[player], limit, plan, control))?;
    let time_of =
        |side: &(usize, Limit)| distinct.iter().position(|known| known == side).map_or(0.0, |place| times[place]);
    Ok(sides.map(|sides| 2.0 * MOVES_PER_GAME * sides.iter().map(time_of).sum::<f64>()).collect())
}

fn seconds_per_move(player: &Player, limit: Limit, plan: &Plan, control: &Control) -> Result<f64> {
    if let Some(nodes) = limit.time_of_nodes {
        return Ok(nodes as f64 / plan.nps(0) as f64);
    }
    let by_clock = limit.clock.map(|clock| {
        let moves = clock.moves.map_or(MOVES_PER_GAME / BASE_USED, |moves| moves.get().into());
        clock.base().as_secs_f64() / moves + clock.increment().as_secs_f64()
    });
    let by_time = by_clock.or(limit.move_time().map(|time| time.as_secs_f64())).unwrap_or(f64::INFINITY);
    if limit.nodes.is_none() && limit.depth.is_none() {
        return Ok(by_time);
    }
    let mut contestant = Contestant::new(player, plan.patience())?;
    // An engine that fails here will forfeit at once, which takes no time.
    Ok(by_time.min(probe::seconds_per_move(&mut contestant, limit, control).unwrap_or(0.0)))
}
