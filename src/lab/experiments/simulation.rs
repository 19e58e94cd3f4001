//! Whole runs with games drawn at random from known strengths and speeds, from the plan to the verdict.

use serde_json::{Value, json};

use super::estimates::Estimates;
use super::setup::{Design, Setup};
use super::weighing::{Weighing, screen};
use super::{Question, begin, duel, summarize};
use crate::chess::Position;
use crate::knobs::{KNOBS, Role};
use crate::lab::games::game::{Effort, Played};
use crate::lab::players::limit::Limit;
use crate::lab::players::{Identity, Player, Setting};
use crate::lab::runs::{Amendment, Pair, Plan, Side, Standings};
use crate::lab::stats::coverage::play_pair;
use crate::lab::stats::{Correction, Model, Sprt};
use crate::random::Random;
use crate::variants::Family;

const EQUAL_TIME: Limit = Limit::time_of_nodes(5000);
const NPS: f64 = 1e6;
const ELO_PER_DOUBLING: f64 = 210.0;
/// The standard deviations of a side's time, in doublings: from one pair to the next, and from one start to the next.
const PAIR_NOISE: f64 = 0.03;
const BATCH_NOISE: f64 = 0.01;

/// What a side really is.
struct Truth {
    /// At equal nodes.
    elo: f64,
    doublings_of_speed: f64,
}

fn plan(setup: Setup, question: Question, rounds: Option<u64>, sprt: Option<Sprt>, seed: u64) -> Plan {
    let identity = |player: &Player| Identity { name: player.name.clone(), ..Identity::default() };
    let plan = json!({
        "command": [], "question": question, "pairings": setup.pairings, "blocks": setup.blocks,
        "players": setup.players.iter().map(identity).collect::<Vec<_>>(),
        "speeds": vec![json!({"nps": NPS as u64}); setup.players.len()],
        "rounds": rounds, "sprt": sprt, "shard": {"number": 1, "of": 1}, "seed": seed,
        "adjudication": crate::lab::games::referee::Adjudication::default(), "measures_speeds": true, "stop_rules": "format3",
    });
    serde_json::from_value(plan).unwrap()
}

fn normal(random: &mut Random) -> f64 {
    (0..12).map(|_| random.unit() - 0.5).sum()
}

/// Sides of one strength that get the same nodes play the same game.
fn play(plan: Plan, truth: impl Fn(&Side) -> Truth) -> (Standings, Value) {
    play_on(begin(plan), truth)
}

fn play_on(mut standings: Standings, truth: impl Fn(&Side) -> Truth) -> (Standings, Value) {
    play_until(u64::MAX, &mut standings, truth);
    let json = summarize(&standings).json;
    (standings, json)
}

fn play_until(pairs: u64, standings: &mut Standings, truth: impl Fn(&Side) -> Truth) {
    let mut random = Random::stream(standings.plan.seed, 1 + standings.results.pairs);
    while standings.results.pairs < pairs
        && !standings.is_over()
        && let Some((scheduled, charges)) = standings.hand_out(1)
    {
        let nodes =
            scheduled.sides.each_ref().map(|side| side.allowance(&standings.plan, &charges).limit.nodes.unwrap());
        let truths = scheduled.sides.each_ref().map(&truth);
        let lead = truths[0].elo - truths[1].elo + ELO_PER_DOUBLING * (nodes[0] as f64 / nodes[1] as f64).log2();
        let is_identical =
            lead == 0.0 && scheduled.sides[0].settings.is_empty() && scheduled.sides[1].settings.is_empty();
        let half_points = if is_identical { 2 } else { play_pair(lead, &mut random) };
        let game = |white_half_points: u8, moves: &str| -> Played {
            let game = json!({"white_half_points": white_half_points, "ending": "move_cap", "moves": moves, "evaluations": ""});
            serde_json::from_value(game).unwrap()
        };
        let as_white = half_points / 2;
        let games = [game(as_white, "e4"), game(2 + as_white - half_points, if is_identical { "e4" } else { "d4" })];
        let mut by_batch = Random::stream(standings.plan.seed ^ u64::MAX, scheduled.batch);
        let efforts = [0, 1].map(|side| {
            let noise = PAIR_NOISE * normal(&mut random) + BATCH_NOISE * normal(&mut by_batch);
            let seconds = nodes[side] as f64 / NPS / (truths[side].doublings_of_speed + noise).exp2();
            Effort { nodes: nodes[side], seconds }
        });
        let (round, pairing, opening) = (scheduled.round, scheduled.credits[0].pairing, Position::start().to_string());
        standings
            .record(&Pair { round, pairing, opening, games, replays: 0, efforts: Some(efforts), charges })
            .unwrap();
    }
}

