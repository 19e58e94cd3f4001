//! The techniques of `default` that its ancestors lack.

use super::super::table::Entry;
use super::*;
use crate::chess::Ending;
use crate::engine::{Engine, bench};
use crate::knobs::{KNOBS, Role};
use crate::variants::{EngineSpec, Variant};

const ORIGINS: [&str; 2] = ["common practice", "Reckless"];
const LOGARITHMIC: &str = "reductions.late_moves=logarithmic";

/// What a switch of `default`'s is flipped to, for each that can matter there.
fn flipped_switches() -> impl Iterator<Item = (&'static Knob, Knobs)> {
    let base = *Variant::DEFAULT.knobs;
    let is_modern = move |knob: &&Knob| ORIGINS.contains(&knob.rules.origin) && knob.idle_reason(&base).is_none();
    KNOBS.iter().filter(is_modern).filter_map(move |knob| {
        let Role::Technique { on } = knob.rules.role else { return None };
        let mut flipped = base;
        (knob.set)(&mut flipped, if knob.is_on(&base) { (knob.get)(&Knobs::BASE) } else { on });
        Some((knob, flipped))
    })
}

fn twin(knobs: Knobs) -> Engine {
    EngineSpec { knobs, ..EngineSpec::of(&Variant::DEFAULT) }.twin().unwrap()
}

#[test]
fn no_switch_hides_a_sacrifice_a_fork_or_a_perpetual_check_or_spoils_the_line() {
    let is_mate_in_two: fn(Score) -> bool = |score| score.mate_in() == Some(2);
    let problems = [
        ("r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1 w - - 1 1", "Qd8+", is_mate_in_two),
        ("q3k3/6pp/8/3N4/8/8/5PPP/6K1 w - - 0 1", "Nc7+", |score| score > cp(200)),
        ("6k1/6p1/8/8/8/8/qrr5/4Q1K1 w - - 0 1", "Qe8+", |score| score.centipawns().abs() <= 10),
    ];
    for (knob, knobs) in flipped_switches() {
        let mut engine = twin(knobs);
        for (fen, answer, is_its_score) in problems {
            let mut game = Game::new(position(fen));
            let report = engine.think(&game, &Limits::depth(9));
            let found = game.position().to_san(report.best_move().unwrap());
            assert!(found == answer && is_its_score(report.score()), "{}: {found}, {}", knob.name, report.score());
            for &mv in &report.lines[0].moves {
                assert!(game.position().legal_moves().contains(&mv), "{}: {fen}", knob.name);
                game.play(mv);
            }
            let has_mated = game.ending() == Some(Ending::Checkmate);
            assert_eq!(has_mated, report.score().mate_in().is_some(), "{}: {fen}", knob.name);
        }
    }
}

/// A technique's own test calls it directly, and so would not notice if the search never did.
#[test]
fn the_search_calls_every_technique_and_keeping_evaluations_changes_no_result() {
    let results = |knobs| {
        let mut engine = twin(knobs);
        bench::positions().into_iter().step_by(5).map(move |position| {
            let report = engine.think(&Game::new(position), &Limits::depth(9));
            (report.nodes, report.score(), report.lines[0].moves.clone())
        })
    };
    let usual: Vec<_> = results(*Variant::DEFAULT.knobs).collect();
    // These need a mate, an ending, a high fifty-move count or more depth.
    let rare = ["mate_distance", "verification", "corner_drive", "known_draws", "newer_moves", "fifty_move_steps"];
    for (knob, knobs) in flipped_switches().filter(|(knob, _)| knob.section() != "time" && !rare.contains(&knob.key()))
    {
        // Keeping evaluations only saves time, as long as the table has room.
        let is_for_speed = knob.name == "table.pruned_nodes";
        assert_eq!(results(knobs).eq(usual.iter().cloned()), is_for_speed, "{}", knob.name);
    }
}

#[test]
fn only_safe_checks_are_tried_early() {
    let first_move = |fen| {
        let mut probe = Probe::new("ordering.checks_early", fen);
        let mv = probe.at_node(Window::FULL, NODE_DEPTH, |searcher, node| {
            searcher.next_move(&mut searcher.picker(node, None), node.position)
        });
        probe.position.to_san(mv.unwrap())
    };
    assert_eq!(first_move("7k/8/8/8/8/8/K7/6B1 w - - 0 1"), "Bd4+");
    assert_ne!(first_move("7k/8/8/3r4/8/8/K7/6B1 w - - 0 1"), "Bd4+");
}

