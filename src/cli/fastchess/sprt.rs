//! The SPRTs of the other tools, which may go by single games.

use std::f64::consts::SQRT_2;

use super::scoreboard::Counts;
use crate::lab::stats::{Model, Sprt};

#[derive(Clone, Copy)]
pub struct Test {
    pub sprt: Sprt,
    pub scale: Scale,
}

/// What the hypotheses are in.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    OfModel,
    /// Rémi Coulom's, in which a draw has a margin of its own.
    BayesElo,
    /// Elo, which cutechess-cli turns into BayesElo.
    Cutechess,
}

impl Test {
    pub fn llr(&self, counts: &Counts, goes_by_pairs: bool) -> f64 {
        let of_games = |convert: &dyn Fn(f64) -> f64| {
            Sprt { elo0: convert(self.sprt.elo0), elo1: convert(self.sprt.elo1), ..self.sprt }.llr(counts.as_pairs())
        };
        let results = [counts.wins, counts.losses, counts.draws].map(|count| count as f64);
        match self.scale {
            Scale::OfModel if goes_by_pairs => self.sprt.llr(counts.pentanomial()),
            // A game is taken for a pair, whose lead in standard deviations is √2 times that of a game.
            Scale::OfModel if self.sprt.model == Model::Normalized => of_games(&|elo| elo / SQRT_2),
            Scale::OfModel => of_games(&|elo| elo),
            Scale::BayesElo if counts.wins == 0 || counts.losses == 0 => 0.0,
            Scale::BayesElo => of_games(&|elo| {
                let [win, loss, draw] = chances(elo, draw_elo(results));
                400.0 * ((win + draw / 2.0) / (loss + draw / 2.0)).log10()
            }),
            Scale::Cutechess => self.cutechess_llr(results),
        }
    }

    fn cutechess_llr(&self, results: [f64; 3]) -> f64 {
        // Half a game of each kind keeps every outcome possible.
        let results = results.map(|count| count + 0.5);
        let margin = draw_elo(results);
        let [win, ..] = chances(0.0, margin);
        let elo_per_bayes_elo = 4.0 * win * (1.0 - win);
        let [low, high] = [self.sprt.elo0, self.sprt.elo1].map(|elo| chances(elo / elo_per_bayes_elo, margin));
        (0..3).map(|outcome| results[outcome] * (high[outcome] / low[outcome]).ln()).sum()
    }
}

/// The margin of a draw in BayesElo, from the wins, losses and draws.
fn draw_elo([wins, losses, draws]: [f64; 3]) -> f64 {
    200.0 * ((wins + draws) / losses * (losses + draws) / wins).log10()
}

/// Of a win, a loss and a draw.
fn chances(bayes_elo: f64, draw_elo: f64) -> [f64; 3] {
    let [win, loss] = [bayes_elo, -bayes_elo].map(|lead| 1.0 / (1.0 + 10f64.powf((draw_elo - lead) / 400.0)));
    [win, loss, 1.0 - win - loss]
}
