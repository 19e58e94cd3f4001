//! The default's reductions and singular extensions, where each acts and where it must not.

use std::ops::ControlFlow::{self, Break, Continue};

use super::super::table::Entry;
use super::*;

const LOGARITHMIC: &str = "reductions.late_moves=logarithmic";
/// White has captures, checks and quiet moves.
const OPEN_GAME: &str = "rnbqkbnr/ppp1pppp/8/3p4/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2";

fn lower_bound(mv: Move, score: Score) -> Entry {
    Entry { mv: Some(mv), score, bound: Some(Bound::Lower), evaluation: None, depth: NODE_DEPTH, was_pv: false }
}

/// The plies by which a node's twentieth move is reduced. `adjust` sets the scene, and gives the move's history.
fn reduction(knob: &str, san: &str, adjust: impl FnOnce(&mut Node) -> i32) -> i32 {
    let mut probe = Probe::new(&format!("{LOGARITHMIC} {knob}"), OPEN_GAME);
    let mv = probe.mv(san);
    probe.at_node(Window::reaching(cp(0)), NODE_DEPTH, |searcher, node| {
        node.move_count = 19;
        let mut candidate = searcher.candidate(node, mv);
        candidate.history = adjust(node);
        searcher.reduction::<false>(node, candidate, &node.position.play(mv)).whole()
    })
}

#[test]
fn captures_and_checks_are_reduced_only_under_their_knob_and_by_a_ply_less() {
    assert_eq!(reduction("", "a3", |_| 0), 3);
    for san in ["exd5", "Bb5+"] {
        assert_eq!(reduction("", san, |_| 0), 0);
        assert_eq!(reduction("reductions.forcing_moves", san, |_| 0), 2);
    }
}

#[test]
fn a_cut_node_reduces_more() {
    let at = |expects_cutoff| {
        reduction("reductions.cut_nodes", "a3", |node| {
            node.expects_cutoff = expects_cutoff;
            0
        })
    };
    assert_eq!([at(false), at(true)], [3, 4]);
}

#[test]
fn history_changes_a_reduction_only_under_its_knob() {
    assert_eq!([8000, 0, -8000].map(|history| reduction("reductions.by_history", "a3", |_| history)), [2, 3, 4]);
    assert_eq!(reduction("", "a3", |_| 8000), 3);
}

#[test]
fn a_capture_that_has_cut_off_is_reduced_less_only_under_its_knob() {
    let after_cutoffs = |knob| {
        let settings = "ordering.capture_history reductions.forcing_moves reductions.by_history";
        let mut probe = Probe::new(&format!("{LOGARITHMIC} {settings} {knob}"), OPEN_GAME);
        let mv = probe.mv("exd5");
        probe.at_node(Window::reaching(cp(0)), NODE_DEPTH, |searcher, node| {
            let ordering = searcher.knobs().ordering;
            searcher.history.update(&ordering, node.position, &node.context, mv, 4000);
            node.move_count = 19;
            let candidate = searcher.candidate(node, mv);
            searcher.reduction::<false>(node, candidate, &node.position.play(mv)).whole()
        })
    };
    assert_eq!([after_cutoffs(""), after_cutoffs("reductions.by_capture_history")], [2, 1]);
}

#[test]
fn a_correction_of_either_sign_reduces_less_up_to_a_limit() {
    let with = |correction| {
        reduction("evaluation.correction_history reductions.correction_relief=2", "a3", |node| {
            node.correction = correction;
            0
        })
    };
    assert_eq!([18, 60, -60, 500].map(with), [3, 2, 2, 2]);
}

#[test]
fn quiet_moves_are_reduced_more_when_the_tables_move_captures() {
    let behind = |table_move| {
        reduction("reductions.by_table_move", "a3", |node| {
            node.entry = Some(lower_bound(node.position.parse_san(table_move).unwrap(), cp(0)));
            0
        })
    };
    assert_eq!([behind("e5"), behind("exd5")], [3, 4]);
}

