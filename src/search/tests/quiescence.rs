use super::super::trace::{Exit, Skip};
use super::*;

/// The queen can take a pawn that a pawn defends.
const POISONED_PAWN: &str = "4k3/8/2p5/3p4/8/8/8/3QK3 w - - 0 1";
/// The same, with Black's pieces forked and a pawn about to promote.
const WILD: &str = "r3k2r/1P4P1/2p5/3p4/n1q2b1n/1P4P1/R1N2B1R/3QK3 w - - 0 1";

fn searches(settings: &str, fen: &str, san: &str) -> bool {
    let mut probe = Probe::new(settings, fen);
    probe.quiesce(Window::FULL);
    let mv = probe.mv(san);
    at_plies(&probe.events()).any(|(plies, _, event)| plies == 0 && *event == Event::Try(mv))
}

/// Each event but `Enter`, with its node's ply and position.
fn at_plies(events: &[Event]) -> impl Iterator<Item = (i32, &Position, &Event)> {
    let mut line = Vec::new();
    events.iter().filter_map(move |event| {
        let (plies, position) = match event {
            Event::Enter { position, plies, .. } => {
                line.push((*plies, position));
                return None;
            }
            Event::Leave(..) => line.pop()?,
            _ => *line.last()?,
        };
        Some((plies, position, event))
    })
}

#[test]
fn a_side_in_check_never_stands_pat() {
    for settings in ["", "quiescence.depth_limit=0"] {
        let mut mated = Probe::new(settings, "6k1/QQ6/8/8/8/8/5PPP/4r1K1 w - - 0 1");
        assert!(mated.evaluation() > cp(1000));
        assert_eq!(mated.quiesce(Window::reaching(cp(0))), Score::mated_at(Ply::ROOT));
    }
    let mut forked = Probe::new("", "4k3/pp6/8/8/8/8/2n5/Q3K3 w - - 0 1");
    assert!(forked.evaluation() > cp(200) && forked.quiesce(Window::FULL) < cp(-200));
}

#[test]
fn a_losing_capture_is_searched_only_without_see() {
    assert!(searches("", POISONED_PAWN, "Qxd5"));
    for flavour in ["attack-table", "swap", "pin-aware", "adaptive"] {
        let settings = format!("quiescence.see={flavour}");
        assert!(!searches(&settings, POISONED_PAWN, "Qxd5"), "{flavour}");
        assert!(searches(&settings, "4k3/8/2p5/3b4/8/2N5/8/4K3 w - - 0 1", "Nxd5"), "{flavour}");
    }
}

#[test]
fn quiet_checks_end_after_check_plies() {
    for check_plies in 0..=3 {
        let mut probe =
            Probe::new(&format!("quiescence.check_plies={check_plies}"), "3r2k1/6p1/8/p7/7P/8/6P1/RQ4K1 w - - 0 1");
        probe.quiesce(Window::FULL);
        let events = probe.events();
        let checks = at_plies(&events).filter(
            |(_, position, event)| matches!(event, Event::Try(mv) if !position.in_check() && !position.is_noisy(*mv)),
        );
        assert_eq!(checks.map(|(plies, ..)| plies + 1).max().unwrap_or(0), check_plies);
    }
}

#[test]
fn a_quiet_check_finds_mate() {
    let score = |settings| Probe::new(settings, "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1").quiesce(Window::FULL);
    assert_eq!(score("quiescence.check_plies=1").mate_in(), Some(1));
    assert_eq!(score("").mate_in(), None);
}

/// Whether the side that is to move after `capture` does better than it stood before it. The same question has
/// just been asked before the capture, which left that position in the table as searched one ply into quiescence.
fn gains_after_meeting_it_deeper(settings: &str, fen: &str, capture: &str) -> bool {
    let mut probe = Probe::new(&format!("table.enabled table.cutoffs quiescence.table {settings}"), fen);
    let window = Window::reaching(-probe.evaluation());
    probe.searcher.quiesce::<false>(&probe.position, -window, Ply::ROOT);
    let mut probe = probe.after(capture);
    assert!(probe.searcher.probe_table(&probe.position, probe.ply).is_some(), "the position was stored");
    probe.searcher.quiesce::<false>(&probe.position, window, probe.ply) >= window.beta
}

#[test]
fn a_stored_result_without_checks_does_not_stand_for_one_with_them() {
    // After Nxa3, Rd8 is mate. One ply into quiescence it is not searched.
    let fen = "6k1/5ppp/8/1n6/8/R7/8/3RK3 b - - 0 1";
    for refining in ["", "table.refines_evaluation"] {
        assert!(gains_after_meeting_it_deeper(&format!("quiescence.check_plies=1 {refining}"), fen, "Nxa3"));
    }
}

#[test]
fn a_nearly_exhausted_result_does_not_stand_for_a_fresh_one() {
    // After Rxh2, Qxd5 wins a knight only for as long as the limit hides cxd5.
    let fen = "4k3/8/2p5/3n3r/8/8/7P/K2Q4 b - - 0 1";
    for refining in ["", "table.refines_evaluation"] {
        assert!(!gains_after_meeting_it_deeper(&format!("quiescence.depth_limit=2 {refining}"), fen, "Rxh2"));
    }
}

