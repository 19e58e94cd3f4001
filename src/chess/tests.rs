use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::movegen::{NOISY, QUIET, QUIET_CHECKS, Stage};
use super::perft::perft;
use super::*;
use crate::random::Random;

/// Property tests try the same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// The positions of a game of random moves, none of them without a move. Odd seeds play Chess960.
pub fn random_game(seed: u64, plies: usize) -> Vec<Position> {
    let mut random = Random::new(seed);
    let start = if seed % 2 == 1 { Position::chess960_start(random.below(960)) } else { Position::start() };
    let next = |position: &Position| Some(position.play(*random.pick(&position.legal_moves())?));
    std::iter::successors(Some(start), next).filter(|position| position.count_moves() > 0).take(plies + 1).collect()
}

fn position(fen: &str) -> Position {
    Position::from_fen(fen, Rules::Chess960).unwrap()
}

fn sorted(moves: impl IntoIterator<Item = Move>) -> Vec<String> {
    let mut texts: Vec<_> = moves.into_iter().map(|mv| mv.to_uci(Rules::Chess960)).collect();
    texts.sort();
    texts
}

fn stage<const STAGE: Stage>(position: &Position) -> Vec<String> {
    let mut moves = MoveList::new();
    position.generate::<STAGE>(&mut moves);
    sorted(moves)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn random_games_agree_with_cozy_chess(start in 0..960u32, is_standard: bool, choices in prop::collection::vec(any::<usize>(), 250)) {
        let start = if is_standard { 518 } else { start };
        let mut ours = Position::chess960_start(start as usize);
        let mut theirs = cozy_chess::Board::chess960_startpos(start);
        for choice in choices {
            let mut moves = Vec::new();
            theirs.generate_moves(|group| {
                moves.extend(group.into_iter().map(|mv| mv.to_string()));
                false
            });
            moves.sort();
            prop_assert_eq!(&sorted(ours.legal_moves()), &moves, "{}", ours);
            prop_assert_eq!(ours.count_moves(), moves.len());
            // Made afresh from their FEN, so the key, the checkers and the pins are compared too.
            prop_assert_eq!(&ours, &position(&format!("{theirs:#}")));
            prop_assert_eq!(ours.castling.count() as usize, format!("{theirs:#}").split(' ').nth(2).unwrap().replace('-', "").len());
            if moves.is_empty() || ours.halfmove_clock() >= 100 {
                break;
            }
            let text = &moves[choice % moves.len()];
            ours = ours.play(ours.parse_uci(text).unwrap());
            theirs.play(text.parse().unwrap());
        }
    }

    #[test]
    fn the_stages_split_the_moves(seed: u64) {
        for position in random_game(seed, 150) {
            let those = |wanted: &dyn Fn(Move) -> bool| sorted(position.legal_moves().into_iter().filter(|&mv| wanted(mv)));
            prop_assert_eq!(stage::<NOISY>(&position), those(&|mv| position.is_noisy(mv)));
            prop_assert_eq!(stage::<QUIET>(&position), those(&|mv| !position.is_noisy(mv)));
            prop_assert_eq!(those(&|mv| position.gives_check(mv)), those(&|mv| position.play(mv).in_check()));
            if !position.in_check() {
                prop_assert_eq!(stage::<QUIET_CHECKS>(&position), those(&|mv| !position.is_noisy(mv) && position.gives_check(mv)));
            }
        }
    }

    #[test]
    fn notations_read_back(seed: u64) {
        for before in random_game(seed, 60) {
            prop_assert_eq!(&position(&before.to_string()), &before);
            for mv in before.legal_moves() {
                prop_assert_eq!(before.parse_san(&before.to_san(mv)), Ok(mv));
                prop_assert_eq!(before.parse_uci(&mv.to_uci(before.rules())), Ok(mv));
            }
        }
    }

    #[test]
    fn any_move_is_legal_only_if_generated(seed: u64, plies in 0..150usize) {
        let position = random_game(seed, plies).pop().unwrap();
        let kinds = [MoveKind::Normal, MoveKind::Castle, MoveKind::EnPassant].into_iter().chain(PieceKind::PROMOTIONS.map(MoveKind::Promotion));
        let squares = || Bitboard::FULL.into_iter();
        let all = kinds.flat_map(|kind| squares().flat_map(move |from| squares().map(move |to| Move::new(from, to, kind))));
        let accepted = all.filter(|&mv| position.is_legal(mv));
        prop_assert_eq!(sorted(accepted), sorted(position.legal_moves()), "{}", position);
    }

    #[test]
    fn a_mangled_fen_is_refused_or_safe_to_play_from(seed: u64, edits in prop::collection::vec((any::<usize>(), "[KQRBNPkqrbnp1-8a-h/ é-]"), 1..4)) {
        for before in random_game(seed, 40) {
            let mut fen: Vec<String> = before.to_string().chars().map(String::from).collect();
            for (place, text) in &edits {
                let place = place % fen.len();
                fen[place] = text.clone();
            }
            for position in Position::from_fen(&fen.concat(), Rules::Chess960).into_iter() {
                for child in position.legal_moves().iter().map(|&mv| position.play(mv)) {
                    prop_assert_eq!(Position::from_fen(&child.to_string(), Rules::Chess960), Ok(child));
                }
            }
        }
    }
}

