//! Rating the players of games from anywhere.

mod clusters;
mod results;
mod tables;

use anyhow::{Result, anyhow, ensure};
use serde::Serialize;

pub use self::results::Results;
use crate::knobs::suggestion;
use crate::lab::stats::{Encounter, Ratings, student_95};

/// The fit takes a time that grows with the cube of this.
const MOST_PLAYERS: usize = 2000;
/// With fewer independent results, their spread says too little for an interval.
const FEWEST_CLUSTERS: usize = 5;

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
pub fn rate(results: &Results, anchor: Option<&str>) -> Result<RatingList> {
    let anchor = anchor.map(|text| Anchor::parse(text, &results.names)).transpose()?;
    let rated = results.linked_players(anchor.map(|anchor| anchor.player));
    ensure!(
        rated.len() <= MOST_PLAYERS,
        "at most {MOST_PLAYERS} players can be rated, not {}; try --min-games",
        rated.len()
    );
    let place_of = |player: usize| rated.binary_search(&player).ok();

    let clusters = clusters::of(&results.games);
    let mut ratings = Ratings::new(rated.len());
    let mut clusters_played = vec![0; rated.len()];
    let mut cluster_count = 0;
    for cluster in &clusters.sets {
        let encounter = |game: &&results::GameResult| {
            let points = f64::from(game.white_half_points) / 2.0;
            Some(Encounter { first: place_of(game.white)?, second: place_of(game.black)?, games: 1.0, points })
        };
        let encounters: Vec<Encounter> = cluster.iter().filter_map(encounter).collect();
        let places: std::collections::BTreeSet<usize> =
            encounters.iter().flat_map(|met| [met.first, met.second]).collect();
        for &place in &places {
            clusters_played[place] += 1;
        }
        if !encounters.is_empty() {
            ratings.add_cluster(&encounters);
            cluster_count += 1;
        }
    }
    let fit = ratings.fit().ok_or(anyhow!("the results are too lopsided to rate"))?;

    let tallies = results.tallies();
    let anchor_place = anchor.and_then(|anchor| place_of(anchor.player));
    let shift = anchor.zip(anchor_place).map_or(0.0, |(anchor, place)| anchor.elo - fit.elos[place]);
    let evidence = |place: usize| if tallies[rated[place]].is_one_sided() { 0 } else { clusters_played[place] };
    let error = |place: usize| match anchor_place {
        Some(anchor) if anchor == place => Some(0.0),
        Some(anchor) => {
            widened(fit.error_against(place, anchor)?, evidence(place).min(evidence(anchor)), cluster_count)
        }
        None => widened(fit.error(place)?, evidence(place), cluster_count),
    };
    let rated_player = |(player, name): (usize, &String)| RatedPlayer {
        name: name.clone(),
        elo: place_of(player).map(|place| fit.elos[place] + shift),
        elo_error: place_of(player).and_then(error),
        tally: tallies[player],
    };
    let mut players: Vec<RatedPlayer> = results.names.iter().enumerate().map(rated_player).collect();
    let strength = |player: &RatedPlayer| player.elo.unwrap_or(f64::NEG_INFINITY);
    players.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
    Ok(RatingList {
        players,
        pairings: results.pairings(),
        anchor: anchor.map(|anchor| results.names[anchor.player].clone()),
        games: results.games.len(),
        pairs: clusters.pairs,
        clusters: cluster_count,
    })
}

/// The fit allows for the number of clusters in all, but a player's interval rests on that player's own.
fn widened(error: f64, own_clusters: usize, all_clusters: usize) -> Option<f64> {
    let allowance = |clusters: usize| {
        let freedom = clusters as f64 - 1.0;
        student_95(freedom) * (clusters as f64 / freedom).sqrt()
    };
    (own_clusters >= FEWEST_CLUSTERS).then(|| error * allowance(own_clusters) / allowance(all_clusters))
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