fn play_match(first: &Truth, rounds: Option<u64>, sprt: Option<Sprt>, seed: u64) -> (Standings, Value) {
    let players = ["chal", "chessml"].map(|name| Player::parse(name, &Family::shipped()).unwrap());
    let plan = plan(duel::setup(players, EQUAL_TIME, sprt), Question::Match, rounds, sprt, seed);
    play(plan, |side| match side.player {
        0 => Truth { ..*first },
        _ => Truth { elo: 0.0, doublings_of_speed: 0.0 },
    })
}

#[test]
fn a_match_at_equal_time_covers_the_elo_that_is_left_after_the_cost() {
    for (elo, slowdown) in [(0.0, 1.0), (0.0, 1.01), (0.0, 1.2), (60.0, 1.2), (200.0, 2.0)] {
        let first = Truth { elo, doublings_of_speed: -f64::log2(slowdown) };
        let truth = elo + ELO_PER_DOUBLING * first.doublings_of_speed;
        let covers = |&seed: &u64| {
            let (_, found) = play_match(&first, Some(60), None, seed);
            (found["elo"].as_f64().unwrap() - truth).abs() <= found["elo_error"].as_f64().unwrap()
        };
        let covered = (0..2000).filter(covers).count();
        println!("equal time, {elo} Elo and {slowdown} times as slow: {covered} of 2000");
        assert!(covered >= 1860, "{elo} {slowdown}: {covered} of 2000");
    }
}

fn plan_of_equal_nodes() -> Plan {
    let players = ["chal", "chessml"].map(|name| Player::parse(name, &Family::shipped()).unwrap());
    let usual = plan(duel::setup(players, Limit::nodes(5000), None), Question::Match, Some(50), None, 0);
    Plan { measures_speeds: false, ..usual }
}

fn first_leads_by(elo: f64) -> impl Fn(&Side) -> Truth + Copy {
    // Players of exactly one strength would play the same game.
    move |side| Truth { elo: if side.player == 0 { elo + 1e-9 } else { 0.0 }, doublings_of_speed: 0.0 }
}

/// A user doubles a match until it shows something, up to four times. Returns how many of them do, by look.
fn findings_by_look(elo: f64, users: u64, allows_for_looks: bool) -> [u64; 5] {
    let usual = plan_of_equal_nodes();
    let mut findings = [0; 5];
    for seed in 0..users {
        let mut standings = begin(Plan { seed, ..usual.clone() });
        for look in 0..findings.len() {
            let found;
            (standings, found) = play_on(standings, first_leads_by(elo));
            if found["conclusion"].as_str().unwrap().contains("is stronger than") {
                findings[look..].iter_mut().for_each(|count| *count += 1);
                break;
            }
            let rounds = Some(2 * standings.results.pairs);
            standings
                .amend(&Amendment { rounds, is_extension: allows_for_looks, ..Amendment::of(&standings.plan) })
                .unwrap();
        }
    }
    findings
}

/// `USERS=10000` gives the figures in docs/statistics.md.
#[test]
fn extending_a_match_until_it_shows_something_hardly_adds_false_findings() {
    let users: u64 = std::env::var("USERS").map_or(600, |count| count.parse().unwrap());
    let cases = [(0.0, true), (0.0, false), (40.0, true)];
    let [allowed_for, naive, real] = cases.map(|(elo, allows)| findings_by_look(elo, users, allows));
    println!("of {users}, by look: false {allowed_for:?}; without the allowance {naive:?}; of 40 Elo {real:?}");
    assert!(100 * (allowed_for[4] - allowed_for[0]) <= users, "{allowed_for:?}");
    assert!(naive[4] > 2 * naive[0] && 10 * real[4] > 9 * users, "{naive:?} {real:?}");
}

