//! Estimating how long games will take.

use anyhow::Result;

use super::Plan;
use crate::engine::bench;
use crate::lab::games::limit::Limit;
use crate::lab::player::{Contestant, Player, Record};
use crate::lab::system::pool::Pool;

/// One player's moves in a usual adjudicated game.
const MOVES_PER_GAME: f64 = 52.0;
/// The share of its base time that a player has used by then.
const BASE_USED: f64 = 0.8;
const PROBED_POSITIONS: usize = 4;
/// Larger node limits are scaled from this one.
const MOST_PROBED_NODES: u64 = 100_000;

/// The time that one job needs for a pair in every pairing. Players without a clock are timed on a few moves.
pub fn seconds_per_round(players: &[Player], plan: &Plan, pool: &Pool) -> Result<f64> {
    let seats =
        plan.pairings.iter().flat_map(|pairing| [pairing.first, pairing.second].map(|player| (player, pairing.limit)));
    let mut distinct: Vec<((usize, Limit), f64)> = Vec::new();
    for seat in seats {
        match distinct.iter_mut().find(|(known, _)| *known == seat) {
            Some((_, games)) => *games += 2.0,
            None => distinct.push((seat, 2.0)),
        }
    }
    let times = pool.map(distinct, |((player, limit), games), control| {
        let probe = |limit| {
            let mut contestant = Contestant::new(&players[player], plan.patience())?;
            let positions = bench::positions();
            let spread = positions.iter().step_by(positions.len().div_ceil(PROBED_POSITIONS));
            // An engine that fails here will forfeit at once, which takes no time.
            let answers = spread.map_while(|position| {
                contestant.solve(&Record::new(position.clone(), limit), control, &mut |_| {}).ok()
            });
            anyhow::Ok(answers.map(|answer| answer.elapsed.as_secs_f64()).sum::<f64>() / PROBED_POSITIONS as f64)
        };
        let seconds_per_move = match limit {
            Limit::Nodes(nodes) => {
                probe(Limit::Nodes(nodes.min(MOST_PROBED_NODES)))? * (nodes as f64 / MOST_PROBED_NODES as f64).max(1.0)
            }
            Limit::Depth(_) => probe(limit)?,
            Limit::MoveTimeMs(time) => f64::from(time) / 1000.0,
            Limit::Clock(clock) => {
                let moves = clock.moves.map_or(MOVES_PER_GAME / BASE_USED, |moves| moves.get().into());
                clock.base().as_secs_f64() / moves + clock.increment().as_secs_f64()
            }
        };
        Ok(games * MOVES_PER_GAME * seconds_per_move)
    })?;
    Ok(times.into_iter().sum())
}
