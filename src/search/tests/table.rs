//! What the table keeps, and when it is believed.

use super::super::table::Entry;
use super::*;

fn result(mv: Option<Move>, score: i32, bound: Bound, plies: i32) -> Entry {
    Entry { mv, score: cp(score), bound: Some(bound), depth: Depth::plies(plies), ..Entry::UNSEARCHED }
}

impl Probe {
    fn store(&mut self, entry: Entry) {
        self.searcher.table.store(&self.searcher.config.knobs.table, &self.position, self.ply, 0, entry);
    }

    fn entry(&mut self) -> Option<Entry> {
        self.searcher.probe_table(&self.position, self.ply)
    }
}

#[test]
fn standing_pat_fills_only_an_entry_without_a_result() {
    let bound_left = |setting, stored| {
        let mut probe = Probe::new(&format!("table.enabled quiescence.table {setting}"), QUEEN_UP);
        probe.store(stored);
        probe.quiesce(Window::reaching(cp(0)));
        probe.entry().unwrap().bound
    };
    let searched = result(None, 2000, Bound::Upper, 2);
    assert_eq!(bound_left("", searched), Some(Bound::Lower));
    assert_eq!(bound_left("table.keeps_searched", searched), Some(Bound::Upper));
    assert_eq!(bound_left("table.keeps_searched", Entry::UNSEARCHED), Some(Bound::Lower));
}

#[test]
fn a_result_that_is_too_shallow_leaves_its_move_and_nothing_else() {
    for (setting, newer, kept) in
        [("", Some("d4"), "e4"), ("table.newer_moves", Some("d4"), "d4"), ("table.newer_moves", None, "e4")]
    {
        let mut probe = Probe::new(&format!("table.enabled {setting}"), START);
        probe.store(result(Some(probe.mv("e4")), 30, Bound::Lower, 9));
        probe.store(result(newer.map(|san| probe.mv(san)), 70, Bound::Lower, 1));
        assert_eq!(probe.entry(), Some(result(Some(probe.mv(kept)), 30, Bound::Lower, 9)));
    }
}

#[test]
fn a_result_serves_only_its_own_step_of_the_fifty_move_count() {
    let is_found = |setting, stored_at: u32, asked_at: u32| {
        let fen = |count| format!("4k3/8/8/8/8/8/8/R3K3 w - - {count} 60");
        let mut probe = Probe::new(&format!("table.enabled {setting}"), &fen(stored_at));
        probe.store(result(None, 500, Bound::Exact, 5));
        probe.position = position(&fen(asked_at));
        probe.entry().is_some()
    };
    let steps = "table.fifty_move_steps";
    assert!(is_found(steps, 0, 15) && is_found(steps, 16, 23) && is_found("", 0, 70));
    assert!(!is_found(steps, 15, 16) && !is_found(steps, 23, 24));
}

#[test]
fn only_a_fail_low_inherits_its_parents_place_on_the_principal_variation() {
    let is_flagged = |was_pv, beta| {
        let mut probe = Probe::new("table.enabled table.inherits_pv", START).after("e4");
        probe.searcher.stack[Ply::ROOT].was_pv = was_pv;
        probe.search::<false>(Window::reaching(cp(beta)), 1);
        probe.entry().unwrap().was_pv
    };
    assert_eq!([is_flagged(true, 500), is_flagged(true, -500), is_flagged(false, 500)], [true, false, false]);
}
