//! Speed and tree size on the bench's positions. Players take turns, so that the machine's moods hit all alike.

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use crate::engine::bench;
use crate::lab::games::limit::Limit;
use crate::lab::player::{Contestant, Player, Record};
use crate::lab::stats::Z95;
use crate::lab::system::console::{Meter, warn};
use crate::lab::system::pool::Pool;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub nodes: u64,
    pub quiescence_nodes: Option<u64>,
    pub seconds: f64,
}

impl Totals {
    fn per_second(&self) -> f64 {
        self.nodes as f64 / self.seconds.max(1e-9)
    }

    pub fn quiescence_share(&self) -> Option<f64> {
        self.quiescence_nodes.map(|nodes| nodes as f64 / self.nodes.max(1) as f64)
    }
}

/// The ratio is to the first player's, with its 95% half-width. An engine that reports no nodes has none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Speed {
    pub nps: u64,
    pub speed_ratio: Option<f64>,
    pub speed_ratio_error: Option<f64>,
}

impl Speed {
    pub fn ratio_text(&self) -> String {
        self.speed_ratio
            .zip(self.speed_ratio_error)
            .map_or("-".into(), |(ratio, error)| format!("{ratio:.2} ± {error:.2}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub speed: Speed,
    pub to_depth: Totals,
}

/// From `rounds` passes over the positions, of which there must be two or more.
pub fn speeds(players: &[Player], limit: Limit, rounds: usize, pool: &Pool) -> Result<Vec<Speed>> {
    let passes = passes(players, limit, rounds, pool)?;
    for (player, totals) in players.iter().zip(&passes[0]) {
        if let Limit::Nodes(nodes) = limit
            && (1..nodes.saturating_mul(bench::positions().len() as u64) / 4).contains(&totals.nodes)
        {
            warn(&format!(
                "{} stops far short of a node limit, so its speed is wrong; `speed --movetime` measures it",
                player.name
            ));
        }
    }
    let speed = |player: usize| {
        let logs: Vec<f64> =
            passes.iter().map(|pass| (pass[player].per_second() / pass[0].per_second()).ln()).collect();
        let (count, mean) = (rounds as f64, logs.iter().sum::<f64>() / rounds as f64);
        let variance = logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let ratio = mean.is_finite().then(|| mean.exp());
        Speed {
            nps: (passes.iter().map(|pass| pass[player].per_second()).sum::<f64>() / count) as u64,
            speed_ratio: ratio,
            speed_ratio_error: ratio.map(|ratio| ratio * student_95(count - 1.0) * (variance / count).sqrt()),
        }
    };
    Ok((0..players.len()).map(speed).collect())
}

pub fn to_depth(players: &[Player], depth: u32, pool: &Pool) -> Result<Vec<Totals>> {
    Ok(passes(players, Limit::Depth(depth), 1, pool)?.concat())
}

/// By round, then player. It uses one job, whatever the pool has.
fn passes(players: &[Player], limit: Limit, rounds: usize, pool: &Pool) -> Result<Vec<Vec<Totals>>> {
    let positions = bench::positions();
    let mut contestants: Vec<_> = players.iter().map(|player| Contestant::new(player, None)).collect::<Result<_>>()?;
    let mut meter = Meter::new("positions", 0, (rounds * positions.len()) as u64);
    let mut passes = vec![vec![Totals::default(); players.len()]; rounds];
    for (round, pass) in passes.iter_mut().enumerate() {
        for position in &positions {
            for player in (0..players.len()).map(|turn| (turn + round) % players.len()) {
                let answer =
                    contestants[player].solve(&Record::new(position.clone(), limit), &pool.interrupt, &mut |_| {});
                pool.check_interrupt()?;
                let (answer, totals) =
                    (answer.map_err(|fault| anyhow!("{} {fault}", players[player].name))?, &mut pass[player]);
                totals.nodes = totals.nodes.saturating_add(answer.nodes);
                totals.quiescence_nodes =
                    answer.quiescence_nodes.map(|nodes| nodes + totals.quiescence_nodes.unwrap_or(0));
                totals.seconds += answer.counted_after.as_secs_f64();
            }
            meter.advance(1, String::new);
        }
    }
    Ok(passes)
}

/// Student's t for a 95% interval, by the Cornish-Fisher series; within 1% from three degrees of freedom.
fn student_95(freedom: f64) -> f64 {
    Z95 + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.556 / freedom.powi(3)
}
