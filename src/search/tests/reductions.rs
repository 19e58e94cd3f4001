//! Romstad's reductions. Costs are in quarters of a ply, so an unreduced move costs 4.

use super::super::ordering::PieceTo;
use super::*;

const SELECTIVE: &str = "reductions.late_moves=selective extensions.check extensions.pawn_to_seventh";

/// Whether the exemption is what keeps the ninth move from being reduced.
fn spares(exemption: &str, fen: &str, before: &str, san: &str) -> bool {
    let cost = |settings: &str| Probe::new(settings, fen).after(before).cost(san, 9);
    assert!(cost(SELECTIVE) > 4, "{san} is reduced without the exemption");
    cost(&format!("{SELECTIVE} reductions.{exemption}")) <= 4
}

#[test]
fn the_first_three_moves_are_never_reduced() {
    let mut probe = Probe::new(SELECTIVE, START);
    assert_eq!([1, 2, 3].map(|number| probe.cost("a3", number)), [4; 3]);
    assert!(probe.cost("a3", 4) >= 8);
}

#[test]
fn a_move_is_reduced_more_the_worse_it_looks() {
    let mut probe = Probe::new(SELECTIVE, START);
    assert!(probe.cost("a3", 4) < probe.cost("a3", 16), "later");
    assert!(probe.cost_at("a3", 4, cp(0)) < probe.cost_at("a3", 4, cp(200)), "further below alpha");
}

#[test]
fn an_extended_move_is_spared() {
    assert!(spares("spare_extended", START, "e4 d5", "Bb5+"));
    assert!(!spares("spare_extended", START, "e4 d5", "Bc4"));
}

#[test]
fn the_two_moves_after_an_extension_are_spared() {
    assert!(spares("spare_after_extension", START, "e4 d5 Bb5+", "Nd7"));
    assert!(spares("spare_after_extension", START, "e4 d5 Bb5+ Nd7", "a3"));
    assert!(!spares("spare_after_extension", START, "e4 d5 Bb5+ Nd7 a3", "h6"));
}

#[test]
fn threats_and_escapes_are_spared() {
    assert!(spares("spare_threats", START, "e4 e5 Bc4 Nc6", "Qf3"), "it threatens mate");
    assert!(spares("spare_threats", START, "e4 Nf6", "e5"), "it threatens the knight");
    assert!(spares("spare_threats", START, "e4 Nf6 e5", "Ng8"), "it saves the knight");
    assert!(!spares("spare_threats", START, "e4 Nf6 e5", "Nh5"), "the knight still hangs");
    assert!(!spares("spare_threats", START, "e4 Nf6", "a3"));
}

#[test]
fn a_jump_in_the_evaluation_or_a_part_of_it_is_spared() {
    assert!(spares("spare_jumps", START, "e4 d5", "exd5"), "the score");
    assert!(spares("spare_jumps", "5rk1/5p1p/8/6N1/8/3B4/8/3QK2R w - - 0 1", "", "Qh5"), "king pressure");
    assert!(spares("spare_jumps", "rnbqkbnr/3ppppp/8/1P6/8/8/2PPPPPP/RNBQKBNR w KQkq - 0 1", "", "b6"), "passed pawns");
    assert!(!spares("spare_jumps", START, "e4 d5", "a3"));
}

#[test]
fn a_high_history_for_the_nodes_searched_is_spared() {
    let cost = |cutoffs, nodes| {
        let mut probe = Probe::new(&format!("{SELECTIVE} reductions.spare_history"), START);
        let piece_to = PieceTo::of(&probe.position, probe.mv("a3"));
        for _ in 0..cutoffs {
            probe.searcher.history.count_cutoff(piece_to);
        }
        for _ in 0..nodes {
            probe.searcher.timer.count_node();
        }
        probe.cost("a3", 9)
    };
    assert_eq!(cost(20, 10_000), 4);
    assert!(cost(20, 100_000) > 4 && cost(2, 10_000) > 4);
}

#[test]
fn a_reduced_move_is_searched_again_only_if_it_fails_high() {
    let depths = |beta| {
        let mut probe = Probe::new(SELECTIVE, QUEEN_UP);
        let mv = probe.mv("a3");
        probe.at_node(Window::reaching(beta), Depth::plies(4), |searcher, node| {
            node.move_count = 3;
            let candidate = searcher.candidate(node, mv);
            searcher.search_move::<false>(node, candidate, Depth::ZERO)
        });
        let depth = |event| if let Event::Node { depth, ply: Ply(1), .. } = event { Some(depth.whole()) } else { None };
        probe.events().into_iter().filter_map(depth).collect::<Vec<_>>()
    };
    assert_eq!(depths(cp(0)), [1, 3]);
    assert_eq!(depths(cp(2000)), [1]);
}
