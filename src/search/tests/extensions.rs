//! Costs are in quarters of a ply, so an ordinary move costs 4.

use super::*;

fn cost(knob: &str, fen: &str, before: &str, san: &str) -> i32 {
    Probe::new(&format!("extensions.{knob}"), fen).after(before).cost(san, 1)
}

#[test]
fn a_check_is_free() {
    assert_eq!(cost("check", START, "e4 d5", "Bb5+"), 0);
    assert_eq!(cost("check", START, "e4 d5", "Bc4"), 4);
}

#[test]
fn the_only_reply_to_a_check_costs_half() {
    assert_eq!(cost("single_reply", START, "e4 f6 Qh5+", "g6"), 2);
    assert_eq!(cost("single_reply", START, "e4 d5 Bb5+", "c6"), 4);
}

#[test]
fn a_mate_threat_costs_half() {
    assert_eq!(cost("mate_threat", START, "e4 e5 Bc4 Nc6", "Qh5"), 2);
    assert_eq!(cost("mate_threat", START, "e4 e5 Bc4 Nc6", "Qe2"), 4);
}

#[test]
fn a_recapture_costs_half_if_it_restores_the_material() {
    assert_eq!(cost("recapture", START, "e4 d5 exd5", "Qxd5"), 2);
    assert_eq!(cost("recapture", START, "e4 e5 Qh5 Nc6 Qxe5+", "Nxe5"), 4, "a queen for a pawn");
    assert_eq!(cost("recapture", START, "e4 d5", "exd5"), 4, "nothing was taken");
}

#[test]
fn a_pawn_reaching_the_seventh_costs_half() {
    let fen = "4k3/8/P7/1P6/8/7p/8/4K3 w - - 0 1";
    assert_eq!([cost("pawn_to_seventh", fen, "", "a7"), cost("pawn_to_seventh", fen, "b6", "h2")], [2, 2]);
    assert_eq!(cost("pawn_to_seventh", fen, "", "b6"), 4);
}

#[test]
fn an_extension_grows_with_the_jump_in_king_pressure() {
    let fen = "5rk1/5p1p/8/6N1/8/3B4/8/3QK2R w - - 0 1";
    let costs = ["Qh5", "Rh6", "Kd2"].map(|san| cost("king_pressure", fen, "", san));
    assert!(costs[0] < costs[1] && costs[1] <= 4 && costs[2] == 4, "{costs:?}");
}

#[test]
fn an_extension_grows_with_the_jump_in_passed_pawns() {
    let pushes = [("4k3/8/8/8/8/P7/8/4K3 w - - 0 1", "a4"), ("4k3/8/P7/8/8/8/8/4K3 w - - 0 1", "a7")];
    assert_eq!(pushes.map(|(fen, san)| cost("passed_pawns", fen, "", san)), [4, 3]);
    // One capture makes two far passers.
    assert_eq!(cost("passed_pawns", "4k3/1p6/P1P5/8/8/8/8/4K3 w - - 0 1", "", "axb7"), 0);
}

#[test]
fn extensions_add_up_to_a_ply_at_most() {
    let mut probe = Probe::new("extensions.check extensions.pawn_to_seventh", "4k3/8/3P4/8/8/8/8/4K3 w - - 0 1");
    assert_eq!(probe.cost("d7+", 1), 0);
}
