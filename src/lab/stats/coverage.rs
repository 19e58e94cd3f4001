//! Seeded simulations: for each design and stopping rule, 95% intervals cover the truth 94 to 96 times in 100.

use super::factorial::{self, Observation};
use super::shared_openings::{Term, weighted_sum};
use super::*;
use crate::random::Random;

/// The effects of eight changes, in Elo.
const EFFECTS: [f64; 8] = [-60.0, -25.0, -15.0, -2.0, 0.0, 0.0, 5.0, 20.0];

/// The half points of a pair of games, each with up to 30% of draws.
fn play_pair(lead: f64, random: &mut Random) -> u8 {
    let score = expected_score(lead);
    let draws = 1.2 * score * (1.0 - score);
    let mut game = || {
        let luck = random.unit();
        u8::from(luck < score - draws / 2.0) + u8::from(luck < score + draws / 2.0)
    };
    game() + game()
}

fn play_match(lead: f64, pairs: usize, random: &mut Random) -> Pentanomial {
    let mut counts = Pentanomial::default();
    for _ in 0..pairs {
        counts.record(play_pair(lead, random));
    }
    counts
}

#[derive(Default)]
struct Coverage {
    covered: u32,
    intervals: u32,
}

impl Coverage {
    fn check(&mut self, found: Measure, truth: f64) {
        self.covered += u32::from((found.value - truth).abs() <= found.error);
        self.intervals += 1;
    }

    fn percent(&self) -> f64 {
        100.0 * f64::from(self.covered) / f64::from(self.intervals)
    }

    #[track_caller]
    fn assert_honest(&self, what: &str) {
        println!("{what}: {:.1}% of {} intervals", self.percent(), self.intervals);
        assert!((94.0..=96.0).contains(&self.percent()), "{what}: {:.1}%", self.percent());
    }
}

/// The first and the fourth change interact by `interaction`, as SEE and delta pruning do.
fn observe(open: &[usize], pairs: usize, interaction: f64, random: &mut Random) -> Vec<Observation> {
    let strength = |side: &Vec<usize>| {
        let has_both = side.contains(&0) && side.contains(&3);
        side.iter().map(|&change| EFFECTS[change]).sum::<f64>() + if has_both { interaction } else { 0.0 }
    };
    let deals = factorial::deal(open, pairs, |_, _| false, random);
    let play = |deal: factorial::Deal| {
        let half_points = play_pair(strength(&deal[0]) - strength(&deal[1]), random);
        Observation { deal, score: f64::from(half_points) / 4.0 }
    };
    deals.into_iter().map(play).collect()
}

fn observe_rounds(rounds: usize, pairs: usize, interaction: f64, random: &mut Random) -> Vec<Observation> {
    let all: Vec<usize> = (0..EFFECTS.len()).collect();
    (0..rounds).flat_map(|_| observe(&all, pairs, interaction, random)).collect()
}

struct Together {
    coverage: Coverage,
    /// Of the two changes that interact.
    pair_coverage: Coverage,
    /// Of the games that one change at a time needs for the same precision.
    share_of_games: f64,
    /// Of the runs.
    share_with_interaction: f64,
}

fn play_together(runs: usize, interaction: f64) -> Together {
    const ROUNDS: usize = 250;
    let mut random = Random::new(1);
    let [mut coverage, mut pair_coverage] = [(); 2].map(|()| Coverage::default());
    let mut variance = 0.0;
    let mut namings = 0.0;
    for _ in 0..runs {
        let observations = observe_rounds(ROUNDS, factorial::pairs_per_round(8), interaction, &mut random);
        let effects = factorial::effects_in_base(8, &observations).unwrap();
        for (change, (found, truth)) in effects.alone.iter().zip(EFFECTS).enumerate() {
            coverage.check(found.unwrap(), truth);
            if [0, 3].contains(&change) {
                pair_coverage.check(found.unwrap(), truth);
            }
            variance += found.unwrap().error.powi(2) / (8 * runs) as f64;
        }
        namings += f64::from(!effects.interactions.is_empty());
    }
    let variance_apart = play_match(0.0, 100 * ROUNDS, &mut random).estimate().elo_error.unwrap().powi(2) * 100.0;
    let share_of_games = 2.0 / 8.0 * variance / variance_apart;
    Together { coverage, pair_coverage, share_of_games, share_with_interaction: namings / runs as f64 }
}

#[test]
fn eight_changes_together_need_a_third_of_the_games() {
    let found = play_together(1000, 0.0);
    found.coverage.assert_honest(&format!("together, in {:.2} of the games", found.share_of_games));
    assert!(found.share_of_games < 1.0 / 3.0 && found.share_with_interaction < 0.05);
}