#[test]
fn hindsight_mends_a_reduction_by_what_the_move_gained() {
    let mended = |san, plies| {
        let mut probe = Probe::new(&format!("{LOGARITHMIC} reductions.hindsight"), KIWIPETE).after(san);
        probe.searcher.stack[Ply::ROOT].reduction = Depth::plies(plies);
        probe.at_node(Window::FULL, NODE_DEPTH, |searcher, node| searcher.hindsight(node).whole())
    };
    assert_eq!([0, 1, 3].map(|plies| mended("Bxa6", plies)), [0, 0, 1]);
}

#[test]
fn a_shallow_cutoff_from_below_alpha_looks_singular() {
    let extension = |alpha, bound| {
        let mut probe = Probe::new("table.enabled extensions.singular extensions.shallow_singular", START);
        let mv = probe.mv("e4");
        probe.at_node(Window::reaching(cp(alpha + 1)), Depth::plies(3), |searcher, node| {
            let score = cp(500);
            let depth = Depth::ONE;
            node.entry =
                Some(Entry { mv: Some(mv), score, bound: Some(bound), evaluation: None, depth, was_pv: false });
            searcher.singular_extension::<false>(node, mv).continue_value().unwrap().whole()
        })
    };
    assert_eq!([extension(200, Bound::Lower), extension(200, Bound::Upper), extension(-50, Bound::Lower)], [1, 0, 0]);
}

#[test]
fn a_damped_cutoff_is_halfway_from_beta() {
    let mut probe = Probe::new("quiescence.damping", QUEEN_UP);
    assert_eq!(probe.quiesce(Window::reaching(cp(100))), probe.evaluation().midpoint(cp(100)));
}

#[test]
fn past_the_move_limit_only_recaptures_are_searched() {
    let tried = |line| {
        let mut probe = Probe::new("quiescence.move_limit=0", KIWIPETE).after(line);
        probe.quiesce(Window::FULL);
        let squares =
            probe.events().into_iter().map(|event| if let Event::Try(mv) = event { Some(mv.to()) } else { None });
        squares.flatten().map(|square| square.to_string()).collect::<Vec<_>>()
    };
    assert!(tried("").is_empty());
    assert!(!tried("dxe6").is_empty() && tried("dxe6").iter().all(|square| square == "e6"));
}

#[test]
fn the_drive_to_the_corner_does_not_fade() {
    let score = |count: u32| {
        let position =
            Position::from_fen(&format!("k7/8/8/8/8/8/8/2B1K1N1 w - - {count} 60"), crate::chess::Rules::Standard);
        Variant::DEFAULT.engine().quiesce(&Game::new(position.unwrap()))
    };
    assert_eq!(score(0), score(60));
}

#[test]
fn bishop_and_knight_mate_from_the_wrong_corner() {
    for fen in
        ["k7/8/8/8/8/8/8/2B1K1N1 w - - 0 1", "1nb1k3/8/8/8/8/8/8/K7 b - - 0 1", "8/1k6/8/2B4N/8/3K4/8/8 w - - 0 1"]
    {
        let mut game = Game::new(Position::from_fen(fen, crate::chess::Rules::Standard).unwrap());
        let mut engine = Variant::DEFAULT.engine();
        while game.ending().is_none() {
            game.play(engine.think(&game, &Limits::nodes(50_000)).best_move().unwrap());
        }
        assert_eq!(game.ending(), Some(Ending::Checkmate), "{fen}");
    }
}

#[test]
fn a_fail_high_is_damped_less_with_depth_and_a_mate_or_a_fail_low_never() {
    let damped = |knob, plies, best| {
        Probe::new(knob, START).at_node(Window::reaching(cp(100)), Depth::plies(plies), |searcher, node| {
            node.best = best;
            searcher.damped(node)
        })
    };
    assert_eq!([1, 3, 8, 20].map(|plies| damped("search.damping", plies, cp(200))), [150, 175, 189, 189].map(cp));
    assert_eq!(damped("", 1, cp(200)), cp(200));
    for kept in [cp(0), Score::mate_at(Ply(5))] {
        assert_eq!(damped("search.damping", 1, kept), kept);
    }
}
