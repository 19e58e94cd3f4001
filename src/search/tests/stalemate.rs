use super::*;

/// Black's king and pawn cannot move, and its rook can offer itself.
const DESPERADO: &str = "7k/5K1p/7P/8/8/8/r7/1Q6 b - - 0 1";

#[test]
fn quiescence_sees_stalemate_once_the_last_heavy_piece_is_taken() {
    let is_drawn = |settings, fen, line| Probe::new(settings, fen).after(line).quiesce(Window::FULL) == Score::DRAW;
    assert!(is_drawn("stalemate.quiescence", DESPERADO, "Rc2 Qxc2"));
    assert!(!is_drawn("", DESPERADO, "Rc2 Qxc2"));
}

#[test]
fn quiescence_reports_no_stalemate_while_any_move_is_left() {
    for (fen, what) in [
        ("7k/p4K1p/7P/8/8/8/2r5/1Q6 w - - 0 1", "a pawn can advance"),
        ("7k/4K2p/7P/8/8/8/2r5/1Q6 w - - 0 1", "the king can move"),
        ("7k/5K1p/p6P/PP6/8/8/2r5/1Q6 w - - 0 1", "a pawn can capture"),
    ] {
        assert!(Probe::new("stalemate.quiescence", fen).after("Qxc2").quiesce(Window::FULL) < cp(-500), "{what}");
    }
}

#[test]
fn see_pruning_spares_the_last_mobile_piece_when_a_draw_would_do() {
    let is_pruned = |settings: &str, fen, san, alpha| {
        let mut probe = Probe::new(&format!("pruning.see_captures {settings}"), fen);
        let mv = probe.mv(san);
        probe.at_node(Window::reaching(cp(alpha + 1)), Depth::plies(2), |searcher, node| {
            node.best = cp(-900);
            let candidate = searcher.candidate(node, mv);
            let mut picker = searcher.picker(node, None);
            searcher.prunes_move(node, candidate, &mut picker)
        })
    };
    let spare = "stalemate.spare_sacrifice";
    assert!(is_pruned("", "7k/5K1p/7P/8/8/8/r7/4Q1R1 b - - 0 1", "Rf2+", -100));
    assert!(!is_pruned(spare, "7k/5K1p/7P/8/8/8/r7/4Q1R1 b - - 0 1", "Rf2+", -100));
    assert!(is_pruned(spare, "7k/5K1p/7P/8/8/8/r7/4Q1R1 b - - 0 1", "Rf2+", 0), "a draw would not do");
    assert!(is_pruned(spare, "7k/1p3K1p/7P/8/8/8/r7/4Q1R1 b - - 0 1", "Rf2+", -100), "a pawn can move");
    assert!(is_pruned(spare, "r6k/5K1p/7P/8/8/8/r7/4Q1R1 b - - 0 1", "Rf2+", -100), "there is another rook");
    assert!(is_pruned(spare, "6rk/4K2p/7P/8/8/8/8/4Q3 b - - 0 1", "Re8+", -100), "the king gains a square");
}

#[test]
fn mates_and_stalemates_are_stored_deeper_than_they_were_searched() {
    let stored_plies = |settings: &str, fen| {
        let mut probe = Probe::new(&format!("table.enabled {settings}"), fen);
        probe.search::<false>(Window::reaching(cp(0)), 2);
        probe.searcher.probe_table(&probe.position, Ply::ROOT).unwrap().depth.whole()
    };
    for fen in ["7k/5K1p/7P/8/8/8/8/8 b - - 0 1", "R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1"] {
        assert_eq!([stored_plies("stalemate.deep_entries", fen), stored_plies("", fen)], [8, 2]);
    }
    assert_eq!(stored_plies("stalemate.deep_entries", START), 2);
}