#[test]
fn a_clear_interaction_is_named_and_leaves_the_effects_in_the_base() {
    let found = play_together(1000, -250.0);
    found.coverage.assert_honest("together, with a clear interaction");
    assert!(found.share_with_interaction > 0.99);
}

/// The design's known limit, which docs/statistics.md states.
#[test]
fn an_interaction_that_only_just_fails_to_show_lowers_the_coverage_of_its_two_changes() {
    let found = play_together(300, -110.0);
    let (all, pair) = (found.coverage.percent(), found.pair_coverage.percent());
    println!("together, with an interaction at the edge of showing: {all:.1}%, and {pair:.1}% for its two changes");
    assert!(all > 90.0 && pair > 75.0);
}

#[test]
fn changes_in_every_pair_give_their_average_effects() {
    let mut random = Random::new(2);
    let mut coverage = Coverage::default();
    for _ in 0..600 {
        let effects = factorial::average_effects(8, &observe_rounds(150, 1, 0.0, &mut random)).unwrap();
        for (found, truth) in effects.alone.iter().zip(EFFECTS) {
            coverage.check(found.unwrap(), truth);
        }
    }
    coverage.assert_honest("dense");
}

/// Looks after 25 pairs, and whenever they have grown by an eighth.
fn play_until(precision: Precision, lead: f64, random: &mut Random) -> Pentanomial {
    let mut counts = play_match(lead, 25, random);
    while !precision.is_reached(counts, &counts.estimate()) {
        counts = counts + play_match(lead, counts.pairs() as usize / 8, random);
    }
    counts
}

#[test]
fn stopping_at_a_precision_keeps_the_intervals_honest() {
    let precision = Precision { error: 15.0, relative: 0.2 };
    for lead in [0.0, 70.0, 150.0, -400.0, -694.0] {
        let mut random = Random::new(3);
        let mut coverage = Coverage::default();
        let mut games = 0.0;
        for _ in 0..4000 {
            let counts = play_until(precision, lead, &mut random);
            coverage.check(counts.estimate().measure().unwrap_or(Measure::exact(f64::NAN)), lead);
            games += 2.0 * counts.pairs() / 4000.0;
        }
        coverage.assert_honest(&format!("stopping at {lead} Elo, after {games:.0} games"));
        assert!(lead.abs() < 400.0 || games < 600.0);
    }
}

#[test]
fn a_gauntlet_of_like_players_has_honest_ratings() {
    let mut random = Random::new(4);
    let mut coverage = Coverage::default();
    for _ in 0..3000 {
        let mut ratings = Ratings::new(5);
        for _ in 0..60 {
            let common = play_pair(50.0, &mut random);
            let encounter = |second| {
                let half_points = if random.unit() < 0.7 { common } else { play_pair(50.0, &mut random) };
                Encounter { first: 0, second, games: 2.0, points: f64::from(half_points) / 2.0 }
            };
            ratings.add_cluster(&(1..5).map(encounter).collect::<Vec<_>>());
        }
        let fit = ratings.fit().unwrap();
        for (player, truth) in [(0, 40.0), (1, -10.0)] {
            coverage.check(Measure { value: fit.elos[player], error: fit.error(player).unwrap() }, truth);
        }
    }
    coverage.assert_honest("gauntlet");
}

#[test]
fn a_difference_of_figures_from_shared_openings_is_honest() {
    let mut random = Random::new(5);
    let mut coverage = Coverage::default();
    for _ in 0..4000 {
        let mut terms = [1.0, -1.0].map(|weight| Term { weight, scores: Vec::new() });
        for round in 0..100 {
            let common = play_pair(30.0, &mut random);
            for term in &mut terms {
                let half_points = if random.unit() < 0.7 { common } else { play_pair(30.0, &mut random) };
                term.scores.push((round, f64::from(half_points) / 4.0));
            }
        }
        coverage.check(weighted_sum(&terms).unwrap(), 0.0);
    }
    coverage.assert_honest("shared openings");
}

#[test]
fn worth_in_nodes_and_trends_are_honest() {
    let mut random = Random::new(6);
    let [mut worth, mut slope, mut beyond] = [(); 3].map(|()| Coverage::default());
    for _ in 0..4000 {
        let mut measure = |lead| play_match(lead, 200, &mut random).estimate().measure().unwrap();
        worth.check(measure(40.0).over(measure(200.0)).unwrap().as_factor(), 0.2f64.exp2());
        let line = Trend::through(&[0.0, 2.0, 4.0].map(|size| (size, measure(60.0 - 10.0 * size)))).unwrap();
        slope.check(line.slope, -10.0);
        beyond.check(line.at(6.0), 0.0);
    }
    worth.assert_honest("worth in nodes");
    slope.assert_honest("slope");
    beyond.assert_honest("extrapolation");
}