/// `USERS=10000` gives the figures in docs/statistics.md.
#[test]
fn watching_an_unfinished_match_hardly_adds_false_findings() {
    let users: u64 = std::env::var("USERS").map_or(600, |count| count.parse().unwrap());
    let [mut allowed_for, mut naive] = [0; 2];
    for seed in 0..users {
        let mut standings = begin(Plan { seed, rounds: Some(1000), ..plan_of_equal_nodes() });
        let [mut was_shown, mut would_be_shown] = [false; 2];
        for pairs in (25..1000).step_by(25) {
            play_until(pairs, &mut standings, first_leads_by(0.0));
            let is_found = |mut estimates: Estimates| Correction::of([&mut estimates.pairings[0].estimate]).is_found(0);
            was_shown |= is_found(Estimates::reported(&standings));
            would_be_shown |= is_found(Estimates::of(&standings.plan, &standings.results.outcomes));
        }
        allowed_for += u64::from(was_shown);
        naive += u64::from(would_be_shown);
    }
    println!("of {users}, a false finding before the end: {allowed_for}; without the allowance {naive}");
    assert!(100 * allowed_for <= users && 5 * naive > users, "{allowed_for} {naive}");
}

#[test]
fn an_sprt_of_equal_players_names_a_stronger_one_hardly_more_often_than_it_passes() {
    const USERS: u64 = 400;
    let sprt = Some(Sprt::new(0.0, 20.0, Model::Normalized));
    let [mut passed, mut named_at_the_end, mut named_on_the_way] = [0; 3];
    for seed in 0..USERS {
        let mut standings = begin(Plan { seed, sprt, rounds: Some(100_000), ..plan_of_equal_nodes() });
        let mut was_named = false;
        for pairs in (25..250).step_by(25) {
            play_until(pairs, &mut standings, first_leads_by(0.0));
            let estimate = &mut Estimates::reported(&standings).pairings[0].estimate;
            was_named |= !standings.is_over() && Correction::of([estimate]).is_found(0);
        }
        let (_, found) = play_on(standings, first_leads_by(0.0));
        named_on_the_way += u64::from(was_named);
        named_at_the_end += u64::from(found["conclusion"].as_str().unwrap().contains("is stronger than"));
        passed += u64::from(found["verdict"] == "pass");
    }
    println!("of {USERS}: {passed} passed; a winner is named in {named_at_the_end}, and early in {named_on_the_way}");
    assert!(passed > 0 && (passed..=passed + USERS / 100).contains(&named_at_the_end), "{passed} {named_at_the_end}");
    assert!(100 * named_on_the_way <= USERS, "{named_on_the_way}");
}

#[test]
fn the_error_of_the_speeds_shrinks_with_the_games() {
    let mean_error = |rounds| {
        let error = |seed| {
            let (standings, _) = play_match(&Truth { elo: 5.0, doublings_of_speed: 0.0 }, Some(rounds), None, seed);
            standings.speeds()[1].speed_ratio_error.unwrap()
        };
        (0..10).map(error).sum::<f64>() / 10.0
    };
    let [early, late] = [30, 3000].map(mean_error);
    assert!(late < early / 3.0, "{early} {late}");
}

#[test]
fn an_sprt_of_players_that_play_alike_stops_and_goes_by_their_speeds() {
    for (bounds, slowdown, expected) in [
        ((0.0, 10.0), 1.0, "fail"),
        ((-10.0, 0.0), 1.0, "pass"),
        ((0.0, 5.0), 0.95, "pass"),
        ((-5.0, 0.0), 1.05, "fail"),
    ] {
        let sprt = Sprt::new(bounds.0, bounds.1, Model::Normalized);
        let (_, found) = play_match(&Truth { elo: 0.0, doublings_of_speed: -f64::log2(slowdown) }, None, Some(sprt), 1);
        assert!(found["verdict"] == expected && found["games"] == 200, "{bounds:?} {slowdown}: {found}");
        assert!(found["conclusion"].as_str().unwrap().contains("speed decides"), "{found}");
    }
}

