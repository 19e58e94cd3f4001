//! What orders quiet moves and captures beyond their own cutoffs, and where it must not act.

use super::super::table::Entry;
use super::*;

impl Probe {
    /// As if every move here had stayed below alpha, the best by `drop` below the evaluation.
    fn fail_low(&mut self, expects_cutoff: bool, drop: i32) {
        let window = Window::reaching(cp(5000));
        self.at_node(window, Depth::plies(2), |searcher, node| {
            node.expects_cutoff = expects_cutoff;
            node.best = node.evaluation - drop;
            searcher.update_histories_and_table::<false>(node, window);
        });
    }

    fn place(&mut self, san: &str) -> usize {
        self.order().iter().position(|other| other == san).unwrap()
    }
}

#[test]
fn a_quiet_move_is_credited_with_what_it_did_to_the_evaluation_within_limits() {
    let credit = |san, plies, entry| {
        let mut probe = Probe::new("ordering.history ordering.evaluation_history", START).after(san);
        probe.at_node(Window::FULL, Depth::plies(plies), |searcher, node| {
            node.entry = entry;
            searcher.credit_evaluation_change(node);
        });
        probe.again(START, "").history(san)
    };
    assert_eq!([credit("Nf3", 2, None), credit("f3", 2, None)], [650, -290]);
    let searched = Entry { bound: Some(Bound::Upper), ..Entry::UNSEARCHED };
    assert_eq!([5, 6].map(|plies| credit("Nf3", plies, Some(searched))), [650, 0]);
}

#[test]
fn a_capture_and_a_check_get_no_credit_from_the_evaluation() {
    let credit = |line, quiet_move| {
        let mut probe = Probe::new("ordering.history ordering.evaluation_history", START).after(line);
        probe.at_node(Window::FULL, Depth::ONE, |searcher, node| searcher.credit_evaluation_change(node));
        probe.again(START, "e4 e6").history(quiet_move)
    };
    assert_ne!(credit("e4 e6 Bb5", "Bb5"), 0);
    assert_eq!(credit("e4 d5 Bb5+", "Bb5"), 0);
    assert_eq!(credit("e4 b5 Bxb5", "Bb5"), 0);
}

#[test]
fn the_move_before_an_unexpected_fail_low_is_rewarded_by_the_surprise() {
    let reward = |expects_cutoff, drop| {
        let mut probe = Probe::new("ordering.history ordering.fail_low_history", START).after("a3");
        probe.fail_low(expects_cutoff, drop);
        probe.again(START, "").history("a3")
    };
    let bonus = 300;
    assert_eq!([0, 50, 200].map(|drop| reward(true, drop)), [83, 193, 433].map(|share| bonus * share / 100));
    assert_eq!(reward(false, 200), 0);
}

#[test]
fn a_capture_before_an_unexpected_fail_low_passes_its_equal() {
    let fen = "7k/8/8/2p1p3/3P4/8/8/K7 w - - 0 1";
    for capture in ["dxc5", "dxe5"] {
        let settings = "ordering.history ordering.capture_history ordering.fail_low_history";
        let mut probe = Probe::new(settings, fen).after(capture);
        probe.fail_low(true, 0);
        assert_eq!(probe.again(fen, "").order()[0], capture);
    }
}

#[test]
fn a_later_failure_is_punished_less_only_with_a_decay() {
    let maluses = |setting| {
        let mut probe = Probe::new(&format!("ordering.history {setting}"), START);
        let moves = ["a3", "b3", "e4"].map(|san| probe.mv(san));
        let window = Window::reaching(cp(0));
        probe.at_node(window, NODE_DEPTH, |searcher, node| {
            searcher.picker(node, None);
            for (mv, score) in moves.into_iter().zip([-10, -10, 10]) {
                node.record(mv, cp(score));
            }
            searcher.update_histories_and_table::<false>(node, window);
        });
        [probe.history("a3"), probe.history("b3")]
    };
    assert_eq!([maluses(""), maluses("ordering.malus_decay=50")], [[-1500, -1500], [-1500, -1000]]);
}

#[test]
fn pawn_history_remembers_a_move_only_with_the_same_pawns() {
    let first_after = |line| {
        let mut probe = Probe::new("ordering.pawn_history", START).after("e4 e5");
        probe.cut_off("Na3");
        probe.again(START, line).order()[0].clone()
    };
    assert_eq!(first_after("e4 e5 Be2 Be7"), "Na3");
    assert_ne!(first_after("e4 e6"), "Na3");
}

#[test]
fn distant_history_remembers_a_move_four_plies_after_the_same_one() {
    let first_after = |setting, line| {
        let mut probe = Probe::new(&format!("ordering.continuation_history {setting}"), START);
        probe = probe.after("a3 a6 e3 e6 h3 h6");
        probe.cut_off("Nc3");
        probe.again(START, line).order()[0].clone()
    };
    assert_eq!(first_after("ordering.distant_history", "b3 b6 e3 d6 g3 g6"), "Nc3");
    assert_ne!(first_after("ordering.distant_history", "b3 b6 d3 d6 g3 g6"), "Nc3");
    assert_ne!(first_after("", "b3 b6 e3 d6 g3 g6"), "Nc3");
}

#[test]
fn an_escape_comes_first_then_a_safe_attack_and_a_step_into_danger_last() {
    // A pawn attacks the rook. The knight can attack Black's rook, or step where another pawn takes it.
    let fen = "6k1/1r6/8/6p1/6p1/3N3R/8/K7 w - - 0 1";
    let mut probe = Probe::new("ordering.history ordering.threat_history ordering.by_threats", fen);
    let places = ["Rh2", "Nc5", "Ne1", "Nf4"].map(|san| probe.place(san));
    assert!(places.is_sorted(), "{places:?}");
    assert!(probe.place("Rf3") > probe.place("Nc5"), "from one attack into another");
}

#[test]
fn a_bishop_for_a_knight_is_no_losing_capture_with_lenience_but_a_rook_for_it_is() {
    let fen = "7k/8/2p5/3n4/8/1B6/8/K7 w - - 0 1";
    let place = |setting, fen, san| Probe::new(&format!("ordering.losing_captures_last {setting}"), fen).place(san);
    assert!(place("", fen, "Bxd5") > 0);
    assert_eq!(place("ordering.lenient_captures", fen, "Bxd5"), 0);
    assert!(place("ordering.lenient_captures", "7k/8/2p5/3n4/8/8/8/K2R4 w - - 0 1", "Rxd5") > 0);
}

#[test]
fn with_slack_quiescence_gives_a_bishop_for_a_knight_but_not_a_rook() {
    let tries = |setting, fen| {
        let mut probe = Probe::new(&format!("quiescence.see=swap {setting}"), fen);
        probe.quiesce(Window::FULL);
        probe.events().iter().any(|event| matches!(event, Event::Try(_)))
    };
    let bishop = "7k/8/2p5/3n4/8/1B6/8/K7 w - - 0 1";
    assert!(!tries("", bishop) && tries("quiescence.see_slack=10", bishop));
    assert!(!tries("quiescence.see_slack=10", "7k/8/2p5/3n4/8/8/8/K2R4 w - - 0 1"));
}

#[test]
fn the_history_by_squares_fades_before_each_search_only_by_its_margin() {
    let left = |setting| {
        let mut probe = Probe::new(&format!("ordering.history {setting}"), START);
        probe.cut_off("e4");
        probe.again(START, "").history("e4")
    };
    assert_eq!([left(""), left("ordering.squares_fading=25")], [1500, 1125]);
}
