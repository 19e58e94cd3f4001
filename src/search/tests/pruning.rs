//! Each kind of pruning, where it acts and where it must not.

use super::super::table::Entry;
use super::super::trace::Skip;
use super::*;

/// The queen can take a pawn that a pawn defends, or step where that pawn takes her.
const POISONED_PAWN: &str = "4k3/8/2p5/3p4/8/8/8/3QK3 w - - 0 1";
/// White is a queen up, and in check.
const IN_CHECK: &str = "4r1k1/8/8/8/8/8/3Q4/R3K3 w - - 0 1";
/// The rook can take a queen for nothing.
const LOOSE_QUEEN: &str = "4k3/p7/8/3q4/8/8/P7/3RK3 w - - 0 1";

/// A move as the search meets it. By default it is a node's second, at depth 2, with alpha at the evaluation.
#[derive(Clone, Copy)]
struct Attempt {
    fen: &'static str,
    san: &'static str,
    number: i32,
    depth: i32,
    /// How far the evaluation is below alpha.
    shortfall: i32,
    history: i32,
    is_improving: bool,
    has_avoided_mate: bool,
}

const QUIET: Attempt = Attempt {
    fen: QUEEN_UP,
    san: "a3",
    number: 2,
    depth: 2,
    shortfall: 0,
    history: 0,
    is_improving: true,
    has_avoided_mate: true,
};

struct Pruned {
    this_move: bool,
    later_quiets: bool,
}

impl Attempt {
    fn under(self, settings: &str) -> Pruned {
        let mut probe = Probe::new(settings, self.fen);
        let mv = probe.mv(self.san);
        let alpha = probe.evaluation() + self.shortfall;
        probe.at_node(Window::reaching(alpha + 1), Depth::plies(self.depth), |searcher, node| {
            node.move_count = self.number - 1;
            node.improving = self.is_improving;
            node.best = if self.has_avoided_mate { cp(-5000) } else { Score::mated_at(Ply(4)) };
            let mut picker = searcher.picker(node, None);
            let mut candidate = searcher.candidate(node, mv);
            candidate.history = self.history;
            let this_move = searcher.prunes_move(node, candidate, &mut picker);
            let mut rest = std::iter::from_fn(|| searcher.next_move(&mut picker, node.position));
            Pruned { this_move, later_quiets: rest.all(|mv| node.position.is_noisy(mv)) }
        })
    }
}

#[test]
fn futility_skips_a_quiet_move_far_below_alpha() {
    let is_pruned = |attempt: Attempt| attempt.under("pruning.futility").this_move;
    let futile = Attempt { shortfall: 300, ..QUIET };
    assert!(is_pruned(futile));
    assert!(!is_pruned(Attempt { shortfall: 299, ..futile }));
    assert!(!is_pruned(Attempt { depth: 3, ..futile }));
    assert!(!is_pruned(Attempt { fen: POISONED_PAWN, san: "Qh5+", ..futile }));
    assert!(!is_pruned(Attempt { fen: POISONED_PAWN, san: "Qxd5", ..futile }));
    assert!(!is_pruned(Attempt { fen: IN_CHECK, san: "Kf1", ..futile }));
    assert!(!is_pruned(Attempt { has_avoided_mate: false, ..futile }));
}

#[test]
fn late_move_pruning_ends_the_quiet_moves_after_a_count() {
    let ends = |attempt: Attempt| attempt.under("pruning.late_moves").later_quiets;
    let late = Attempt { number: 7, ..QUIET };
    assert!(ends(late));
    assert!(!ends(Attempt { number: 6, ..late }));
    assert!(!ends(Attempt { depth: 3, ..late }));
    assert!(!ends(Attempt { has_avoided_mate: false, ..late }));
    assert!(!ends(Attempt { fen: "4k3/8/8/8/8/8/PPPP4/4K3 w - - 0 1", ..late }), "pawns alone");
}

#[test]
fn late_move_pruning_starts_sooner_when_the_evaluation_is_not_improving() {
    let ends = |is_improving| {
        Attempt { number: 3, is_improving, ..QUIET }.under("pruning.late_moves pruning.improving").later_quiets
    };
    assert!(ends(false));
    assert!(!ends(true));
}

