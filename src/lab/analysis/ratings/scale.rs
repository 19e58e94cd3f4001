//! The ratings of the players whom games link, and their intervals.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::clusters::Clusters;
use super::results::GameResult;
use super::{Anchors, Results, Tally};
use crate::lab::stats::{Encounter, Fit, Ratings, WhiteAdvantage, student_95};
use crate::lab::system::console::{Meter, remark};
use crate::search::Control;

/// The fit takes a time that grows with the cube of this.
const MOST_PLAYERS: usize = 2000;
/// So many take a noticeable time.
const MANY_PLAYERS: usize = 500;
/// With fewer independent results, their spread says too little for an interval.
const FEWEST_CLUSTERS: usize = 5;
/// With fewer games that tell it from the ratings, White's advantage would be a guess, and would spoil them.
const FEWEST_GAMES_FOR_ADVANTAGE: f64 = 20.0;

pub struct Scale {
    /// Ascending. The fit knows a player by its place here.
    players: Vec<usize>,
    fit: Fit,
    pub clusters: usize,
    /// Of the rated games, from White's side.
    pub white: Tally,
    /// By player: how many clusters bound the rating.
    evidence: Vec<usize>,
    /// The same for White's advantage, where it is fitted.
    advantage_evidence: Option<usize>,
}

impl Scale {
    pub fn fit(
        results: &Results,
        clusters: &Clusters,
        anchors: &Anchors,
        advantage: WhiteAdvantage,
        interrupt: &Control,
    ) -> Result<Self> {
        let groups = rated_groups(results, anchors);
        let mut players = groups.concat();
        players.sort_unstable();
        let count = players.len();
        ensure!(count <= MOST_PLAYERS, "at most {MOST_PLAYERS} players can be rated, not {count}; try --min-games");

        let mut ratings = Ratings::new(count);
        ratings.set_white_advantage(advantage);
        for (place, player) in players.iter().enumerate() {
            if let Some(&elo) = anchors.0.get(player) {
                ratings.anchor(place, elo);
            }
        }
        let encounter = |game: &GameResult| {
            let first = players.binary_search(&game.white).ok()?;
            let second = players.binary_search(&game.black).ok()?;
            Some(Encounter { first, second, games: 1.0, points: f64::from(game.white_half_points) / 2.0 })
        };
        let mut clusters_used = 0;
        for games in &clusters.sets {
            let encounters: Vec<Encounter> = games.iter().copied().filter_map(encounter).collect();
            if !encounters.is_empty() {
                ratings.add_cluster(&encounters);
                clusters_used += 1;
            }
        }
        let mut white = Tally::default();
        for game in results.games.iter().filter(|game| encounter(game).is_some()) {
            white.record(game.white_half_points);
        }
        let advantage_evidence = match advantage {
            WhiteAdvantage::Elo(_) => None,
            WhiteAdvantage::Fitted => Some(advantage_evidence(&ratings, white)?.min(clusters_used)),
        };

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
        let evidence = evidence(results, clusters, &groups, anchors);
        Ok(Self { players, fit, clusters: clusters_used, white, evidence, advantage_evidence })
    }

    pub fn elo(&self, player: usize) -> Option<f64> {
        Some(self.fit.elos[self.place(player)?])
    }

    pub fn error(&self, player: usize) -> Option<f64> {
        self.widened(self.fit.error(self.place(player)?)?, self.evidence[player])
    }

    pub fn white_advantage(&self) -> f64 {
        self.fit.white_advantage
    }

    pub fn white_advantage_error(&self) -> Option<f64> {
        let Some(evidence) = self.advantage_evidence else { return Some(0.0) };
        self.widened(self.fit.white_advantage_error()?, evidence)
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

/// Those with an anchor, or else the largest.
fn rated_groups(results: &Results, anchors: &Anchors) -> Vec<Vec<usize>> {
    let mut groups = results.linked_groups();
    if anchors.0.is_empty() {
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        groups.truncate(1);
    } else {
        groups.retain(|group| group.iter().any(|&player| anchors.has(player)));
    }
    groups
}

/// By player, the clusters that bound its rating: its own, and no more than tie its group to the anchors.
fn evidence(results: &Results, clusters: &Clusters, groups: &[Vec<usize>], anchors: &Anchors) -> Vec<usize> {
    let tallies = results.tallies();
    let mut evidence = vec![0; tallies.len()];
    for games in &clusters.sets {
        let telling = games.iter().filter(|game| !(anchors.has(game.white) && anchors.has(game.black)));
        let players: BTreeSet<usize> = telling.flat_map(|game| [game.white, game.black]).collect();
        for player in players.into_iter().filter(|&player| !tallies[player].is_one_sided()) {
            evidence[player] += 1;
        }
    }
    for group in groups.iter().filter(|_| !anchors.0.is_empty()) {
        let of_anchors = group.iter().filter(|&&player| anchors.has(player)).map(|&anchor| evidence[anchor]).sum();
        for &player in group {
            evidence[player] = evidence[player].min(of_anchors);
        }
    }
    evidence
}

/// At most how many clusters bound White's advantage. Fails if the games cannot tell it.
fn advantage_evidence(ratings: &Ratings, white: Tally) -> Result<usize> {
    let games = ratings.games_that_show_the_advantage().round();
    ensure!(
        games >= FEWEST_GAMES_FOR_ADVANTAGE,
        "too few games have the colours both ways to tell White's advantage from the ratings; \
         give it instead, as --white-advantage 30"
    );
    Ok(if white.is_one_sided() { 0 } else { games as usize })
}
