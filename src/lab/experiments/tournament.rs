//! `tournament`: how do many players rate against each other?

use serde::Serialize;

use super::estimates::{Estimates, Figures};
use super::setup::{Length, Setup};
use crate::lab::output::{Findings, Output, Table, charts, percent};
use crate::lab::player::limit::Limit;
use crate::lab::player::{Player, lineup};
use crate::lab::runner::{Pairing, Standings};
use crate::lab::stats::{Encounter, Estimate, Ratings, interval};

const USUAL_GAMES: u64 = 200;

/// Each of the first `hosts` players meets all who come after it.
pub fn setup(mut players: Vec<Player>, hosts: usize, limit: Limit) -> Setup {
    lineup::distinguish_names(&mut players);
    let mut pairings = Vec::new();
    for (first, host) in players.iter().enumerate().take(hosts) {
        for (second, guest) in players.iter().enumerate().skip(first + 1) {
            pairings.push(Pairing::new(format!("{} against {}", host.name, guest.name), first, second, limit));
        }
    }
    Setup::new(players, pairings, Length::Games(USUAL_GAMES))
}

#[derive(Serialize)]
pub struct Rating {
    pub name: String,
    /// `None` until the games link all the players.
    pub elo: Option<f64>,
    /// `None` where the games show no spread, as when a player has won them all.
    pub elo_error: Option<f64>,
    pub games: u64,
    pub points: f64,
    #[serde(skip)]
    pub draws: u64,
}

#[derive(Serialize)]
pub struct RatingList {
    /// Best first.
    pub ratings: Vec<Rating>,
    #[serde(skip)]
    pairings: Vec<(String, Figures)>,
}

pub fn findings(standings: &Standings, estimates: &Estimates) -> RatingList {
    let plan = &standings.plan;
    let mut games = Ratings::new(plan.players.len());
    for round in standings.results.outcomes.chunk_by(|a, b| a.round == b.round) {
        let encounters = round.iter().map(|outcome| {
            let Pairing { first, second, .. } = plan.pairings[outcome.credits[0].pairing];
            Encounter { first, second, games: 2.0, points: f64::from(outcome.half_points) / 2.0 }
        });
        games.add_cluster(&encounters.collect::<Vec<_>>());
    }
    let fit = games.fit();

    let unrated =
        |name: &String| Rating { name: name.clone(), elo: None, elo_error: None, games: 0, points: 0.0, draws: 0 };
    let mut ratings: Vec<Rating> = plan.players.iter().map(|player| unrated(&player.name)).collect();
    for (pairing, tally) in plan.pairings.iter().zip(&standings.results.tallies) {
        for (player, wins) in [(pairing.first, tally.wins), (pairing.second, tally.losses)] {
            ratings[player].games += tally.games;
            ratings[player].draws += tally.draws;
            ratings[player].points += wins as f64 + tally.draws as f64 / 2.0;
        }
    }
    for (player, rating) in ratings.iter_mut().enumerate() {
        let has_scored_and_conceded = 0.0 < rating.points && rating.points < rating.games as f64;
        rating.elo = fit.as_ref().map(|fit| fit.elos[player]);
        rating.elo_error = fit.as_ref().and_then(|fit| fit.error(player)).filter(|_| has_scored_and_conceded);
    }
    ratings.sort_by(|a, b| b.elo.unwrap_or(0.0).total_cmp(&a.elo.unwrap_or(0.0)));
    let pairings = plan.pairings.iter().enumerate();
    let pairings = pairings.map(|(index, pairing)| (pairing.label.clone(), estimates.figures(standings, index)));
    RatingList { ratings, pairings: pairings.collect() }
}

impl Findings for RatingList {
    fn render(&self, output: &mut Output) {
        let mut table = Table::new(["Player", "Elo", "Games", "Score"]);
        let mut forest = Vec::new();
        for &Rating { ref name, elo, elo_error, games, points, .. } in &self.ratings {
            table.row([name.clone(), interval(elo, elo_error), games.to_string(), percent(points / games as f64)]);
            forest.push((name.clone(), Estimate { elo, elo_error, ..Estimate::default() }));
        }
        let mut pairings = Table::new(["Pairing", "Elo", "Won", "Drawn", "Lost"]);
        for (label, figures) in &self.pairings {
            let counts = [figures.tally.wins, figures.tally.draws, figures.tally.losses].map(|count| count.to_string());
            pairings.row([label.clone(), figures.elo_text()].into_iter().chain(counts));
        }
        output.say("Maximum-likelihood ratings, about a mean of 0");
        output.show(table);
        output.show(pairings);
        output.plot("Elo, with 95% intervals", charts::forest(&forest));
    }
}