#[test]
fn a_node_is_improving_if_it_is_better_than_two_plies_before() {
    let is_improving = |line| {
        let mut probe = Probe::new("pruning.improving", START).after(line);
        probe.at_node(Window::FULL, NODE_DEPTH, |_, node| node.improving)
    };
    assert!(is_improving("e4 d5 exd5 a6"));
    assert!(!is_improving("e4 d5 a3 dxe4"));
}

#[test]
fn history_pruning_skips_a_move_that_keeps_failing_near_the_leaves() {
    let is_pruned = |attempt: Attempt| attempt.under("ordering.history pruning.history").this_move;
    assert!(is_pruned(Attempt { history: -5001, ..QUIET }));
    assert!(!is_pruned(Attempt { history: -5000, ..QUIET }));
    assert!(!is_pruned(Attempt { history: -16_000, depth: 5, ..QUIET }));
    assert!(!is_pruned(Attempt { history: -16_000, fen: POISONED_PAWN, san: "Qh5+", ..QUIET }));
}

#[test]
fn see_pruning_skips_a_quiet_move_that_hangs_a_piece_unless_there_is_depth() {
    let is_pruned =
        |san, depth| Attempt { fen: POISONED_PAWN, san, depth, ..QUIET }.under("pruning.see_quiets").this_move;
    assert!(!is_pruned("Qd4", 2));
    let hangs = |depth| Attempt { fen: "4k3/8/2p5/8/8/8/8/3QK3 w - - 0 1", san: "Qd5", depth, ..QUIET };
    assert!(hangs(2).under("pruning.see_quiets").this_move);
    assert!(!hangs(6).under("pruning.see_quiets").this_move);
    assert!(!is_pruned("Qxd5", 2), "captures have a knob of their own");
}

#[test]
fn see_pruning_skips_a_losing_capture_unless_there_is_depth() {
    let is_pruned = |fen, san, depth| Attempt { fen, san, depth, ..QUIET }.under("pruning.see_captures").this_move;
    assert!(is_pruned(POISONED_PAWN, "Qxd5", 2));
    assert!(!is_pruned(POISONED_PAWN, "Qxd5", 9));
    assert!(!is_pruned(LOOSE_QUEEN, "Rxd5", 2));
}

/// What a node returns before it searches its moves, with beta so far above the evaluation.
fn early_return<const PV: bool>(settings: &str, fen: &str, beta_above: i32, plies: i32) -> Option<Score> {
    let mut probe = Probe::new(settings, fen).below_root();
    let window = Window::reaching(probe.evaluation() + beta_above);
    probe.at_node(window, Depth::plies(plies), |searcher, node| searcher.prune_node::<PV>(node))
}

#[test]
fn reverse_futility_returns_from_far_above_beta() {
    let settings = "pruning.reverse_futility";
    assert!(early_return::<false>(settings, QUEEN_UP, -140, 2).is_some());
    assert!(early_return::<false>(settings, QUEEN_UP, -139, 2).is_none());
    assert!(early_return::<false>(settings, QUEEN_UP, -2000, 8).is_none());
    assert!(early_return::<false>(settings, IN_CHECK, -2000, 2).is_none());
    assert!(early_return::<true>(settings, QUEEN_UP, -2000, 2).is_none());
}

#[test]
fn razoring_returns_from_far_below_alpha_unless_a_capture_makes_up_for_it() {
    assert!(early_return::<false>("pruning.razoring", START, 501, 2).is_some());
    assert!(early_return::<false>("pruning.razoring", START, 500, 2).is_none());
    assert!(early_return::<false>("pruning.razoring", LOOSE_QUEEN, 501, 2).is_none());
}

#[test]
fn probcut_returns_a_capture_that_is_well_above_beta_in_a_shallow_search() {
    assert!(early_return::<false>("pruning.probcut", LOOSE_QUEEN, 300, 5).is_some_and(|score| score > cp(400)));
    assert!(early_return::<false>("pruning.probcut", LOOSE_QUEEN, 300, 4).is_none(), "too shallow");
    assert!(early_return::<false>("pruning.probcut", LOOSE_QUEEN, 900, 5).is_none(), "not well above");
    assert!(early_return::<false>("pruning.probcut", POISONED_PAWN, -150, 5).is_none(), "the capture loses");
}