#[test]
fn a_former_pv_node_reduces_less_by_its_entry_and_nothing_more_as_a_cut_node() {
    let at = |was_pv, score, plies| {
        let settings = "reductions.cut_nodes reductions.by_pv_entry reductions.once_on_pv=0 \
            reductions.good_entry_relief=100 reductions.deep_entry_relief=100";
        reduction(settings, "a3", |node| {
            let entry = lower_bound(node.position.parse_san("e5").unwrap(), cp(score));
            node.entry = Some(Entry { depth: Depth::plies(plies), ..entry });
            node.expects_cutoff = true;
            node.was_pv = was_pv;
            0
        })
    };
    assert_eq!([at(false, 50, 8), at(true, -50, 7), at(true, 50, 7), at(true, 50, 8)], [4, 3, 2, 1]);
}

#[test]
fn a_wide_window_reduces_less() {
    let with = |width| {
        let mut probe = Probe::new(&format!("{LOGARITHMIC} reductions.window_relief=200"), OPEN_GAME);
        probe.searcher.root_width = 40;
        let mv = probe.mv("a3");
        probe.at_node(Window { alpha: cp(0), beta: cp(width) }, NODE_DEPTH, |searcher, node| {
            node.move_count = 19;
            node.was_pv = true;
            let candidate = searcher.candidate(node, mv);
            searcher.reduction::<true>(node, candidate, &node.position.play(mv)).whole()
        })
    };
    assert_eq!([1, 20, 40, 400].map(with), [2, 1, 0, 0]);
}

#[test]
fn moves_after_one_that_raised_alpha_are_reduced_more() {
    let after = |score| {
        reduction("reductions.after_best_move=100", "a3", |node| {
            node.window = Window { alpha: cp(0), beta: cp(100) };
            node.record(node.position.parse_san("e5").unwrap(), cp(score));
            0
        })
    };
    assert_eq!([after(0), after(1)], [3, 4]);
}

#[test]
fn raising_alpha_costs_the_later_moves_a_ply_unless_the_node_is_shallow_deep_or_decided() {
    let lost = |score, plies| {
        let mut probe = Probe::new("reductions.after_alpha", START);
        let mv = probe.mv("e4");
        probe.at_node(Window { alpha: cp(0), beta: cp(100) }, Depth::plies(plies), |searcher, node| {
            node.record(mv, cp(score));
            searcher.reduction_after_alpha(node).whole()
        })
    };
    assert_eq!([lost(50, 2), lost(50, 3), lost(50, 13), lost(50, 14), lost(100, 8)], [0, 1, 1, 0, 0]);
}

#[test]
fn a_negative_reduction_adds_a_ply_at_most() {
    assert_eq!(reduction("reductions.by_history", "a3", |_| 48_000), 0);
    assert_eq!(reduction("reductions.by_history reductions.negative", "a3", |_| 48_000), -1);
}

#[test]
fn the_second_search_goes_deeper_only_after_a_clear_lead() {
    let mut probe = Probe::new(&format!("{LOGARITHMIC} reductions.adaptive_research"), START);
    let adjustments = probe.at_node(Window::FULL, NODE_DEPTH, |searcher, node| {
        node.best = cp(0);
        [5, 30, 100].map(|score| searcher.research_adjustment(node, cp(score)).whole())
    });
    assert_eq!(adjustments, [-1, 0, 1]);
}

#[test]
fn a_deep_cut_node_without_a_table_move_is_searched_a_ply_less() {
    let reduced = |plies, expects_cutoff, has_move: bool| {
        let mut probe = Probe::new("table.enabled reductions.internal_iterative", START);
        let entry = has_move.then(|| lower_bound(probe.mv("e4"), cp(0)));
        probe.at_node(Window::reaching(cp(0)), Depth::plies(plies), |searcher, node| {
            node.entry = entry;
            node.expects_cutoff = expects_cutoff;
            searcher.internal_iterative_reduction::<false>(node).whole()
        })
    };
    assert_eq!(reduced(4, true, false), 1);
    assert_eq!([reduced(3, true, false), reduced(4, false, false), reduced(4, true, true)], [0; 3]);
}