#[test]
fn perft_gives_the_known_counts() {
    assert_eq!(perft(&Position::start(), 5), 4_865_609);
    assert_eq!(perft(&position("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -"), 4), 4_085_603);
    assert_eq!(perft(&position("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -"), 5), 674_624);
}

#[test]
fn an_unsafe_position_is_refused_with_its_reason() {
    for (fen, reason) in [
        ("4k3/8/8/8/8/8/8/4K3 w -", "a FEN has 4 to 6 fields, not 3"),
        ("4k3/8/8/8/8/8/8/4K4 w - -", "rank 1 does not have 8 squares"),
        ("8/8/8/8/8/8/8/4K3 w - -", "Black has 0 kings, not 1"),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", "a pawn stands on a8, on the first or last rank"),
        ("4k3/4R3/8/8/8/8/8/4K3 w - -", "Black is in check but not to move, so the king can be taken"),
    ] {
        assert_eq!(Position::from_fen(fen, Rules::Standard).unwrap_err().to_string(), reason);
    }
}

#[test]
fn rights_that_cannot_be_real_are_dropped() {
    let read = |fen| Position::from_fen(fen, Rules::Standard).unwrap().to_string();
    assert_eq!(read("r3k3/8/8/8/8/8/8/1R2K2R w KQkq e6"), "r3k3/8/8/8/8/8/8/1R2K2R w Kq - 0 1");
    assert_eq!(read("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0"), "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1");
    assert_eq!(read("4k3/8/8/K2pP2r/8/8/8/8 w - d6"), "4k3/8/8/K2pP2r/8/8/8/8 w - - 0 1");
}

#[test]
fn shredder_and_x_fen_name_the_same_rooks() {
    assert_eq!(position("rk5r/8/8/8/8/8/8/RK3R1R w FAha -").to_string(), "rk5r/8/8/8/8/8/8/RK3R1R w FQkq - 0 1");
}

#[test]
fn an_en_passant_square_counts_for_repetition_only_when_the_capture_is_legal() {
    let ending = |fen| {
        let mut game = Game::new(position(fen));
        "d7d5 a5a4 e8e7 a4a5 e7e8 a5a4 e8e7 a4a5 e7e8".split(' ').for_each(|mv| game.play_uci(mv).unwrap());
        game.ending()
    };
    assert_eq!(ending("4k3/3p4/8/K3P2r/8/8/8/8 b - -"), Some(Ending::Repetition));
    assert_eq!(ending("4k3/3p4/8/K3P3/8/7r/8/8 b - -"), None);
}

#[test]
fn games_end_by_the_laws() {
    for (fen, ending) in [
        ("R5k1/5ppp/8/8/8/8/8/4K3 b - - 100 80", Some(Ending::Checkmate)),
        ("6k1/5ppp/8/8/8/8/8/R3K3 b - - 100 80", Some(Ending::FiftyMoves)),
        ("6k1/5ppp/8/8/8/8/8/R3K3 b - - 99 80", None),
        ("7k/5K1p/7P/8/8/8/8/8 b - -", Some(Ending::Stalemate)),
        ("4kb2/8/8/8/8/8/8/2B1K3 w - -", Some(Ending::InsufficientMaterial)),
        ("2b1k3/8/8/8/8/8/8/2B1K3 w - -", None),
    ] {
        assert_eq!(Game::new(position(fen)).ending(), ending, "{fen}");
    }
}

#[test]
fn san_says_just_enough() {
    let position = position("1k6/4P3/8/R7/8/2N3N1/8/R3K2R w KQ -");
    for (uci, san) in [("c3e4", "Nce4"), ("a1a3", "R1a3"), ("e7e8q", "e8=Q+"), ("e1g1", "O-O"), ("a5a8", "Ra8+")] {
        assert_eq!(position.to_san(position.parse_uci(uci).unwrap()), san);
    }
    assert!(matches!(position.parse_san("Ne4"), Err(MoveError::Ambiguous { .. })));
    assert_eq!(position.parse_san("0-0!?"), position.parse_san("O-O"));
}

#[test]
fn epd_operations_keep_quoted_text_whole() {
    let epd = Epd::parse("4k3/8/8/8/8/8/8/R3K3 w Q -\tbm Ra8+ Ra7; id \"one; two\"; hmvc 7;").unwrap();
    assert_eq!(epd.operands("bm"), ["Ra8+", "Ra7"]);
    assert_eq!(epd.operands("id"), ["one; two"]);
    assert_eq!(epd.position.halfmove_clock(), 7);
}

#[test]
fn of_all_bit_patterns_only_the_generated_moves_are_legal() {
    let position = Position::from_fen("r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1", Rules::Standard).unwrap();
    let generated = position.legal_moves();
    for mv in (0..1 << 15).map(Move::from_present_bits) {
        assert_eq!(position.is_legal(mv), generated.contains(&mv), "{:#x}", mv.bits());
    }
}
