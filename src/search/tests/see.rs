use super::super::see::{attack_table, pin_aware, swap};
use super::*;

/// The highest threshold that each flavour grants.
fn values(fen: &str, san: &str) -> [i32; 3] {
    let position = position(fen);
    let mv = position.parse_san(san).unwrap();
    [attack_table, swap, pin_aware].map(|see| (-2000..2000).rfind(|&threshold| see(&position, mv, threshold)).unwrap())
}

#[test]
fn the_flavours_agree_on_plain_exchanges() {
    assert_eq!(values("4k3/8/2p5/3b4/8/2N5/8/4K3 w - - 0 1", "Nxd5"), [10; 3]);
    assert_eq!(values("4k3/8/2p5/3p4/8/8/8/3QK3 w - - 0 1", "Qxd5"), [-800; 3]);
    assert_eq!(values("4k3/8/2p5/8/8/8/8/3QK3 w - - 0 1", "Qd5"), [-900; 3]);
    assert_eq!(values("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", "exd6"), [100; 3]);
    assert_eq!(values("1r2k3/P7/8/8/8/8/8/4K3 w - - 0 1", "axb8=Q"), [1300; 3]);
}

#[test]
fn the_attack_table_misses_x_rays() {
    assert_eq!(values("3rk3/8/8/3p4/8/8/3R4/3RK3 w - - 0 1", "Rxd5"), [-400, 100, 100]);
}

#[test]
fn only_the_pin_aware_flavour_leaves_out_a_pinned_defender() {
    assert_eq!(values("4k3/4n3/8/3p4/8/8/8/3QR1K1 w - - 0 1", "Qxd5"), [-800, -800, 100]);
}

#[test]
fn a_king_recaptures_only_on_an_undefended_square() {
    assert_eq!(values("4k3/3p4/8/8/8/8/8/3RK3 w - - 0 1", "Rxd7"), [-400; 3]);
    assert_eq!(values("4k3/3p4/8/8/B7/8/8/3RK3 w - - 0 1", "Rxd7"), [100; 3]);
}
