use super::*;
use crate::chess::Rules;
use crate::chess::tests::random_game;
use crate::random::Random;

const THREATS: usize = 0;
const STRAIN: usize = 1;
const PRESSURE: usize = 2;
const CHECKS: usize = 3;
const KING_RING: usize = 4;
const PINS_AND_FORKS: usize = 5;
const MINOR_MOBILITY: usize = 6;
const HEAVY_MOBILITY: usize = 7;
const PASSED_PAWN: usize = 8;
const PAWN_LEAD: usize = 9;
const IMBALANCE: usize = 10;

fn motifs(fen: &str) -> Motifs {
    Motifs::of(&Position::from_fen(fen, Rules::Standard).unwrap())
}

/// White's value and Black's.
fn values(motif: usize, board: &str) -> [u8; 2] {
    motifs(&format!("{board} w - -")).values[motif]
}

/// From digits and their bases.
fn number(digits: &[(u8, u8)]) -> u8 {
    digits.iter().fold(0, |number, (digit, base)| number * base + digit)
}

fn many_positions() -> impl Iterator<Item = Position> {
    (0..60).flat_map(|seed| random_game(seed, 300))
}

#[test]
fn a_piece_is_threatened_by_a_cheaper_one_or_hangs() {
    assert_eq!(values(THREATS, "4k3/8/2p5/3n4/8/8/8/3RK3"), [0, 0]);
    assert_eq!(values(THREATS, "4k3/8/2p5/3n4/4P3/8/8/4K3"), [0, 0b100_0000]);
    assert_eq!(values(THREATS, "4k3/8/8/3n4/8/8/8/3RK3"), [0, 0b000_1000]);
    assert_eq!(values(THREATS, "r3q1k1/2N5/8/8/8/8/8/6K1"), [0, 0b011_0001]);
}

#[test]
fn a_defended_pawn_is_under_pressure_but_not_under_strain() {
    let one_pawn_attacked = number(&[(1, 4), (0, 4), (0, 3), (0, 3)]);
    assert_eq!(values(PRESSURE, "8/8/4k3/3p4/8/8/8/3RK3"), [0, one_pawn_attacked]);
    assert_eq!(values(STRAIN, "8/8/4k3/3p4/8/8/8/3RK3"), [0, 0]);
    assert_eq!(values(STRAIN, "4k3/8/8/3p4/8/8/8/3RK3"), [0, number(&[(1, 4), (0, 4), (0, 8)])]);
}

#[test]
fn a_check_counts_only_from_a_safe_square() {
    let rook_checks_and_flights = |checks, flights| number(&[(checks, 2), (0, 3), (0, 2), (flights, 4)]);
    assert_eq!(values(CHECKS, "3r2k1/5ppp/8/8/8/8/5PPP/6K1")[0], rook_checks_and_flights(1, 2));
    assert_eq!(values(CHECKS, "3r2k1/5ppp/8/8/8/8/2B2PPP/6K1")[0], rook_checks_and_flights(0, 2));
}

#[test]
fn the_king_s_ring_has_the_squares_that_only_the_king_holds() {
    let queen_on_h7 = number(&[(1, 4), (0, 4), (2, 3), (1, 2), (0, 2)]);
    assert_eq!(values(KING_RING, "6k1/5ppp/8/8/8/3Q4/8/6K1")[1], queen_on_h7);
}

#[test]
fn pins_and_coming_forks_are_seen() {
    assert_eq!(values(PINS_AND_FORKS, "4k3/4r3/8/8/8/8/4N3/4K3"), [0b0100_0000, 0]);
    assert_eq!(values(PINS_AND_FORKS, "r3k3/8/8/3N4/8/8/8/4K3"), [0, 0b0000_0100]);
    assert_eq!(values(PINS_AND_FORKS, "r2bk3/8/8/3N4/8/8/8/4K3"), [0, 0], "the bishop guards c7");
}

#[test]
fn mobility_counts_safe_squares() {
    assert_eq!(values(MINOR_MOBILITY, "4k3/3p4/8/8/3N4/8/8/4K3"), [number(&[(6, 12), (0, 16)]), 0]);
    assert_eq!(values(HEAVY_MOBILITY, "4k3/8/8/8/8/8/8/R3K3"), [number(&[(5, 12), (0, 12)]), 0]);
}

#[test]
fn the_foremost_passed_pawn_is_described() {
    let none = number(&[(6, 7), (0, 32)]);
    assert_eq!(values(PASSED_PAWN, "4k3/8/P7/8/7P/8/8/4K3"), [number(&[(1, 7), (0, 32)]), none]);
    assert_eq!(values(PASSED_PAWN, "8/k7/P7/8/8/8/8/4K3"), [number(&[(1, 7), (0b01001, 32)]), none]);
}

#[test]
fn material_tells_of_opposite_bishops_and_the_lead() {
    let board = "4kb2/8/8/8/8/8/P7/4KB2";
    assert_eq!(values(PAWN_LEAD, board)[0], number(&[(4, 7), (1, 3), (2, 3), (0, 3)]));
    assert_eq!(values(IMBALANCE, board), [4, 2].map(|lead| number(&[(1, 5), (0, 3), (0, 2), (lead, 7)])));
}

#[test]
fn each_motif_stays_within_its_own_rows() {
    let crowded = ["kb6/pp6/8/2QQQQ2/NNNRRR2/BBB5/8/7K w - -", "7k/8/bbb5/nnnrrr2/2qqqq2/8/PP6/KB6 b - -"].map(motifs);
    for motifs in many_positions().map(|position| Motifs::of(&position)).chain(crowded) {
        for (values, size) in motifs.values.into_iter().zip(SIZES) {
            assert!(values.iter().all(|&value| usize::from(value) < size), "{motifs:?}");
        }
    }
}

#[test]
fn the_values_are_those_that_stored_networks_were_trained_on() {
    let mut digest = 0;
    for position in many_positions() {
        Motifs::of(&position).each_row(|row| digest = Random::new(digest ^ row as u64).next());
    }
    assert_eq!(digest, 6_254_101_503_593_170_192);
}
