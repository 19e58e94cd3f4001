//! `tournament`: how do many players rate against each other?

use serde::Serialize;

use super::estimates::{Estimates, Figures};
use super::setup::{Length, Setup};
use crate::lab::output::{Findings, Output, Table, charts, percent};
use crate::lab::players::limit::Limit;
use crate::lab::players::{Player, lineup};
use crate::lab::runs::{Outcome, Pairing, Plan, Standings};
use crate::lab::stats::{Encounter, Estimate, Fit, Ratings, interval};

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
    /// Against the anchor. `None` until the games link all the players, and for one whose pairings are all void.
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
    /// The first player, unless forfeits have left it without games.
    anchor: String,
    #[serde(skip)]
    pairings: Vec<(String, Figures)>,
}

pub fn findings(standings: &Standings, estimates: &Estimates) -> RatingList {
    let plan = &standings.plan;
    let counted: Vec<usize> =
        (0..plan.pairings.len()).filter(|&index| estimates.pairings[index].culprit.is_none()).collect();
    let unrated =
        |name: &String| Rating { name: name.clone(), elo: None, elo_error: None, games: 0, points: 0.0, draws: 0 };
    let mut ratings: Vec<Rating> = plan.players.iter().map(|player| unrated(&player.name)).collect();
    for &index in &counted {
        let (pairing, tally) = (&plan.pairings[index], &standings.results.tallies[index]);
        for (player, wins) in [(pairing.first, tally.wins), (pairing.second, tally.losses)] {
            ratings[player].games += tally.games;
            ratings[player].draws += tally.draws;
            ratings[player].points += wins as f64 + tally.draws as f64 / 2.0;
        }
    }

    let rated: Vec<usize> = (0..ratings.len()).filter(|&player| ratings[player].games > 0).collect();
    let widening = standings.look().widening();
    let anchor = rated.first().copied().unwrap_or(0);
    if let Some(fit) = fit(standings, estimates, &rated) {
        for (place, &player) in rated.iter().enumerate() {
            let rating = &mut ratings[player];
            let has_scored_and_conceded = 0.0 < rating.points && rating.points < rating.games as f64;
            let error = fit.error_against(place, 0).filter(|_| has_scored_and_conceded);
            let error = error.map(|error| error.hypot(speed_error(plan, estimates, player)) * widening);
            rating.elo = Some(fit.elos[place] - fit.elos[0]);
            rating.elo_error = if player == anchor { Some(0.0) } else { error };
        }
    }
    ratings.sort_by(|a, b| b.elo.unwrap_or(f64::MIN).total_cmp(&a.elo.unwrap_or(f64::MIN)));
    let pairings = plan.pairings.iter().enumerate();
    let pairings = pairings.map(|(index, pairing)| (pairing.label.clone(), estimates.figures(standings, index)));
    RatingList { ratings, anchor: plan.players[anchor].name.clone(), pairings: pairings.collect() }
}

/// Of the `rated` players, in their order, from the pairings that are not void.
fn fit(standings: &Standings, estimates: &Estimates, rated: &[usize]) -> Option<Fit> {
    let encounter = |outcome: &Outcome| {
        let index = Some(outcome.credits[0].pairing).filter(|&index| estimates.pairings[index].culprit.is_none())?;
        let pairing = &standings.plan.pairings[index];
        let [first, second] = [pairing.first, pairing.second].map(|player| rated.binary_search(&player).ok());
        Some(Encounter { first: first?, second: second?, games: 2.0, points: f64::from(outcome.half_points) / 2.0 })
    };
    let mut games = Ratings::new(rated.len());
    for round in standings.results.outcomes.chunk_by(|a, b| a.round == b.round) {
        games.add_cluster(&round.iter().filter_map(encounter).collect::<Vec<_>>());
    }
    games.fit()
}

/// A rating is a blend of the player's pairings, so the speeds shift it no more than they do the worst of those.
fn speed_error(plan: &Plan, estimates: &Estimates, player: usize) -> f64 {
    let own = plan
        .pairings
        .iter()
        .zip(&estimates.pairings)
        .filter(|(pairing, found)| found.culprit.is_none() && [pairing.first, pairing.second].contains(&player));
    own.map(|(_, found)| found.evidence.speed_error).fold(0.0, f64::max)
}

impl Findings for RatingList {
    fn render(&self, output: &mut Output) {
        let mut table = Table::new(["Player", "Elo", "Games", "Score"]);
        let mut forest = Vec::new();
        for &Rating { ref name, elo, elo_error, games, points, .. } in &self.ratings {
            let rating = if *name == self.anchor { "0".into() } else { interval(elo, elo_error) };
            table.row([name.clone(), rating, games.to_string(), percent(points / games as f64)]);
            forest.push((name.clone(), Estimate { elo, elo_error, ..Estimate::default() }));
        }
        let mut pairings = Table::new(["Pairing", "Elo", "Won", "Drawn", "Lost", "Speed"]);
        for (label, figures) in &self.pairings {
            let counts = [figures.tally.wins, figures.tally.draws, figures.tally.losses].map(|count| count.to_string());
            let elo = if figures.void { "void".into() } else { figures.elo_text() };
            pairings.row([label.clone(), elo].into_iter().chain(counts).chain([figures.speed.ratio_text()]));
        }
        output.say(format!("Maximum-likelihood ratings, against {}", self.anchor));
        let best = self.ratings.first().filter(|best| best.elo.is_some());
        output.gist.result = best.map(|best| match best.name == self.anchor {
            true => format!("{} rates highest", best.name),
            false => format!("{} rates highest, at {} Elo", best.name, interval(best.elo, best.elo_error)),
        });
        output.show(table);
        output.show(pairings);
        output.plot("Elo, with 95% intervals", charts::forest(&forest));
    }
}
