//! When the last iteration may start, on a virtual clock.

use std::num::NonZeroU64;
use std::sync::Arc;
use std::time::Duration;

use super::*;
use crate::knobs::{Knobs, TimeKnobs};
use crate::variants::{EngineSpec, Variant};
use crate::{Game, Position, Rules, Score};

const MANAGED: TimeKnobs = TimeKnobs { management: true, ..Knobs::BASE.time };
/// In nodes, with the clock below.
const TARGET: u64 = 1000;

fn limits(nodes_a_second: u64) -> Limits {
    let clock = Clock { remaining: Duration::from_secs(33), ..Clock::default() };
    Limits { clock: Some(clock), virtual_nps: NonZeroU64::new(nodes_a_second), ..Limits::default() }
}

/// The nodes after which no iteration starts, to the nearest ten.
fn patience(knobs: TimeKnobs, trend: Trend, node_share: f64) -> u64 {
    let mut timer = Timer::new(&limits(TARGET), 1, &knobs, &Control::default(), &Arc::default());
    while timer.allows_iteration(Confidence { trend, node_share, is_only_move: false }, &knobs) {
        timer.count_node();
    }
    (timer.nodes() + 5) / 10 * 10
}

/// After iterations that ended with these moves and scores.
fn trend(iterations: &[(&str, i32)]) -> Trend {
    let mut trend = Trend::default();
    for &(san, score) in iterations {
        trend.note(Position::start().parse_san(san).unwrap(), Score::DRAW + score);
    }
    trend
}

#[test]
fn a_falling_score_earns_an_iteration_past_the_target() {
    let after =
        |score_trend, score| patience(TimeKnobs { score_trend, ..MANAGED }, trend(&[("e4", 0), ("e4", score)]), 0.5);
    assert_eq!([after(true, -30), after(true, 0), after(false, -30)], [1450, TARGET, TARGET]);
}

#[test]
fn a_best_move_that_lasts_saves_time_and_a_change_of_mind_takes_more() {
    let after = |knobs, moves: &[&str]| {
        let iterations: Vec<_> = moves.iter().map(|&san| (san, 0)).collect();
        patience(knobs, trend(&iterations), 0.5)
    };
    let stable = TimeKnobs { stability: true, ..MANAGED };
    let changed = ["e4", "e4", "e4", "e4", "e4", "e4", "d4"];
    assert_eq!([1, 2, 4, 6, 20].map(|count| after(stable, &vec!["e4"; count])), [1900, 1350, 950, 780, 780]);
    assert_eq!(after(stable, &changed), 1900);
    assert_eq!(after(TimeKnobs { stability_weight: 200, ..stable }, &changed), 2800);
    for idle in [MANAGED, TimeKnobs { stability_weight: 0, ..stable }] {
        assert_eq!([after(idle, &changed), after(idle, &["e4"; 6])], [TARGET; 2]);
    }
}

#[test]
fn a_best_move_that_took_most_nodes_saves_time_and_one_that_took_few_takes_more() {
    let after = |knobs| [0.1, 0.5, 1.0].map(|share| patience(knobs, Trend::default(), share));
    let by_share = TimeKnobs { node_share: true, ..MANAGED };
    assert_eq!(after(by_share), [2100, 1500, 750]);
    assert_eq!(after(TimeKnobs { node_share_weight: 200, ..by_share }), [3200, 2000, 500]);
    assert_eq!(after(MANAGED), [TARGET; 3]);
}

#[test]
fn either_knob_makes_the_search_take_a_hanging_queen_sooner() {
    let fen = "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 3";
    let game = Game::new(Position::from_fen(fen, Rules::Standard).unwrap());
    let nodes = |time| {
        let spec = EngineSpec { knobs: Knobs { time, ..*Variant::DEFAULT.knobs }, ..EngineSpec::of(&Variant::DEFAULT) };
        let report = spec.twin().unwrap().think(&game, &limits(50_000));
        assert_eq!(game.position().to_san(report.best_move().unwrap()), "Nxh4");
        report.nodes
    };
    // At these weights the target shrinks by more than an iteration grows.
    let usual = nodes(MANAGED);
    assert!(nodes(TimeKnobs { stability: true, stability_weight: 300, ..MANAGED }) < usual);
    assert!(nodes(TimeKnobs { node_share: true, node_share_weight: 300, ..MANAGED }) < usual);
}
