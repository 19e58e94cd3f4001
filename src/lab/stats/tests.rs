use super::*;
use crate::random::Random;

/// Counts, bounds, then Elo, its error, nElo, its error, and the normalized and logistic LLR.
/// The counts are those of public Fishtest and fastchess tests.
const REFERENCE: [([u64; 5], [f64; 2], [f64; 6]); 8] = [
    ([12, 2497, 7185, 2504, 10], [-1.75, 0.25], [0.04, 1.99, 0.09, 4.36, 0.341, 1.538]),
    ([152, 42241, 116170, 42049, 166], [-1.75, 0.25], [-0.14, 0.50, -0.31, 1.07, 2.945, 18.987]),
    ([365, 16618, 36229, 16974, 390], [0.0, 2.0], [1.00, 0.92, 1.96, 1.81, 2.250, -0.006]),
    ([127, 4883, 10712, 5150, 104], [-1.75, 0.25], [1.83, 1.70, 3.58, 3.32, 3.010, 6.862]),
    ([223, 9863, 21279, 10037, 246], [0.5, 2.5], [0.92, 1.21, 1.79, 2.36, 0.407, -3.074]),
    ([8, 485, 4899, 596, 16], [0.25, 1.25], [3.67, 1.94, 11.75, 6.21, 1.094, 2.978]),
    ([5, 103, 260, 184, 27], [0.0, 5.0], [37.65, 11.72, 64.79, 20.01, 2.915, 4.798]),
    ([2, 5, 20, 25, 50], [0.0, 10.0], [224.27, 51.54, 273.97, 47.68, 2.945, 2.692]),
];

fn draw(shares: [f64; 5], random: &mut Random) -> usize {
    let mut left = random.unit();
    (0..4).find(|&outcome| (left -= shares[outcome], left < 0.0).1).unwrap_or(4)
}

fn sample(shares: [f64; 5], pairs: usize, random: &mut Random) -> Pentanomial {
    let mut counts = Pentanomial::default();
    (0..pairs).for_each(|_| counts.0[draw(shares, random)] += 1);
    counts
}

const LEVEL: [f64; 5] = [0.07, 0.24, 0.38, 0.24, 0.07];
const AHEAD: [f64; 5] = [0.06, 0.21, 0.38, 0.26, 0.09];

#[test]
fn figures_match_the_reference_to_its_last_digit() {
    for (counts, [elo0, elo1], expected) in REFERENCE {
        let (counts, estimate) = (Pentanomial(counts), Pentanomial(counts).estimate());
        let llr = |model| Some(Sprt::new(elo0, elo1, model).llr(counts));
        let found = [estimate.elo, estimate.elo_error, estimate.nelo, estimate.nelo_error];
        for (index, found) in found.into_iter().chain([llr(Model::Normalized), llr(Model::Logistic)]).enumerate() {
            let digits = if index < 4 { 2 } else { 3 };
            assert_eq!(format!("{:.digits$}", found.unwrap()), format!("{:.digits$}", expected[index]), "{counts:?}");
        }
    }
}

#[test]
fn lopsided_counts_give_no_nan() {
    for count in [0, 1, 50, 1_000_000, u64::MAX] {
        for outcome in 0..5 {
            let mut counts = Pentanomial::default();
            counts.0[outcome] = count;
            assert_eq!(counts.estimate().elo_error, None);
            assert!((0.0..=1.0).contains(&counts.p_value()));
            for (elo0, elo1) in [(0.0, 5.0), (-200.0, 200.0), (100.0, 200.0)] {
                for model in [Model::Normalized, Model::Logistic] {
                    assert!(Sprt::new(elo0, elo1, model).llr(counts).is_finite(), "{counts:?} {elo0} {model:?}");
                }
            }
        }
    }
    let sprt = Sprt::new(0.0, 5.0, Model::Normalized);
    assert_eq!(sprt.verdict(sprt.llr(Pentanomial([0, 0, 0, 0, 1000]))), Verdict::Pass);
    assert_eq!(sprt.verdict(sprt.llr(Pentanomial([1000, 0, 0, 0, 0]))), Verdict::Fail);
    assert_eq!(sprt.verdict(sprt.llr(Pentanomial([0, 0, 100_000, 0, 0]))), Verdict::Fail);
}