/// A screen, in 4000 games, of changes that are each worth what `worth` says, by their place.
fn play_screen(changes: usize, worth: impl Fn(usize) -> f64, seed: u64) -> Value {
    let base = Player::parse("default", &Family::shipped()).unwrap();
    let knobs = base.knobs().unwrap();
    let margins = KNOBS.iter().filter(|knob| knob.rules.role == Role::Margin);
    let margins = margins
        .filter(|knob| knob.idle_reason_in_games(&knobs, false).is_none() && (knob.get)(&knobs) < knob.rules.range.1);
    let settings: Vec<Setting> =
        margins.map(|knob| Setting::of_knob(knob, (knob.get)(&knobs) + 1)).take(changes).collect();
    assert_eq!(settings.len(), changes);
    let texts: Vec<String> = settings.iter().map(Setting::to_string).collect();
    let setup = screen::setup(Weighing::new(base, vec![EQUAL_TIME], Design::Dense), &texts).unwrap();
    let truth =
        |side: &Side| Truth { elo: side.changes.iter().map(|player| worth(player - 1)).sum(), doublings_of_speed: 0.0 };
    let (_, mut found) = play(plan(setup, Question::Screen, Some(2000), None, seed), truth);
    for change in found["changes"].as_array_mut().unwrap() {
        change["truth"] = json!(worth(texts.iter().position(|text| change["change"] == **text).unwrap()));
    }
    found
}

/// A winner is a change that is said to gain, or leaders that are said to gain together.
fn names_a_winner_that_is_none(found: &Value) -> bool {
    let changes = found["changes"].as_array().unwrap();
    let is_leader =
        |change: &&Value| found["leaders"]["changes"].as_array().is_some_and(|all| all.contains(&change["change"]));
    let leaders_worth: f64 = changes.iter().filter(is_leader).map(|change| change["truth"].as_f64().unwrap()).sum();
    changes.iter().any(|change| change["finding"] == "stronger" && change["truth"] == 0.0)
        || (found["verdict"] == "pays" && leaders_worth == 0.0)
}

/// `SCREENS=400` gives the figures in docs/results.md.
#[test]
fn a_screen_of_slight_changes_names_no_false_winner_and_does_not_oversell_its_leaders() {
    let screens: u64 = std::env::var("SCREENS").map_or(20, |count| count.parse().unwrap());
    type Worth = fn(usize) -> f64;
    let cases: [(&str, Worth); 3] = [
        ("all worth 0", |_| 0.0),
        ("worth 0 to 5", |place| (place % 6) as f64),
        ("four worth 5, the rest 0", |place| if place < 4 { 5.0 } else { 0.0 }),
    ];
    for (case, worth) in cases {
        let mut false_winners = 0;
        let [mut raw, mut shrunk, mut truth] = [0.0; 3];
        for seed in 0..screens {
            let found = play_screen(40, worth, seed);
            false_winners += u64::from(names_a_winner_that_is_none(&found));
            for change in &found["changes"].as_array().unwrap()[..5] {
                for (sum, field) in [(&mut raw, "raw_elo"), (&mut shrunk, "elo"), (&mut truth, "truth")] {
                    *sum += change[field].as_f64().unwrap() / screens as f64;
                }
            }
        }
        println!(
            "{case}: {false_winners} of {screens}; the best five are worth {truth:.1}, shown {shrunk:.1}, raw {raw:.1}"
        );
        assert!(20 * false_winners <= screens && shrunk - truth < (raw - truth) / 3.0, "{case}");
    }
}

#[test]
fn a_screen_confirms_a_real_gain_on_openings_that_it_has_not_used() {
    let found = play_screen(12, |place| if place == 7 { 40.0 } else { 0.0 }, 1);
    assert!(found["verdict"] == "pays" && found["leaders"]["games"] == 2000 && found["games"] == 4000, "{found}");
    assert!(found["changes"][0]["truth"] == 40.0 && found["changes"][0]["finding"] == "stronger", "{found}");
    assert!(found["leaders"]["changes"][0] == found["changes"][0]["change"] && found["spread_is_luck"] == false);
}
