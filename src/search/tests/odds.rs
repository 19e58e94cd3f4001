//! The network of move odds, and what the search does with them.

use super::*;
use crate::search::odds::{Forecast, Situation};
use crate::search::trace::Trial;

/// White's queen is attacked by a pawn.
const QUEEN_ATTACKED: &str = "r1bqkb1r/pppp1p1p/2n2np1/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 0 5";
const ORDERED: &str = "ordering.odds ordering.losing_captures_last search.zero_window";

fn situation(plies: i32, shortfall: i32) -> Situation {
    Situation {
        depth: Depth::plies(plies),
        alpha: cp(shortfall),
        evaluation: cp(0),
        entry: None,
        excludes_move: false,
        last_move: None,
        expects_cutoff: false,
        improving: true,
        was_pv: false,
    }
}

fn merit(fen: &str, san: &str, situation: Situation) -> i32 {
    let position = position(fen);
    Forecast::new(&position, &situation, 100).quiet_merit(&position, position.parse_san(san).unwrap(), 0)
}

/// Those at the node itself.
fn trials(settings: &str, fen: &str, shortfall: i32, plies: i32) -> Vec<Trial> {
    let mut probe = Probe::new(&format!("{ORDERED} {settings}"), fen);
    let alpha = probe.evaluation() + shortfall;
    probe.search::<false>(Window::reaching(alpha + 1), plies);
    let at_root = |event| match event {
        Event::Trial(trial) if trial.ply == Ply::ROOT => Some(*trial),
        _ => None,
    };
    probe.events().into_iter().filter_map(at_root).collect()
}

#[test]
fn saving_the_queen_has_better_odds_than_leaving_it_or_giving_it_up() {
    let merit = |san| merit(QUEEN_ATTACKED, san, situation(3, 0));
    assert!(merit("Qf3") > merit("a3"));
    assert!(merit("Qf3") > merit("Qg4"));
}

#[test]
fn the_odds_lengthen_as_the_evaluation_falls_below_alpha() {
    let merits = [0, 100, 300].map(|shortfall| merit(START, "Nf3", situation(2, shortfall)));
    assert!(merits[0] > merits[1] && merits[1] > merits[2], "{merits:?}");
}

#[test]
fn the_odds_are_the_same_with_the_colours_or_the_wings_swapped() {
    let original = merit("6k1/5ppp/8/3n4/8/2B5/1P3PPP/6K1 w - - 0 1", "Bd4", situation(4, 20));
    assert_eq!(merit("6k1/1p3ppp/2b5/8/3N4/8/5PPP/6K1 b - - 0 1", "Bd5", situation(4, 20)), original);
    assert_eq!(merit("1k6/ppp5/8/4n3/8/5B2/PPP3P1/1K6 w - - 0 1", "Be4", situation(4, 20)), original);
}

#[test]
fn quiet_moves_are_searched_in_the_order_of_their_odds() {
    let trials = trials("", START, 500, 1);
    let forecast = Forecast::new(&trials[0].position, &trials[0].situation, 100);
    let merits: Vec<_> = trials.iter().map(|trial| forecast.quiet_merit(&trial.position, trial.mv, 0)).collect();
    assert_eq!(merits.len(), 20);
    assert!(merits.is_sorted_by(|earlier, later| earlier >= later), "{merits:?}");
}

#[test]
fn long_odds_are_pruned_and_more_depth_allows_longer_ones() {
    let count = |settings, plies| trials(settings, START, 100, plies).len();
    let pruned = [1, 5].map(|plies| count("pruning.by_odds", plies));
    assert_eq!(count("", 1), 20);
    assert!(0 < pruned[0] && pruned[0] < pruned[1], "{pruned:?}");
}

#[test]
fn odds_are_used_only_until_the_search_has_had_its_nodes() {
    let judged_moves = |settings: &str| {
        let mut probe = Probe::new(&format!("{ORDERED} {settings}"), START);
        probe.search::<true>(Window::FULL, 3);
        probe.events().iter().filter(|event| matches!(event, Event::Trial(_))).count()
    };
    let counts = ["ordering.odds_nodes=0", "ordering.odds_nodes=100", ""].map(judged_moves);
    assert!(counts[0] == 0 && 0 < counts[1] && counts[1] < counts[2], "{counts:?}");
}

#[test]
fn late_move_pruning_allows_more_moves_where_odds_prune() {
    let count = |extra: u32| {
        let settings = "pruning.by_odds pruning.odds_base=1000 pruning.odds_slope=300 pruning.late_moves";
        trials(&format!("{settings} pruning.odds_extra_moves={extra}"), START, 100, 1).len()
    };
    assert_eq!([0, 5].map(count), [4, 9]);
}

#[test]
fn a_losing_capture_is_judged_too_and_an_evasion_is_not() {
    let is_capture = |trial: &Trial| trial.position.is_noisy(trial.mv);
    assert!(trials("", KIWIPETE, 900, 1).iter().any(is_capture));
    assert!(!trials("pruning.by_odds pruning.odds_base=0", KIWIPETE, 900, 1).iter().any(is_capture));
    assert_eq!(trials("", "4k3/8/8/8/8/8/4r3/R3K3 w - - 0 1", 900, 1), []);
}

#[test]
fn pruning_by_odds_never_passes_over_the_only_defence_to_a_mate() {
    // All but a few moves allow Qxf7 mate, and every move's odds count as too long.
    let fen = "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3";
    let mut probe = Probe::new(&format!("{ORDERED} pruning.by_odds pruning.odds_base=0 pruning.odds_slope=0"), fen);
    assert!(!probe.search::<false>(Window::reaching(cp(900)), 3).is_decisive());
}

#[test]
fn longer_odds_are_reduced_more_whatever_the_moves_number() {
    let settings = "ordering.odds reductions.late_moves=logarithmic reductions.by_odds reductions.odds_slope=50";
    let mut probe = Probe::new(&format!("{settings} reductions.odds_relief=50"), START);
    let mv = probe.mv("a3");
    let mut depth_left = |log_odds, number| {
        probe.at_node(Window::FULL, NODE_DEPTH, |searcher, node| {
            node.move_count = number;
            let mut candidate = searcher.candidate(node, mv);
            candidate.log_odds = Some(log_odds);
            searcher.expected_depth(node, candidate)
        })
    };
    assert_eq!([200, -300, -700].map(|log_odds| depth_left(log_odds, 4)), [8, 7, 5]);
    assert_eq!(depth_left(-300, 19), 7);
}
