//! Ratings.

use serde::Serialize;
use serde_json::json;

use crate::lab::output::{Output, Table, percent};
use crate::lab::runner::Standings;
use crate::lab::stats::{self, interval};

#[derive(Serialize)]
pub struct Rating {
    pub name: String,
    pub elo: f64,
    /// `None` where the games show no spread, as when a player has won them all.
    pub elo_error: Option<f64>,
    games: u64,
    points: f64,
}

/// Best first.
pub fn ratings(standings: &Standings) -> Vec<Rating> {
    let (plan, mut pairings) = (&standings.plan, Vec::new());
    let mut records = vec![(0, 0); plan.players.len()];
    for (pairing, tally) in plan.pairings.iter().zip(&standings.tallies) {
        pairings.push((pairing.first, pairing.second, tally.pentanomial));
        for (player, wins) in [(pairing.first, tally.wins), (pairing.second, tally.losses)] {
            let (games, half_points) = &mut records[player];
            (*games, *half_points) = (*games + tally.games(), *half_points + 2 * wins + tally.draws);
        }
    }
    let fitted = stats::ratings(plan.players.len(), &pairings);
    let mut ratings = Vec::new();
    for ((player, (elo, error)), (games, half_points)) in plan.players.iter().zip(fitted).zip(records) {
        let elo_error = (0 < half_points && half_points < 2 * games && error > 1e-6).then_some(error);
        ratings.push(Rating { name: player.name.clone(), elo, elo_error, games, points: half_points as f64 / 2.0 });
    }
    ratings.sort_by(|a, b| b.elo.total_cmp(&a.elo));
    ratings
}

pub fn summarize(standings: &Standings) -> Output {
    let (ratings, mut table) = (ratings(standings), Table::new(["Player", "Elo", "Games", "Score"]));
    for Rating { name, elo, elo_error, games, points } in &ratings {
        table.row([name.clone(), interval(Some(*elo), *elo_error), games.to_string(), percent(points / *games as f64)]);
    }
    let mut pairings = Table::new(["Pairing", "Elo", "Won", "Drawn", "Lost"]);
    for (pairing, tally) in standings.plan.pairings.iter().zip(&standings.tallies) {
        let counts = [tally.wins, tally.draws, tally.losses].map(|count| count.to_string());
        pairings.row([pairing.label.clone(), tally.pentanomial.estimate().elo_text()].into_iter().chain(counts));
    }
    let mut output = Output::sentence("Maximum-likelihood ratings, about a mean of 0", json!({"ratings": ratings}));
    output.show(table);
    output.show(pairings);
    output
}
