//! The reports of cutechess-cli itself, which has more in them than fastchess's imitation.

use std::collections::BTreeMap;

use super::contest::Contest;
use super::lines::{acceptance, draw_percent, estimate, fixed, or_nan, score_text};
use super::scoreboard::{Counts, Scoreboard};
use super::settings::Tournament;
use crate::lab::stats::{Measure, Z95};

pub fn report(contest: &Contest, scoreboard: &Scoreboard) -> Vec<String> {
    let mut lines =
        if contest.players.len() == 2 { results(contest, scoreboard) } else { rank_table(contest, scoreboard) };
    let llr = scoreboard.llr().unwrap_or(0.0);
    let bounds = contest.test.map(|test| (test.sprt.lower_bound(), test.sprt.upper_bound()));
    let (lower, upper) = bounds.unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
    let percent = 100.0 * llr / upper;
    let [llr, lower, upper] = [llr, lower, upper].map(three_digits);
    lines.push(format!("SPRT: llr {llr} ({percent:.1}%), lbound {lower}, ubound {upper}{}", acceptance(scoreboard)));
    lines
}

/// `endings` has for each engine how often its games ended in each way.
pub fn outcomes(contest: &Contest, endings: &[BTreeMap<String, u64>]) -> Vec<String> {
    let mut lines = vec![String::new()];
    for (player, endings) in contest.players.iter().zip(endings) {
        lines.push(format!("Player: {}", player.name));
        lines.extend(endings.iter().map(|(ending, count)| format!("   \"{ending}\": {count}")));
    }
    lines
}

fn results(contest: &Contest, scoreboard: &Scoreboard) -> Vec<String> {
    let name = &contest.players[0].name;
    let [as_white, as_black] = scoreboard.by_colour;
    let sides = [
        (format!("{name} playing White"), as_white),
        (format!("{name} playing Black"), as_black),
        ("White vs Black".into(), as_white + as_black.reversed()),
    ];
    let sides = sides.into_iter().filter(|(_, counts)| counts.games() > 0);
    let mut lines: Vec<_> = sides.map(|(label, counts)| format!("...      {label}: {}", score_text(counts))).collect();
    let counts = scoreboard.counts(0);
    let [wins, losses] = [counts.wins, counts.losses].map(|count| count as f64);
    let los = Measure { value: wins - losses, error: Z95 * (wins + losses).sqrt() }.chance_above_zero();
    let [elo, error] = elo_and_error(counts);
    let [elo, error, los, draws] = [elo, error, 100.0 * los, draw_percent(counts, false)].map(|value| fixed(value, 1));
    lines.push(format!("Elo difference: {elo} +/- {error}, LOS: {los} %, DrawRatio: {draws} %"));
    lines
}

fn rank_table(contest: &Contest, scoreboard: &Scoreboard) -> Vec<String> {
    let row = |rank: &str, name: &str, figures: [&str; 5]| {
        format!("{rank:>4} {name:<25} {}", figures.map(|figure| format!("{figure:>7} ")).concat())
    };
    let mut lines = vec![row("Rank", "Name", ["Elo", "+/-", "Games", "Score", "Draw"])];
    let mut ranking = scoreboard.ranking();
    let is_gauntlet = contest.settings.tournament == Tournament::Gauntlet;
    if is_gauntlet {
        ranking.sort_by_key(|&(player, _)| player >= contest.settings.gauntlet_seeds);
    }
    for (rank, (player, counts)) in (usize::from(!is_gauntlet)..).zip(ranking) {
        let [elo, error] = elo_and_error(counts).map(|value| fixed(value, 0));
        let [score, draws] = [100.0 * counts.score(), draw_percent(counts, false)].map(|share| fixed(share, 1) + "%");
        let figures = [&elo, &error, &counts.games().to_string(), &score, &draws];
        lines.push(row(&rank.to_string(), &contest.players[player].name, figures.map(String::as_str)));
    }
    lines.push(String::new());
    lines
}

fn elo_and_error(counts: Counts) -> [f64; 2] {
    let estimate = estimate(counts, false);
    [estimate.elo, estimate.elo_error].map(or_nan)
}

/// Significant ones, with no zeros at the end.
fn three_digits(value: f64) -> String {
    format!("{value:.2e}").parse().unwrap_or(value).to_string()
}
