//! What the search learns from finished nodes, and where that must not carry over.

use super::super::table::Entry;
use super::*;

impl Probe {
    /// As if `san` had cut off at this node.
    pub(super) fn cut_off(&mut self, san: &str) {
        let mv = self.mv(san);
        let window = Window::reaching(cp(0));
        self.at_node(window, NODE_DEPTH, |searcher, node| {
            searcher.picker(node, None);
            node.record(mv, cp(2000));
            searcher.update_histories_and_table::<false>(node, window);
        });
    }

    /// Starts another line, and keeps what was learned.
    pub(super) fn again(mut self, fen: &str, line: &str) -> Self {
        self.position = position(fen);
        self.ply = Ply::ROOT;
        self.searcher.begin(&Game::new(self.position.clone()), Timer::unlimited());
        self.after(line)
    }

    pub(super) fn order(&mut self) -> Vec<String> {
        self.at_node(Window::FULL, NODE_DEPTH, |searcher, node| {
            let mut picker = searcher.picker(node, None);
            let moves = std::iter::from_fn(|| searcher.next_move(&mut picker, node.position));
            moves.map(|mv| node.position.to_san(mv)).collect()
        })
    }

    pub(super) fn history(&mut self, san: &str) -> i32 {
        let mv = self.mv(san);
        self.at_node(Window::FULL, NODE_DEPTH, |searcher, node| {
            searcher.picker(node, None);
            searcher.candidate(node, mv).history
        })
    }

    /// What the corrections add to the evaluation.
    fn correction(&mut self) -> i32 {
        let raw = self.evaluation();
        self.at_node(Window::FULL, NODE_DEPTH, |_, node| node.evaluation - raw)
    }
}

#[test]
fn threat_history_keeps_an_escape_apart_from_the_same_move_unprovoked() {
    let after = |settings, line| {
        let mut probe = Probe::new(settings, START).after("Nf3 e5 a3 e4");
        probe.cut_off("Ng1");
        probe.again(START, line).history("Ng1")
    };
    let settings = "ordering.history ordering.threat_history";
    assert!(after(settings, "Nf3 e5 h3 e4") > 0);
    assert_eq!(after(settings, "Nf3 e6"), 0);
    assert!(after("ordering.history", "Nf3 e6") > 0);
}

#[test]
fn continuation_history_remembers_a_move_only_after_the_same_moves() {
    let after = |line| {
        let mut probe = Probe::new("ordering.continuation_history", START).after("e4 e5");
        probe.cut_off("Nf3");
        probe.again(START, line).history("Nf3")
    };
    assert!(after("e4 e5") > after("d4 e5"));
    assert!(after("d4 e5") > 0);
    assert_eq!(after("d4 d5"), 0);
}

#[test]
fn capture_history_orders_equal_victims_but_never_passes_a_bigger_one() {
    let fen = "7k/8/8/2p1p3/3P2r1/7P/8/K7 w - - 0 1";
    for capture in ["dxc5", "dxe5"] {
        let mut probe = Probe::new("ordering.capture_history", fen);
        for _ in 0..50 {
            probe.cut_off(capture);
        }
        assert_eq!(probe.order()[..2], ["hxg4", capture]);
    }
}

#[test]
fn only_a_losing_capture_waits_until_after_the_quiet_moves() {
    let order = |settings| Probe::new(settings, "4k3/8/2p5/3p4/6p1/8/8/3QK3 w - - 0 1").order();
    let deferred = order("ordering.losing_captures_last");
    assert_eq!([deferred.first().unwrap(), deferred.last().unwrap()], ["Qxg4", "Qxd5"]);
    assert!(order("")[..2].contains(&"Qxd5".into()));
}

#[test]
fn correction_history_learns_from_a_quiet_move_for_similar_positions_only() {
    let after = |san, fen: &str| {
        let mut probe = Probe::new("evaluation.correction_history", KIWIPETE);
        probe.cut_off(san);
        probe.again(fen, "").correction()
    };
    assert!(after("a3", KIWIPETE) > 0);
    assert!(after("a3", &KIWIPETE.replace("2N2Q1p", "1N3Q1p")) > 0, "the same pawns");
    assert_eq!(after("a3", START), 0);
    assert_eq!(after("Bxa6", KIWIPETE), 0, "a capture is tactics");
}

#[test]
fn correction_by_moves_needs_the_same_two_moves() {
    let after = |settings: &str, line| {
        let settings = format!("evaluation.correction_history {settings}");
        let mut probe = Probe::new(&settings, START).after("Nf3 Nf6");
        probe.cut_off("a3");
        probe.again("k5n1/p7/8/8/8/8/P7/K5N1 w - - 0 1", line).correction()
    };
    assert!(after("evaluation.correction_by_moves", "Nf3 Nf6") > 0);
    assert_eq!(after("evaluation.correction_by_moves", "Nh3 Nf6"), 0);
    assert_eq!(after("", "Nf3 Nf6"), 0);
}

#[test]
fn the_evaluation_fades_with_the_fifty_move_count() {
    let mut fresh = Probe::new("evaluation.fifty_move_fading", QUEEN_UP);
    assert_eq!(fresh.correction(), 0);
    let mut stale = Probe::new("evaluation.fifty_move_fading", &QUEEN_UP.replace(" 0 1", " 50 60"));
    let evaluation = stale.evaluation().centipawns();
    assert_eq!(evaluation + stale.correction(), evaluation * 3 / 4);
}

#[test]
fn a_stored_score_refines_the_evaluation_only_on_the_side_that_it_bounds() {
    let estimate = |score, bound| {
        let mut probe = Probe::new("table.enabled table.refines_evaluation", START);
        let entry = Entry { mv: None, score, bound: Some(bound), evaluation: None, depth: Depth::ONE, was_pv: false };
        let evaluation = probe.evaluation();
        probe.searcher.refined_by_table(evaluation, Some(entry))
    };
    assert_eq!(estimate(cp(300), Bound::Lower), cp(300));
    assert_eq!(estimate(cp(-300), Bound::Upper), cp(-300));
    assert_eq!(estimate(cp(300), Bound::Upper), cp(0));
    assert_eq!(estimate(cp(-300), Bound::Lower), cp(0));
    assert_eq!(estimate(Score::mate_at(Ply(5)), Bound::Lower), cp(0));
}

#[test]
fn a_pruned_node_leaves_its_evaluation_in_the_table_and_no_result() {
    let entry_left = |setting| {
        let mut probe = Probe::new(&format!("table.enabled pruning.reverse_futility {setting}"), QUEEN_UP);
        probe.search::<false>(Window::reaching(cp(0)), 2);
        let entry = probe.searcher.probe_table(&probe.position, probe.ply);
        (entry, probe.evaluation())
    };
    assert_eq!(entry_left("").0, None);
    let (entry, evaluation) = entry_left("table.pruned_nodes");
    assert_eq!(entry, Some(Entry { evaluation: Some(evaluation), ..Entry::UNSEARCHED }));
}

#[test]
fn the_history_by_squares_gets_its_share_of_a_cutoff() {
    let learned = |share: i32| {
        let mut probe = Probe::new(&format!("ordering.history ordering.squares_share={share}"), START);
        probe.cut_off("a3");
        probe.history("a3")
    };
    assert_eq!([100, 200].map(learned), [1500, 3000]);
}
