//! The twelve search bugs that Chal 1.3.0 fixed, in its order.

use super::super::table::Entry;
use super::*;
use crate::variants::Variant;

const ONE_PLY: &str = "reductions.late_moves=one-ply";
const TABLE: &str = "table.enabled table.cutoffs";
/// White has captures, checks and quiet moves.
const OPEN_GAME: &str = "rnbqkbnr/ppp1pppp/8/3p4/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2";

fn exact(score: Score) -> Entry {
    Entry { mv: None, score, bound: Some(Bound::Exact), evaluation: None, depth: Depth::plies(30), was_pv: false }
}

#[test]
fn no_null_move_follows_a_null_move() {
    let mut probe = Probe::new("null_move.enabled", "4k3/4n3/8/8/8/8/4P3/3RK3 w - - 0 1").below_root();
    probe.search::<false>(Window::reaching(cp(0)), 7);
    let events = probe.events();
    assert!(matches!(events[1], Event::Node { after: None, depth, .. } if depth >= Depth::plies(3)));
    assert!(matches!(events[2], Event::Node { after: Some(_), .. }), "{:?}", events[2]);
}

#[test]
fn every_return_is_fail_soft() {
    for settings in ["", "pruning.reverse_futility", "pruning.futility", "pruning.razoring", TABLE] {
        // The second search of each pair meets the first one's table.
        for (beta, truth) in [(cp(0), cp(400)..cp(1300)), (cp(3000), cp(400)..cp(1600))] {
            let mut probe = Probe::new(settings, QUEEN_UP);
            for _ in 0..2 {
                let score = probe.search::<false>(Window::reaching(beta), 2);
                assert!(truth.contains(&score), "{settings}: {score}");
            }
        }
    }
}

#[test]
fn mate_scores_in_the_table_are_relative_to_the_node() {
    let table = Table::new(1).unwrap();
    for score_at in [Score::mate_at, Score::mated_at] {
        table.store(7, Ply(3), exact(score_at(Ply(8))));
        assert_eq!(table.probe(7, Ply(5)).unwrap().score, score_at(Ply(10)));
    }
    let mut engine = Variant::named("chal").unwrap().engine();
    let mut game = Game::new(position("8/8/8/8/8/4K3/6R1/3k4 w - - 0 1"));
    let mut distances = Vec::new();
    while game.ending().is_none() {
        let report = engine.think(&game, &Limits::depth(12));
        distances.push(report.score().mate_in().unwrap());
        game.play(report.best_move().unwrap());
    }
    assert_eq!(distances, [5, -4, 4, -3, 3, -2, 2, -1, 1]);
}

#[test]
fn the_table_cuts_off_only_off_the_principal_variation() {
    let mut probe = Probe::new(TABLE, START);
    probe.searcher.table.shared.store(probe.position.key(), Ply::ROOT, exact(cp(777)));
    assert_eq!(probe.search::<false>(Window::reaching(cp(0)), 2), cp(777));
    assert!(probe.search::<true>(Window::FULL, 2) < cp(200));
}

#[test]
fn captures_are_not_reduced() {
    let mut probe = Probe::new(ONE_PLY, OPEN_GAME);
    assert_eq!([probe.cost("a3", 9), probe.cost("exd5", 9)], [8, 4]);
    assert_eq!(Probe::new(ONE_PLY, OPEN_GAME).after("e5 f5").cost("exf6", 9), 4);
}

#[test]
fn checks_are_not_reduced() {
    let mut probe = Probe::new(ONE_PLY, OPEN_GAME);
    assert_eq!([probe.cost("Bc4", 9), probe.cost("Bb5+", 9)], [8, 4]);
}

#[test]
fn a_null_move_cutoff_returns_its_score_but_no_mate() {
    let pass = |fen, beta, plies| {
        let mut probe = Probe::new("null_move.enabled", fen).below_root();
        probe.at_node(Window::reaching(cp(beta)), Depth::plies(plies), |searcher, node| searcher.null_move(node))
    };
    assert!(pass(QUEEN_UP, 0, 4).unwrap() > cp(500));
    assert_eq!(pass("7k/p7/5KQ1/8/8/8/8/8 w - - 0 1", 5000, 6), Some(cp(5000)));
}

#[test]
fn stand_pat_returns_its_score() {
    let mut probe = Probe::new("", QUEEN_UP);
    assert_eq!(probe.quiesce(Window::reaching(cp(0))), probe.evaluation());
}

#[test]
fn every_quiescence_move_gets_the_full_window() {
    let mut probe = Probe::new("search.zero_window", KIWIPETE);
    probe.quiesce(Window::FULL);
    let alpha = |event| if let Event::Enter { window, plies: 1, .. } = event { Some(window.alpha) } else { None };
    assert_eq!(probe.events().into_iter().filter_map(alpha).collect::<Vec<_>>(), [Window::FULL.alpha; 8]);
}

#[test]
fn a_rook_or_queen_is_enough_to_mate_with() {
    for (piece, is_enough) in [('R', true), ('Q', true), ('P', true), ('B', false), ('N', false)] {
        let score = Probe::new("", &format!("4k3/8/8/8/8/8/3{piece}4/4K3 w - - 0 1")).run(2).score();
        assert_eq!(score != Score::DRAW, is_enough, "{piece}");
    }
}

#[test]
fn a_repetition_takes_one_occurrence_in_the_tree_and_two_in_the_game() {
    let is_drawn = |played: &str, searched| {
        let mut game = Game::new(position(QUEEN_UP));
        for san in played.split_whitespace() {
            game.play(game.position().parse_san(san).unwrap());
        }
        Probe::in_game(Knobs::BASE, &game).after(searched).search::<false>(Window::FULL, 1) == Score::DRAW
    };
    assert!(is_drawn("", "Nf3 Nf6 Ng1 Ng8 Nf3"));
    assert!(!is_drawn("Nf3 Nf6 Ng1 Ng8", "Nf3"));
    assert!(!is_drawn("", "Nf3 Nf6 Ng1 Ng8"));
    assert!(is_drawn("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", "Nf3"));
}

#[test]
fn the_first_legal_move_gets_the_full_window() {
    // The table's move comes first, and the pin makes it illegal.
    let mut probe = Probe::new("search.zero_window table.enabled", "4k3/4r3/8/8/8/8/4N2P/4K3 w - - 0 1");
    let illegal = position("4k3/8/8/8/8/8/4N2P/4K3 w - - 0 1").parse_san("Nc3").ok();
    probe.searcher.table.shared.store(probe.position.key(), Ply::ROOT, Entry { mv: illegal, ..exact(cp(0)) });
    probe.search::<true>(Window::FULL, 2);
    let window = |event| if let Event::Node { window, ply: Ply(1), .. } = event { Some(window) } else { None };
    let windows: Vec<_> = probe.events().into_iter().filter_map(window).collect();
    assert_eq!(windows[0], Window::FULL);
    assert_eq!(windows[1].beta - windows[1].alpha, 1);
}
