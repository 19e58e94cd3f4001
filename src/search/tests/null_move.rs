//! Romstad's static null move, dynamic reduction and threat return.

use super::*;

const KNIGHT_HANGS: &str = "rnbqkbnr/pppp1ppp/8/8/4p3/5N2/PPPPPPPP/RNBQKB1R w KQkq - 0 3";
const MATE_THREATENED: &str = "r3k3/8/8/8/8/8/5PPP/6K1 w - - 0 1";
const KING_UNSAFE: &str = "1k4r1/8/3b4/7q/6n1/5N2/4QPP1/3R1RK1 w - - 0 1";
const STRONG_PASSER: &str = "4k3/8/8/8/8/p7/5PPP/2N3K1 w - - 0 1";

fn prunes_statically(probe: &mut Probe, lead: i32, plies: i32) -> bool {
    let window = Window::reaching(probe.evaluation() - lead);
    probe.search::<false>(window, plies);
    probe.events().len() == 1
}

fn static_probe(fen: &str) -> Probe {
    Probe::new("pruning.static_null_move extensions.check", fen)
}

#[test]
fn the_static_null_move_needs_the_evaluation_to_reach_beta() {
    assert!(prunes_statically(&mut static_probe(START), 0, 2));
    assert!(!prunes_statically(&mut static_probe(START), -1, 2));
}

#[test]
fn further_from_the_leaves_the_static_null_move_needs_a_large_lead() {
    assert!(!prunes_statically(&mut static_probe(START), 100, 4));
    assert!(prunes_statically(&mut static_probe(START), 300, 4));
}

#[test]
fn each_sign_of_danger_alone_stops_the_static_null_move() {
    for (fen, dangers) in [
        (KNIGHT_HANGS, [true, false, false]),
        (MATE_THREATENED, [false, true, false]),
        (KING_UNSAFE, [false, false, true]),
    ] {
        let signals = crate::eval::Signals::of(&position(fen));
        assert_eq!([signals.hanging[0].any(), signals.mate_threat, signals.king_danger[0] >= 80], dangers, "{fen}");
        assert!(!prunes_statically(&mut static_probe(fen), 100, 1), "{fen}");
    }
}

#[test]
fn an_extension_in_the_last_two_moves_stops_the_static_null_move() {
    let prunes = |line| prunes_statically(&mut static_probe(START).after(line), 100, 1);
    assert!(!prunes("e3 d6 Bb5+ Nd7"));
    assert!(prunes("e3 d6 Bb5+ Nd7 a3"));
    assert!(prunes("e3 Nc6 Bb5 a5"));
}

/// R, as the null move's own depth shows it; `None` if none is tried.
fn reduction(fen: &str, line: &str, lead: i32) -> Option<i32> {
    let settings = "null_move.enabled null_move.by_evaluation null_move.reduction=dynamic extensions.check";
    let probe = Probe::new(settings, fen).after(line);
    let mut probe = if line.is_empty() { probe.below_root() } else { probe };
    let window = Window::reaching(probe.evaluation() - lead);
    probe.searcher.timer.set_stopped(true);
    probe.at_node(window, NODE_DEPTH, |searcher, node| searcher.null_move(node));
    let Event::Node { depth, after: None, .. } = probe.events().pop()? else { panic!("not a null move") };
    Some(NODE_DEPTH.whole() - 1 - depth.whole())
}

#[test]
fn the_dynamic_reduction_grows_with_a_quiet_lead() {
    assert_eq!(
        [-1, 0, 200, 600, 5000].map(|lead| reduction(START, "", lead)),
        [None, Some(3), Some(4), Some(5), Some(5)]
    );
}

#[test]
fn the_dynamic_reduction_shrinks_with_danger() {
    assert_eq!(reduction(KING_UNSAFE, "", 600), Some(2));
    assert_eq!(reduction(STRONG_PASSER, "", 600), Some(2));
    assert_eq!(reduction(&KING_UNSAFE.replace("/5N2/", "/p4N2/"), "", 600), Some(1));
    assert_eq!(reduction(KNIGHT_HANGS, "", 600), Some(3));
    assert_eq!(reduction(START, "e3 d6 Bb5+ Nd7", 600), Some(3));
}

#[test]
fn pawns_alone_never_pass() {
    assert_eq!(reduction("4k3/p7/8/8/8/8/PP6/4K3 w - - 0 1", "", 100), None);
}

#[test]
fn a_threat_just_after_a_reduction_fails_low_at_once() {
    let result = |line, is_reduced| {
        let mut probe = Probe::new("null_move.enabled null_move.threat_return", START).after(line);
        probe.searcher.stack[Ply(probe.ply.0 - 1)].reduction = if is_reduced { Depth::ONE } else { Depth::ZERO };
        probe.at_node(Window::reaching(cp(50)), Depth::plies(4), |searcher, node| searcher.null_move(node))
    };
    let threatens_queen = "e4 d5 exd5 Qxd5 Nc3";
    assert_eq!(result(threatens_queen, true), Some(cp(49)));
    assert_eq!(result(threatens_queen, false), None);
    assert_eq!(result("e4 d5 exd5 Qxd5 a3", true).filter(|&score| score < cp(50)), None);
}

#[test]
fn a_pass_can_be_kept_to_cut_nodes_and_to_a_lead_that_shrinks_with_depth() {
    let cuts_off = |knob: &str, expects_cutoff, lead: i32, plies| {
        let mut probe = Probe::new(&format!("null_move.enabled null_move.by_evaluation {knob}"), QUEEN_UP).below_root();
        probe.at_node(Window::reaching(cp(0)), Depth::plies(plies), |searcher, node| {
            node.expects_cutoff = expects_cutoff;
            node.estimate = cp(lead);
            node.evaluation = cp(lead);
            searcher.null_move(node).is_some()
        })
    };
    assert!(cuts_off("", false, 0, 4) && cuts_off("null_move.cut_nodes_only", true, 0, 4));
    assert!(!cuts_off("null_move.cut_nodes_only", false, 0, 4));
    let with_lead =
        |lead, plies| cuts_off("null_move.by_lead null_move.lead=100 null_move.lead_per_ply=5", true, lead, plies);
    assert_eq!([with_lead(79, 4), with_lead(80, 4), with_lead(79, 5)], [false, true, true]);
}
