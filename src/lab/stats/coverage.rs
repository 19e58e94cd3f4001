//! Seeded simulations: for each design and stopping rule, 95% intervals cover the truth 94 to 96 times in 100.

use super::batches::Reading;
use super::factorial::{self, Observation};
use super::shared_openings::{Term, weighted_sum};
use super::*;
use crate::random::Random;

/// The effects of eight changes, in Elo.
const EFFECTS: [f64; 8] = [-60.0, -25.0, -15.0, -2.0, 0.0, 0.0, 5.0, 20.0];

/// The half points of a pair of games, each with up to 30% of draws.
pub fn play_pair(lead: f64, random: &mut Random) -> u8 {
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

/// What two changes give together, beyond their sum.
type Interactions = dyn Fn(usize, usize) -> f64;

fn observe_rounds(rounds: usize, pairs: usize, interactions: &Interactions, random: &mut Random) -> Vec<Observation> {
    let strength = |side: &Vec<usize>| {
        let with_earlier = |change: usize| -> f64 {
            side.iter().filter(|&&other| other < change).map(|&other| interactions(other, change)).sum()
        };
        side.iter().map(|&change| EFFECTS[change] + with_earlier(change)).sum::<f64>()
    };
    let all: Vec<usize> = (0..EFFECTS.len()).collect();
    let mut observations = Vec::new();
    for _ in 0..rounds {
        for assignment in factorial::assign(&all, pairs, |_, _| false, random) {
            let half_points = play_pair(strength(&assignment[0]) - strength(&assignment[1]), random);
            observations.push(Observation { assignment, score: f64::from(half_points) / 4.0 });
        }
    }
    observations
}

/// Holds the first change, which every case has interact, and all changes together to 93%. Returns the share of the
/// runs that name an interaction.
#[track_caller]
fn play_together(what: &str, interactions: &Interactions) -> f64 {
    const RUNS: usize = 1000;
    const ROUNDS: usize = 250;
    let mut random = Random::new(1);
    let [mut all, mut first] = [(); 2].map(|()| Coverage::default());
    let mut variance = 0.0;
    let mut namings = 0.0;
    for _ in 0..RUNS {
        let observations = observe_rounds(ROUNDS, factorial::pairs_per_round(8), interactions, &mut random);
        let effects = factorial::effects_in_base(8, &observations).unwrap();
        first.check(effects.alone[0].unwrap(), EFFECTS[0]);
        for (found, truth) in effects.alone.iter().zip(EFFECTS) {
            all.check(found.unwrap(), truth);
            variance += found.unwrap().error.powi(2) / (8 * RUNS) as f64;
        }
        namings += f64::from(!effects.interactions.is_empty());
    }
    let variance_apart = play_match(0.0, 100 * ROUNDS, &mut random).estimate().elo_error.unwrap().powi(2) * 100.0;
    let share_of_games = 2.0 / 8.0 * variance / variance_apart;
    let (all, first) = (all.percent(), first.percent());
    println!("together, {what}: {all:.1}%, and {first:.1}% for the first change, in {share_of_games:.2} of the games");
    assert!((93.0..=97.0).contains(&all) && first >= 93.0, "{what}: {all:.1}% and {first:.1}%");
    namings / RUNS as f64
}

#[test]
fn changes_together_that_do_not_interact_are_seldom_said_to() {
    assert!(play_together("with no interaction", &|_, _| 0.0) < 0.05);
}

#[test]
fn one_interaction_of_any_size_leaves_the_effects_in_the_base() {
    let of_size = |elo: f64| move |one, other| if (one, other) == (0, 3) { elo } else { 0.0 };
    play_together("with a slight interaction", &of_size(-55.0));
    play_together("with one at the edge of showing", &of_size(-110.0));
    assert!(play_together("with a clear one", &of_size(-250.0)) > 0.99);
}

/// As a depth limit takes from what every other change to quiescence is worth.
#[test]
fn many_interactions_that_are_each_too_small_to_show_leave_the_effects_in_the_base() {
    play_together("with one change overlapping all others", &|one, _| if one == 0 { 40.0 } else { 0.0 });
    play_together("with all changes overlapping", &|_, _| 25.0);
}

/// Each batch has an error of its own, twice that of a single reading, as engines have from their place in memory.
#[test]
fn a_speed_from_batches_that_err_together_is_not_too_sure() {
    let mut random = Random::new(7);
    let mut noise = move || (0..12).map(|_| random.unit() - 0.5).sum::<f64>();
    for rounds in [9, 30, 500] {
        let mut coverage = Coverage::default();
        for _ in 0..2000 {
            let by_batch: Vec<f64> = (0..=u64::isqrt(rounds)).map(|_| 2.0 * noise()).collect();
            let reading = |round: u64| {
                let batch = round.isqrt();
                Reading { signs: vec![1.0], value: 0.3 + by_batch[batch as usize] + noise(), batch }
            };
            coverage.check(batches::fit(1, &(0..rounds).map(reading).collect::<Vec<_>>())[0].unwrap(), 0.3);
        }
        println!("a speed from {rounds} pairs: {:.1}%", coverage.percent());
        assert!((94.0..=99.5).contains(&coverage.percent()), "{rounds}: {:.1}%", coverage.percent());
    }
}

/// The players are equal, and every game of a test is off by the same unknown amount.
#[test]
fn an_sprt_keeps_its_error_rate_when_its_games_share_an_error() {
    const TESTS: u32 = 400;
    const SHARED: f64 = 40.0;
    let sprt = Sprt::new(0.0, 40.0, Model::Logistic);
    let passes = |allowed_for: f64| {
        let mut random = Random::new(8);
        let test = |_: &u32| {
            let shift = SHARED / Z95 * (0..12).map(|_| random.unit() - 0.5).sum::<f64>();
            let mut counts = Pentanomial::default();
            let verdict = |_| {
                counts = counts + play_match(shift, 25, &mut random);
                sprt.verdict(sprt.llr_with_shared_error(counts, allowed_for))
            };
            (0..40).map(verdict).find(|&verdict| verdict != Verdict::Undecided) == Some(Verdict::Pass)
        };
        (0..TESTS).filter(test).count() as u32
    };
    assert!(20 * passes(SHARED) <= TESTS && 20 * passes(0.0) > 2 * TESTS, "{} {}", passes(SHARED), passes(0.0));
}

#[test]
fn changes_in_every_pair_give_their_average_effects() {
    let mut random = Random::new(2);
    let mut coverage = Coverage::default();
    for _ in 0..600 {
        let effects = factorial::average_effects(8, &observe_rounds(150, 1, &|_, _| 0.0, &mut random)).unwrap();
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
    let [mut worth, mut slope] = [(); 2].map(|()| Coverage::default());
    for _ in 0..4000 {
        let mut measure = |lead| play_match(lead, 200, &mut random).estimate().measure().unwrap();
        worth.check(measure(40.0).over(measure(200.0)).unwrap().as_factor(), 0.2f64.exp2());
        let line = Trend::through(&[0.0, 2.0, 4.0].map(|size| (size, measure(60.0 - 10.0 * size)))).unwrap();
        slope.check(line.slope, -10.0);
    }
    worth.assert_honest("worth in nodes");
    slope.assert_honest("slope");
}
