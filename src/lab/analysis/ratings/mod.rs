//! Rating the players of games from anywhere.

mod anchors;
mod clusters;
mod results;
mod scale;
mod tables;

use anyhow::Result;
use serde::Serialize;

pub use self::anchors::Anchors;
pub use self::results::Results;
use self::scale::Scale;
use crate::lab::stats::WhiteAdvantage;
use crate::search::Control;

#[derive(Serialize)]
pub struct RatingList {
    /// Best first, and then those who have no rating.
    pub players: Vec<RatedPlayer>,
    pub pairings: Vec<Pairing>,
    /// If there is just one.
    pub anchor: Option<String>,
    pub anchors: Vec<String>,
    /// In Elo.
    pub white_advantage: f64,
    /// 0 unless it was fitted.
    pub white_advantage_error: Option<f64>,
    /// From White's side.
    pub white: Tally,
    pub games: usize,
    /// Games that share an opening and their players, with the colours reversed.
    pub pairs: usize,
    /// How many sets of games the intervals take as independent.
    pub clusters: usize,
}

#[derive(Serialize)]
pub struct RatedPlayer {
    pub name: String,
    /// `None` if no games link the player to the rated ones.
    pub elo: Option<f64>,
    /// Against the anchors if there are any, or else against the mean.
    pub elo_error: Option<f64>,
    #[serde(flatten)]
    pub tally: Tally,
}

/// From the first player's side.
#[derive(Serialize)]
pub struct Pairing {
    pub first: String,
    pub second: String,
    #[serde(flatten)]
    pub tally: Tally,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Tally {
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Tally {
    fn record(&mut self, half_points: u8) {
        self.games += 1;
        match half_points {
            0 => self.losses += 1,
            1 => self.draws += 1,
            _ => self.wins += 1,
        }
    }

    pub fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// Such results put no limit on a rating.
    fn is_one_sided(self) -> bool {
        self.wins == self.games || self.losses == self.games
    }
}

pub fn rate(
    results: &Results,
    anchors: &Anchors,
    advantage: WhiteAdvantage,
    interrupt: &Control,
) -> Result<RatingList> {
    let clusters = clusters::of(&results.games);
    let scale = Scale::fit(results, &clusters, anchors, advantage, interrupt)?;

    let mut players = Vec::new();
    for (player, (name, tally)) in results.names.iter().zip(results.tallies()).enumerate() {
        let elo_error = if anchors.has(player) { Some(0.0) } else { scale.error(player) };
        players.push(RatedPlayer { name: name.clone(), elo: scale.elo(player), elo_error, tally });
    }
    let strength = |player: &RatedPlayer| player.elo.unwrap_or(f64::NEG_INFINITY);
    players.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
    let anchors: Vec<String> = anchors.0.keys().map(|&player| results.names[player].clone()).collect();
    Ok(RatingList {
        players,
        pairings: results.pairings(),
        anchor: anchors.first().filter(|_| anchors.len() == 1).cloned(),
        anchors,
        white_advantage: scale.white_advantage(),
        white_advantage_error: scale.white_advantage_error(),
        white: scale.white,
        games: results.games.len(),
        pairs: clusters.pairs,
        clusters: scale.clusters,
    })
}

#[cfg(test)]
mod tests;