#[test]
fn verification_refuses_a_null_move_cutoff_in_zugzwang() {
    let cuts_off = |settings: &str, fen| {
        let settings = format!("null_move.enabled ordering.killers table.enabled table.cutoffs {settings}");
        let mut probe = Probe::new(&settings, fen).below_root();
        probe
            .at_node(Window::reaching(cp(-2000)), Depth::plies(12), |searcher, node| searcher.null_move(node))
            .is_some()
    };
    // Morphy's problem after 1. Ra6: every move allows mate, and a pass does not. A spare pawn mends that.
    let zugzwang = "kbK5/pp6/RP6/8/8/8/8/8 b - - 0 1";
    assert!(cuts_off("", zugzwang));
    assert!(!cuts_off("null_move.verification", zugzwang));
    assert!(cuts_off("null_move.verification", "kbK5/pp5p/RP6/8/8/8/8/8 b - - 0 1"));
}

#[test]
fn mate_distance_leaves_a_node_that_cannot_beat_a_known_mate() {
    let is_left = |settings, known_mate_ply| {
        let mut probe = Probe::new(settings, START).after("e4 e5");
        probe.search::<false>(Window::reaching(Score::mate_at(Ply(known_mate_ply)) + 1), 1);
        probe.events().len() == 1
    };
    assert!(is_left("search.mate_distance", 3));
    assert!(!is_left("search.mate_distance", 5));
    assert!(!is_left("", 3));
}

#[test]
fn a_side_that_can_repeat_a_position_in_the_tree_has_a_draw() {
    let is_drawn_at_once = |line, beta| {
        let mut probe = Probe::new("search.upcoming_repetition", QUEEN_UP).after(line);
        probe.search::<false>(Window::reaching(cp(beta)), 1) == Score::DRAW && probe.events().len() == 1
    };
    assert!(is_drawn_at_once("a3 a6 Nf3 Nf6 Ng1", 0));
    assert!(!is_drawn_at_once("a3 a6 Nf3 Nf6 Ng1", 1), "a draw is not enough");
    assert!(!is_drawn_at_once("a3 a6 Nf3 Nf6 Nd4", 0), "White has not gone back");
}

fn skips(settings: &str, fen: &str, san: &str, why: Skip) -> bool {
    let mut probe = Probe::new(settings, fen);
    probe.quiesce(Window::FULL);
    let skipped = Event::Skip(probe.mv(san), why);
    probe.events().contains(&skipped)
}

#[test]
fn quiescence_skips_a_quiet_check_only_if_it_loses_the_piece() {
    let settings = "quiescence.check_plies=1 quiescence.safe_checks_only";
    assert!(skips(settings, "7k/8/8/3r4/8/8/K7/6B1 w - - 0 1", "Bd4+", Skip::UnsafeCheck));
    assert!(!skips(settings, "7k/8/8/1r6/8/8/K7/6B1 w - - 0 1", "Bd4+", Skip::UnsafeCheck));
}

#[test]
fn quiescence_skips_quiet_evasions_only_once_one_has_avoided_mate() {
    let tried = |settings, fen| {
        let mut probe = Probe::new(settings, fen);
        let score = probe.quiesce(Window::FULL);
        assert!(!score.is_decisive(), "{fen}");
        let is_evasion = |event: &&Event| matches!(event, Event::Enter { plies: 1, .. });
        probe.events().iter().filter(is_evasion).count()
    };
    assert_eq!(tried("", "4r1k1/8/8/8/8/8/8/4K3 w - - 0 1"), 4);
    assert_eq!(tried("quiescence.evasion_pruning", "4r1k1/8/8/8/8/8/8/4K3 w - - 0 1"), 1);
    // Taking the rook is tried first and allows mate, so the quiet block must be tried as well.
    assert_eq!(tried("quiescence.evasion_pruning", "3r3k/7p/8/8/8/8/4QPPP/3r2K1 w - - 0 1"), 2);
}

/// What reverse futility returns with beta at zero, and the estimate `lead` above it.
fn reverse_futility(knob: &str, plies: i32, lead: i32, adjust: impl FnOnce(&mut Node)) -> Option<Score> {
    let mut probe = Probe::new(&format!("pruning.reverse_futility pruning.reverse_futility_margin=10 {knob}"), START);
    probe.at_node(Window::reaching(cp(0)), Depth::plies(plies), |searcher, node| {
        node.estimate = cp(lead);
        adjust(node);
        searcher.reverse_futility(node)
    })
}