#[test]
fn a_stored_result_is_trusted_where_no_more_would_be_searched() {
    for settings in ["", "quiescence.check_plies=1", "quiescence.depth_limit=2"] {
        let mut probe = Probe::new(&format!("table.enabled table.cutoffs quiescence.table {settings}"), KIWIPETE);
        let window = Window::reaching(cp(1000));
        let first = probe.searcher.quiesce::<false>(&probe.position, window, Ply::ROOT);
        probe.events();
        probe.searcher.quiesce::<false>(&probe.position, window, Ply::ROOT);
        assert_eq!(probe.events()[1], Event::Leave(first, Exit::Table), "{settings}");
    }
}

#[test]
fn the_depth_limit_stops_captures() {
    for limit in [0, 1, 3] {
        let mut probe = Probe::new(&format!("quiescence.depth_limit={limit}"), KIWIPETE);
        probe.quiesce(Window::FULL);
        let events = probe.events();
        let captures =
            at_plies(&events).filter(|(_, position, event)| matches!(event, Event::Try(_)) && !position.in_check());
        assert_eq!(captures.map(|(plies, ..)| plies + 1).max().unwrap_or(0), limit);
    }
}

#[test]
fn delta_pruning_returns_the_skipped_moves_bound() {
    let mut probe = Probe::new("quiescence.delta_pruning", "4k3/8/8/3p4/8/8/8/3QK3 w - - 0 1");
    let bound = probe.evaluation() + 100 + 200;
    let capture = probe.mv("Qxd5");
    assert_eq!(probe.quiesce(Window::reaching(bound + 2)), bound);
    assert!(probe.events().contains(&Event::Skip(capture, Skip::Delta(bound))));
    probe.quiesce(Window::reaching(bound + 1));
    assert!(probe.events().contains(&Event::Try(capture)));
}

#[test]
fn delta_pruning_spares_promotions_and_evasions() {
    for (fen, san) in [("1n2k3/P7/8/8/8/8/8/4K3 w - - 0 1", "axb8=Q"), ("4k3/7p/8/8/8/8/3p4/4K2R w - - 0 1", "Kxd2")] {
        let mut probe = Probe::new("quiescence.delta_pruning", fen);
        probe.quiesce(Window::reaching(cp(5000)));
        assert!(probe.events().contains(&Event::Try(probe.mv(san))), "{fen}");
    }
}

#[test]
fn underpromotions_are_searched_unless_only_queens_are_asked_for() {
    let fen = "8/P6k/8/8/8/8/8/4K3 w - - 0 1";
    assert!(searches("", fen, "a8=N") && !searches("quiescence.promotions=queen", fen, "a8=N"));
    assert!(searches("quiescence.promotions=queen", fen, "a8=Q"));
}

#[test]
fn checks_by_king_safety_need_an_unsafe_king() {
    let settings = "quiescence.check_plies=1 quiescence.checks_by_king_safety";
    assert!(searches(settings, "5rk1/5p2/8/6NQ/8/3B4/8/4K2R w - - 0 1", "Bh7+"));
    let safe = "rnbqkbnr/ppp1pppp/8/3p4/8/4P3/PPPP1PPP/RNBQKBNR w KQkq - 0 2";
    assert!(!searches(settings, safe, "Bb5+") && searches("quiescence.check_plies=1", safe, "Bb5+"));
}

#[test]
fn a_hanging_piece_cuts_off_just_below_beta_in_a_simple_position() {
    let cuts_off = |fen, shortfall| {
        let mut probe = Probe::new("quiescence.hanging_cutoff", fen);
        let beta = probe.evaluation() + shortfall;
        probe.quiesce(Window::reaching(beta));
        matches!(probe.events()[..], [_, _, Event::Leave(score, Exit::HangingPiece)] if score >= beta)
    };
    let loose_knight = "4k3/p7/8/3n4/8/8/P7/3RK3 w - - 0 1";
    assert!(cuts_off(loose_knight, 50));
    assert!(!cuts_off(loose_knight, 150), "too far below beta");
    assert!(!cuts_off("4k3/8/2p5/3n4/8/8/P7/3RK3 w - - 0 1", 50), "the knight is defended");
    assert!(!cuts_off(WILD, 50), "too complicated");
}

#[test]
fn adaptive_see_has_three_tiers() {
    let adaptive = |fen, san| searches("quiescence.see=adaptive", fen, san);
    // Only an x-ray shows that doubled rooks win the pawn. The attack table, for simple positions, has none.
    let simple = "3rk3/8/8/3p4/8/8/3R4/3RK3 w - - 0 1";
    assert!(searches("quiescence.see=swap", simple, "Rxd5") && !adaptive(simple, "Rxd5"));
    // With two more pieces hanging, the accurate SEE is used: it sees the x-ray, and still skips a real loss.
    let complicated = "3rk3/6p1/7p/3p4/n5b1/1P5P/3R4/3RK2Q w - - 0 1";
    assert!(adaptive(complicated, "Rxd5") && !adaptive("4k3/8/2p5/3p4/n5b1/1P5P/3R4/4K3 w - - 0 1", "Rxd5"));
    assert!(adaptive(WILD, "Qxd5") && !searches("quiescence.see=pin-aware", WILD, "Qxd5"));
}

#[test]
fn hanging_pieces_are_scored_only_under_their_knob() {
    let stand_pat = |settings| {
        let mut probe = Probe::new(settings, "4k3/p7/8/3n4/8/8/P7/3RK3 w - - 0 1");
        probe.quiesce(Window::reaching(cp(-2000))) - probe.evaluation()
    };
    assert_eq!(stand_pat("quiescence.see=adaptive"), 0);
    assert_eq!(stand_pat("evaluation.hanging_term"), 80);
}
