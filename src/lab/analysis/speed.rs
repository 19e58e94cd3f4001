//! Speed and tree size on the bench's positions. Players take turns, so that the machine's moods hit all alike.

use std::time::Duration;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use crate::engine::bench;
use crate::lab::players::limit::Limit;
use crate::lab::players::{Contestant, Player};
use crate::lab::stats::{Measure, student_95};
use crate::lab::system::console::Meter;
use crate::lab::system::pool::Pool;

/// Formats before 3 timed players once, before the games. Players that were alike came out up to this share apart.
const FORMAT_2_ERROR: f64 = 0.017;
/// In doublings. A ratio that is known no better has no interval.
const WIDEST_ERROR: f64 = 1.0;

/// What one pass over the positions took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub nodes: u64,
    pub quiescence_nodes: Option<u64>,
    pub seconds: f64,
}

impl Totals {
    pub fn per_second(&self) -> f64 {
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
    pub const UNKNOWN: Self = Self { nps: 0, speed_ratio: None, speed_ratio_error: None };

    /// From its lead in doublings.
    pub fn of_lead(nps: f64, lead: Measure) -> Self {
        let ratio = lead.as_factor();
        let speed_ratio_error = (lead.error < WIDEST_ERROR).then_some(ratio.error);
        Self { nps: nps as u64, speed_ratio: Some(ratio.value), speed_ratio_error }
    }

    /// A speed that was given, or that the others are ratios to, stays exact.
    pub fn widen_from_format_2(&mut self) {
        if let Some((ratio, error)) = self.speed_ratio.zip(self.speed_ratio_error).filter(|&(_, error)| error > 0.0) {
            self.speed_ratio_error = Some(error.max(FORMAT_2_ERROR * ratio));
        }
    }

    /// For each player, from two or more samples that each have a `Totals` for every player.
    pub fn of_all(samples: &[Vec<Totals>]) -> Vec<Self> {
        let count = samples.len() as f64;
        let mean_log =
            |player: usize| samples.iter().map(|sample| sample[player].per_second().ln()).sum::<f64>() / count;
        let speed = |player: usize| {
            let mean = mean_log(player) - mean_log(0);
            let logs = samples.iter().map(|sample| (sample[player].per_second() / sample[0].per_second()).ln());
            let variance = logs.map(|log| (log - mean).powi(2)).sum::<f64>() / (count - 1.0);
            let ratio = mean.is_finite().then(|| mean.exp());
            Self {
                nps: mean_log(player).exp() as u64,
                speed_ratio: ratio,
                speed_ratio_error: ratio.map(|ratio| ratio * student_95(count - 1.0) * (variance / count).sqrt()),
            }
        };
        (0..samples[0].len()).map(speed).collect()
    }

    /// A speed that the user gave, which is taken as exact.
    pub fn given(nps: u64, first_nps: u64) -> Self {
        Self { nps, speed_ratio: Some(nps as f64 / first_nps as f64), speed_ratio_error: Some(0.0) }
    }

    /// The ratio's logarithm to base 2.
    pub fn doublings(&self) -> Option<Measure> {
        let (ratio, error) = self.speed_ratio.zip(self.speed_ratio_error)?;
        Some(Measure { value: ratio.log2(), error: error / ratio / std::f64::consts::LN_2 })
    }

    pub fn ratio_text(&self) -> String {
        match self.speed_ratio.zip(self.speed_ratio_error) {
            Some((ratio, error)) => format!("{ratio:.3} ± {error:.3}"),
            None => self.speed_ratio.map_or("-".into(), |ratio| format!("{ratio:.3} ± ?")),
        }
    }
}

/// By round, then player. It uses one job, whatever the pool has.
pub fn passes(
    players: &[Player],
    limit: Limit,
    rounds: usize,
    patience: Option<Duration>,
    pool: &Pool,
) -> Result<Vec<Vec<Totals>>> {
    let positions = bench::positions();
    let mut contestants: Vec<_> =
        players.iter().map(|player| Contestant::new(player, patience)).collect::<Result<_>>()?;
    let mut meter = Meter::new("positions", 0, (rounds * positions.len()) as u64);
    let mut passes = vec![vec![Totals::default(); players.len()]; rounds];
    for (round, pass) in passes.iter_mut().enumerate() {
        for position in &positions {
            for player in (0..players.len()).map(|turn| (turn + round) % players.len()) {
                let limit = players[player].limit.unwrap_or(limit);
                let answer = contestants[player].solve(position, limit, &pool.interrupt, &mut |_| {});
                pool.check_interrupt()?;
                let answer = answer.map_err(|fault| anyhow!("{} {fault}", players[player].name))?;
                let totals = &mut pass[player];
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
