//! Rating the players of games from anywhere.

mod clusters;
mod results;
mod scale;
mod tables;

use anyhow::{Result, anyhow};
use serde::Serialize;

pub use self::results::Results;
use self::scale::Scale;
use crate::knobs::suggestion;
use crate::search::Control;

#[derive(Serialize)]
pub struct RatingList {
    /// Best first, and then those who have no rating.
    pub players: Vec<RatedPlayer>,
    pub pairings: Vec<Pairing>,
    pub anchor: Option<String>,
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
    /// Against the anchor if there is one, or else against the mean.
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

#[derive(Clone, Copy)]
struct Anchor {
    player: usize,
    elo: f64,
}

/// `anchor` is a player's name, or `NAME=ELO`.
pub fn rate(results: &Results, anchor: Option<&str>, interrupt: &Control) -> Result<RatingList> {
    let anchor = anchor.map(|text| Anchor::parse(text, &results.names)).transpose()?;
    let clusters = clusters::of(&results.games);
    let tallies = results.tallies();
    let scale = Scale::fit(results.linked_players(anchor.map(|anchor| anchor.player)), &clusters, &tallies, interrupt)?;

    let mut players = Vec::new();
    for (player, name) in results.names.iter().enumerate() {
        let elo = scale.elo(player, anchor);
        let elo_error = scale.error(player, anchor);
        players.push(RatedPlayer { name: name.clone(), elo, elo_error, tally: tallies[player] });
    }
    let strength = |player: &RatedPlayer| player.elo.unwrap_or(f64::NEG_INFINITY);
    players.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
    Ok(RatingList {
        players,
        pairings: results.pairings(),
        anchor: anchor.map(|anchor| results.names[anchor.player].clone()),
        games: results.games.len(),
        pairs: clusters.pairs,
        clusters: scale.clusters,
    })
}

impl Anchor {
    /// A name may itself hold `=`.
    fn parse(text: &str, names: &[String]) -> Result<Self> {
        let find = |wanted: &str| names.iter().position(|name| name == wanted.trim());
        if let Some(player) = find(text) {
            return Ok(Self { player, elo: 0.0 });
        }
        let (name, elo) = text.rsplit_once('=').unwrap_or((text, ""));
        let Some(player) = find(name) else {
            let suggestion = suggestion(name, names.iter().map(String::as_str));
            return Err(anyhow!("--anchor: no game has a player called {name:?}{suggestion}"));
        };
        let number = elo.trim().parse().ok().filter(|elo: &f64| elo.abs() < 1e6);
        Ok(Self { player, elo: number.ok_or(anyhow!("--anchor takes NAME or NAME=ELO, and {elo:?} is no rating"))? })
    }
}

#[cfg(test)]
mod tests;