#[test]
fn sprt_errs_about_one_time_in_twenty_each_way() {
    const TESTS: usize = 1000;
    let (mean, deviation) = moments(AHEAD);
    let sprt = Sprt::new(0.0, NELO_SCALE * (mean - 0.5) / (deviation * SQRT_2), Model::Normalized);
    let mut random = Random::new(1);
    for (truth, wrong) in [(LEVEL, Verdict::Pass), (AHEAD, Verdict::Fail)] {
        let mut run = || {
            let mut counts = Pentanomial::default();
            while sprt.verdict(sprt.llr(counts)) == Verdict::Undecided {
                counts.0[draw(truth, &mut random)] += 1;
            }
            sprt.verdict(sprt.llr(counts))
        };
        let errors = (0..TESTS).filter(|_| run() == wrong).count();
        println!("{errors} of {TESTS} tests ended in {wrong:?}");
        // Two and a half standard errors around 5%.
        assert!((33..=67).contains(&errors), "{errors}");
    }
}

#[test]
fn intervals_cover_the_truth_nineteen_times_in_twenty() {
    let (truth, mut random) = (elo(moments(AHEAD).0), Random::new(2));
    let mut covers = || {
        let estimate = sample(AHEAD, 200, &mut random).estimate();
        (estimate.elo.unwrap() - truth).abs() <= estimate.elo_error.unwrap()
    };
    let covered = (0..10_000).filter(|_| covers()).count();
    println!("{covered} of 10000 intervals covered the truth");
    assert!((9400..=9600).contains(&covered), "{covered}");
}

#[test]
fn a_few_pairs_prove_nothing() {
    assert!(Pentanomial([0, 0, 0, 1, 3]).p_value() > SIGNIFICANT);
    assert!(Pentanomial([0, 0, 0, 0, 10]).p_value() < SIGNIFICANT);
}

#[test]
fn holm_multiplies_by_rank_and_keeps_the_order() {
    assert_eq!(holm(&[0.25, 0.0625, 0.078125, 0.75]), [0.5, 0.25, 0.25, 0.75]);
}

/// Each pair is a cluster of its own.
fn ratings(players: usize, pairings: &[(usize, usize, Pentanomial)]) -> Fit {
    let mut ratings = Ratings::new(players);
    for &(first, second, counts) in pairings {
        for (half_points, count) in counts.0.into_iter().enumerate() {
            for _ in 0..count {
                ratings.add_cluster(&[Encounter { first, second, games: 2.0, points: half_points as f64 / 2.0 }]);
            }
        }
    }
    ratings.fit().unwrap()
}

#[test]
fn two_ratings_split_the_match_result() {
    let counts = Pentanomial([50, 1030, 2600, 1840, 270]);
    let (estimate, fit) = (counts.estimate(), ratings(2, &[(0, 1, counts)]));
    assert!((fit.elos[0] - fit.elos[1] - estimate.elo.unwrap()).abs() < 0.01);
    assert!((2.0 * fit.error(0).unwrap() - estimate.elo_error.unwrap()).abs() < 0.02);
}

#[test]
fn ratings_add_up_along_a_chain_and_survive_a_whitewash() {
    let step = Pentanomial([0, 0, 5000, 10_000, 5000]);
    let elos = ratings(3, &[(0, 1, step), (1, 2, step)]).elos;
    assert!((elos[0] - elo(0.75)).abs() < 0.1 && elos[1].abs() < 0.1, "{elos:?}");
    let elos = ratings(3, &[(0, 1, Pentanomial([0, 0, 0, 0, 50])), (0, 2, step)]).elos;
    assert!(elos[0] > elos[1] + 600.0 && elos.iter().all(|elo| elo.is_finite()), "{elos:?}");
}

#[test]
fn alpha_and_beta_set_the_bounds() {
    let sprt = Sprt { alpha: 0.01, beta: 0.1, ..Sprt::new(0.0, 5.0, Model::Normalized) };
    assert_eq!(format!("{:.3} {:.3}", sprt.lower_bound(), sprt.upper_bound()), "-2.293 4.500");
}

#[test]
fn a_one_sided_match_gives_the_end_of_its_interval_that_exists() {
    // The mean is 0.99 and its margin 0.0194, so the interval runs from 0.9706 to beyond 1.
    assert_eq!(Pentanomial([0, 0, 1, 0, 49]).estimate().elo_text(), "+798.3 (+607.5 or more)");
    assert_eq!(Pentanomial([49, 0, 1, 0, 0]).estimate().elo_text(), "-798.3 (-607.5 or less)");
    assert_eq!(Pentanomial([10, 20, 40, 20, 10]).estimate().elo_bound, None);
}