/// The extension in plies of a table move with this score, or the score that ends the node.
fn singular(knob: &str, fen: &str, san: &str, score: i32, beta: i32) -> ControlFlow<Score, i32> {
    let mut probe = Probe::new(&format!("table.enabled extensions.singular {knob}"), fen);
    let mv = probe.mv(san);
    probe.at_node(Window::reaching(cp(beta)), Depth::plies(7), |searcher, node| {
        node.entry = Some(lower_bound(mv, cp(score)));
        searcher.singular_extension::<false>(node, mv).map_continue(Depth::whole)
    })
}

/// Only one move takes the queen.
const ONE_WAY: &str = "4k3/p7/8/3q4/8/8/P7/3RK3 w - - 0 1";
/// Two do.
const TWO_WAYS: &str = "4k3/p7/8/3q4/4P3/8/P7/3RK3 w - - 0 1";

#[test]
fn the_only_good_move_is_extended() {
    assert_eq!(singular("", ONE_WAY, "Rxd5", 400, 300), Continue(1));
    assert_eq!(singular("", TWO_WAYS, "Rxd5", 400, 300), Continue(0));
}

#[test]
fn it_is_extended_twice_only_if_the_others_are_far_worse() {
    assert_eq!(singular("extensions.double", ONE_WAY, "Rxd5", 400, 300), Continue(2));
    assert_eq!(singular("extensions.double extensions.double_margin=500", ONE_WAY, "Rxd5", 0, 0), Continue(1));
}

#[test]
fn it_is_extended_three_times_only_if_they_are_worse_still() {
    assert_eq!(singular("extensions.double extensions.triple", ONE_WAY, "Rxd5", 400, 300), Continue(3));
    let wary = "extensions.double extensions.triple extensions.triple_margin=500";
    assert_eq!(singular(wary, ONE_WAY, "Rxd5", 0, 0), Continue(2));
}

#[test]
fn the_principal_variation_doubles_only_under_its_knob_and_by_a_wider_margin() {
    let plies = |knob, gap| {
        let mut probe = Probe::new(&format!("table.enabled extensions.singular extensions.double {knob}"), START);
        probe.at_node(Window::FULL, NODE_DEPTH, |searcher, node| searcher.singular_plies::<true>(node, gap).whole())
    };
    assert_eq!(
        [plies("", 500), plies("extensions.double_on_pv", 120), plies("extensions.double_on_pv", 121)],
        [1, 1, 2]
    );
}

#[test]
fn the_singular_margin_is_narrow_with_an_exact_entry_and_wide_at_a_former_pv_node() {
    let margin = |knob, bound, was_pv| {
        let mut probe = Probe::new(&format!("extensions.singular_margin=32 {knob}"), START);
        let entry = Entry { bound: Some(bound), ..Entry::UNSEARCHED };
        probe.at_node(Window::FULL, NODE_DEPTH, |searcher, node| {
            node.was_pv = was_pv;
            searcher.singular_margin::<false>(node, &entry)
        })
    };
    let scenes = [(Bound::Lower, false), (Bound::Exact, false), (Bound::Lower, true)];
    assert_eq!(scenes.map(|(bound, was_pv)| margin("extensions.singular_by_entry", bound, was_pv)), [16, 4, 32]);
    assert_eq!(scenes.map(|(bound, was_pv)| margin("", bound, was_pv)), [16; 3]);
}

#[test]
fn a_damped_multi_cut_goes_back_toward_beta() {
    let score = |damping: i32| {
        let settings = format!("extensions.multi_cut extensions.multi_cut_damping={damping}");
        singular(&settings, TWO_WAYS, "Rxd5", 400, 300).break_value().unwrap()
    };
    assert!(score(0) > score(40) && score(40) > cp(300) && score(100) == cp(300));
}