#[test]
fn the_curved_margin_grows_with_the_square_of_the_depth_and_with_the_correction() {
    let curved = |plies, lead, correction| {
        reverse_futility("pruning.curved_futility", plies, lead, |node| node.correction = correction)
    };
    assert_eq!([curved(2, 37, 0), curved(2, 38, 0), curved(2, 100, 0)], [None, Some(cp(12)), Some(cp(30))]);
    assert!(curved(4, 111, 0).is_none() && curved(4, 112, 0).is_some() && curved(4, 112, -10).is_none());
}

#[test]
fn reverse_futility_spares_a_former_pv_node_only_under_its_knob() {
    let is_pruned = |knob, was_pv| reverse_futility(knob, 2, 500, |node| node.was_pv = was_pv).is_some();
    assert!(is_pruned("", true) && is_pruned("pruning.spare_former_pv", false));
    assert!(!is_pruned("pruning.spare_former_pv", true));
}

#[test]
fn late_move_pruning_can_spare_checks_whether_or_not_quiet_moves_have_begun() {
    let left_after = |knob: &str, met: usize| {
        let mut probe = Probe::new(&format!("pruning.late_moves {knob}"), POISONED_PAWN);
        probe.at_node(Window::reaching(cp(5000)), Depth::ONE, |searcher, node| {
            let mut picker = searcher.picker(node, None);
            let met: Vec<_> = (0..met).filter_map(|_| searcher.next_move(&mut picker, node.position)).collect();
            node.move_count = 20;
            node.best = cp(0);
            let candidate = searcher.candidate(node, met[0]);
            searcher.prunes_move(node, candidate, &mut picker);
            let rest: Vec<_> = std::iter::from_fn(|| searcher.next_move(&mut picker, node.position)).collect();
            assert!(rest.iter().all(|&mv| node.position.gives_check(mv)));
            met.iter().filter(|&&mv| node.position.gives_check(mv)).count() + rest.len()
        })
    };
    assert_eq!(
        [left_after("", 1), left_after("pruning.spare_checks", 1), left_after("pruning.spare_checks", 3)],
        [0, 2, 2]
    );
}

#[test]
fn a_good_history_saves_a_move_from_futility() {
    let is_pruned = |history| {
        Attempt { shortfall: 340, history, ..QUIET }.under("pruning.futility pruning.futility_history=80").this_move
    };
    assert_eq!([0, 16_384].map(is_pruned), [true, false]);
}

#[test]
fn a_losing_capture_is_futile_only_far_below_alpha() {
    let is_pruned = |shortfall| {
        let capture = Attempt { fen: POISONED_PAWN, san: "Qxd5", shortfall, ..QUIET };
        capture.under("ordering.losing_captures_last pruning.capture_futility").this_move
    };
    assert_eq!([249, 250].map(is_pruned), [false, true]);
    let winning = Attempt { fen: LOOSE_QUEEN, san: "Rxd5", shortfall: 500, ..QUIET };
    assert!(!winning.under("pruning.capture_futility").this_move);
}

#[test]
fn reverse_futility_is_warier_when_the_tables_move_is_quiet() {
    let prunes = |table_move| {
        let mut probe =
            Probe::new("pruning.reverse_futility pruning.curved_futility pruning.curve_quiet_move=50", LOOSE_QUEEN);
        let entry = Entry { mv: Some(probe.mv(table_move)), ..Entry::UNSEARCHED };
        let beta = probe.evaluation() - 100;
        probe.at_node(Window::reaching(beta), Depth::ONE, |searcher, node| {
            node.entry = Some(entry);
            searcher.reverse_futility(node).is_some()
        })
    };
    assert_eq!(["Rxd5", "a3"].map(prunes), [true, false]);
}

#[test]
fn a_node_stands_at_beta_only_out_of_check() {
    let stands = |fen, beta| {
        let mut probe = Probe::new("pruning.improving pruning.improving_at_beta", fen);
        probe.at_node(Window::reaching(cp(beta)), NODE_DEPTH, |searcher, node| searcher.stands_at_beta(node))
    };
    assert_eq!([stands(QUEEN_UP, 0), stands(QUEEN_UP, 2000), stands(IN_CHECK, 0)], [true, false, false]);
}

#[test]
fn quiescence_searches_its_least_number_of_evasions() {
    let mut probe = Probe::new("quiescence.evasion_pruning quiescence.least_evasions=3", "4r1k1/8/8/8/8/8/8/4K3 w - -");
    probe.quiesce(Window::FULL);
    assert_eq!(probe.events().iter().filter(|event| matches!(event, Event::Enter { plies: 1, .. })).count(), 3);
}
