//! The ratings of the players whom games link, and their intervals.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::clusters::Clusters;
use super::results::GameResult;
use super::{Anchor, Tally};
use crate::lab::stats::{Encounter, Fit, Ratings, student_95};
use crate::lab::system::console::{Meter, remark};
use crate::search::Control;

/// The fit takes a time that grows with the cube of this.
const MOST_PLAYERS: usize = 2000;
/// So many take a noticeable time.
const MANY_PLAYERS: usize = 500;
/// With fewer independent results, their spread says too little for an interval.
const FEWEST_CLUSTERS: usize = 5;

pub struct Scale {
    /// Ascending. The fit knows a player by its place here.
    players: Vec<usize>,
    fit: Fit,
    pub clusters: usize,
    /// By place: how many clusters bound the rating.
    evidence: Vec<usize>,
}

impl Scale {
    pub fn fit(players: Vec<usize>, clusters: &Clusters, tallies: &[Tally], interrupt: &Control) -> Result<Self> {
        let count = players.len();
        ensure!(count <= MOST_PLAYERS, "at most {MOST_PLAYERS} players can be rated, not {count}; try --min-games");
        let encounter = |game: &&GameResult| {
            let first = players.binary_search(&game.white).ok()?;
            let second = players.binary_search(&game.black).ok()?;
            Some(Encounter { first, second, games: 1.0, points: f64::from(game.white_half_points) / 2.0 })
        };
        let mut ratings = Ratings::new(count);
        let mut evidence = vec![0; count];
        let mut clusters_used = 0;
        for games in &clusters.sets {
            let encounters: Vec<Encounter> = games.iter().filter_map(encounter).collect();
            if encounters.is_empty() {
                continue;
            }
            ratings.add_cluster(&encounters);
            clusters_used += 1;
            let places: BTreeSet<usize> = encounters.iter().flat_map(|met| [met.first, met.second]).collect();
            for place in places.into_iter().filter(|&place| !tallies[players[place]].is_one_sided()) {
                evidence[place] += 1;
            }
        }
        if count >= MANY_PLAYERS {
            remark(&format!("Rating {count} players."));
        }
        let mut meter = Meter::new("players", 0, count as u64);
        let fit = ratings.fit_while(&mut |players_done| {
            meter.advance(players_done as u64, String::new);
            !interrupt.is_stopped()
        });
        ensure!(!interrupt.is_stopped(), "interrupted");
        let fit = fit.context("the results are too lopsided to rate")?;
        Ok(Self { players, fit, clusters: clusters_used, evidence })
    }

    pub fn elo(&self, player: usize, anchor: Option<Anchor>) -> Option<f64> {
        let elo = self.fit.elos[self.place(player)?];
        match anchor {
            Some(anchor) => Some(elo - self.fit.elos[self.place(anchor.player)?] + anchor.elo),
            None => Some(elo),
        }
    }

    pub fn error(&self, player: usize, anchor: Option<Anchor>) -> Option<f64> {
        let place = self.place(player)?;
        let Some(anchor) = anchor else { return self.widened(self.fit.error(place)?, self.evidence[place]) };
        let anchor = self.place(anchor.player)?;
        if place == anchor {
            return Some(0.0);
        }
        self.widened(self.fit.error_against(place, anchor)?, self.evidence[place].min(self.evidence[anchor]))
    }

    /// The fit allows for the number of clusters in all, but a player's interval rests on that player's own.
    fn widened(&self, error: f64, own_clusters: usize) -> Option<f64> {
        let allowance = |clusters: usize| {
            let degrees_of_freedom = clusters as f64 - 1.0;
            student_95(degrees_of_freedom) * (clusters as f64 / degrees_of_freedom).sqrt()
        };
        (own_clusters >= FEWEST_CLUSTERS).then(|| error * allowance(own_clusters) / allowance(self.clusters))
    }

    fn place(&self, player: usize) -> Option<usize> {
        self.players.binary_search(&player).ok()
    }
}