#[test]
fn multi_cut_ends_a_node_only_if_a_second_move_reaches_beta() {
    assert!(matches!(singular("extensions.multi_cut", TWO_WAYS, "Rxd5", 400, 300), Break(score) if score >= cp(300)));
    assert_eq!(singular("extensions.multi_cut", TWO_WAYS, "Rxd5", 400, 2000), Continue(0));
    assert_eq!(singular("extensions.multi_cut", ONE_WAY, "Rxd5", 400, 300), Continue(1));
}

#[test]
fn a_move_that_is_not_singular_loses_a_ply_only_where_a_cutoff_is_likely() {
    assert_eq!(singular("extensions.negative", TWO_WAYS, "Rxd5", 400, 300), Continue(-1));
    assert_eq!(singular("extensions.negative", TWO_WAYS, "Rxd5", 400, 2000), Continue(0));
}

#[test]
fn only_a_fail_high_makes_the_roots_next_search_shallower() {
    let root_depths = |knob: &str, fen| {
        let aspiration = "search.iterative_deepening search.aspiration search.aspiration_depth=3";
        let mut probe = Probe::new(&format!("{aspiration} {knob}"), fen);
        probe.run(3);
        let at_root = |event| match event {
            Event::Node { ply: Ply::ROOT, depth, .. } => Some(depth.whole()),
            _ => None,
        };
        probe.events().into_iter().filter_map(at_root).collect::<Vec<_>>()
    };
    // The third ply shows the pawn on the seventh rank.
    let runner = "7k/8/8/P7/8/8/8/7K w - - 0 1";
    assert_eq!(root_depths("", runner)[..4], [1, 2, 3, 3]);
    assert_eq!(root_depths("search.fail_high_reduction", runner)[..4], [1, 2, 3, 2]);
    assert_eq!(root_depths("search.fail_high_reduction search.aspiration_window=1000", runner), [1, 2, 3]);
}

#[test]
fn a_former_pv_node_prunes_as_if_it_were_deeper() {
    let depth = |was_pv| {
        let mut probe = Probe::new(&format!("{LOGARITHMIC} pruning.former_pv_relief=100"), START);
        let mv = probe.mv("a3");
        probe.at_node(Window::reaching(cp(0)), NODE_DEPTH, |searcher, node| {
            (node.move_count, node.was_pv) = (19, was_pv);
            let candidate = searcher.candidate(node, mv);
            searcher.expected_depth(node, candidate)
        })
    };
    assert_eq!([false, true].map(depth), [5, 6]);
}

#[test]
fn a_side_in_check_is_not_reduced_for_its_evaluation_under_the_knob() {
    let cost = |knob, line, san| {
        let settings = format!("{LOGARITHMIC} pruning.improving reductions.not_improving=100 {knob}");
        Probe::new(&settings, START).after(line).cost(san, 4)
    };
    let relief = |line, san| cost("", line, san) - cost("reductions.neutral_evasions", line, san);
    assert_eq!(relief("e4 d5 Bb5+", "Nd7"), 4);
    assert_eq!(relief("Nf3 Nf6 Ng1 e5", "a3"), 0);
}

#[test]
fn beta_follows_a_fail_low_at_the_root_only_under_its_knob() {
    let fall_of_beta = |knob: &str| {
        let aspiration = "search.iterative_deepening search.aspiration search.aspiration_window=8";
        let mut probe = Probe::new(&format!("{aspiration} search.aspiration_depth=2 {knob}"), START);
        probe.run(4);
        let at_root = |event| match event {
            Event::Node { ply: Ply::ROOT, depth, window, .. } => Some((depth, window)),
            _ => None,
        };
        let searches: Vec<_> = probe.events().into_iter().filter_map(at_root).collect();
        let fail_low = searches.windows(2).find(|two| two[0].0 == two[1].0 && two[1].1.alpha < two[0].1.alpha).unwrap();
        fail_low[0].1.beta - fail_low[1].1.beta
    };
    assert_eq!([fall_of_beta(""), fall_of_beta("search.beta_follows")], [0, 7]);
}
