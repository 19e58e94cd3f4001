use proptest::prelude::*;

use super::network::format;
#[cfg(target_arch = "x86_64")]
use super::network::kernels::{self, Portable};
use super::*;
use crate::chess::Position;
use crate::chess::tests::{random_game, seeded};
use crate::chess::{Color, Rules};
use crate::random::Random;

const WIDTH: usize = 64;

fn position(fen: &str) -> Position {
    Position::from_fen(fen, Rules::Chess960).unwrap()
}

/// Weights of any size that the format allows, so that sums overflow and clip.
fn random_network(seed: u64) -> Vec<u8> {
    let mut random = Random::new(seed);
    let spans = [60 << random.below(10), 300, format::MOST_OUTPUT_WEIGHT as usize, 30_000, 60 << random.below(10)];
    let spans =
        format::lengths(WIDTH).into_iter().zip(spans).flat_map(|(length, span)| std::iter::repeat_n(span, length));
    format::encode(
        WIDTH,
        &spans.map(|span| (random.below(2 * span + 1) as i32 - span as i32) as i16).collect::<Vec<_>>(),
    )
}

fn colors_swapped(position: &Position) -> Position {
    let fen = position.to_string();
    let board: Vec<_> = fen.split(' ').next().unwrap().split('/').rev().collect();
    let board: String =
        board.join("/").chars().map(|c| if c.is_alphabetic() { (c as u8 ^ 32) as char } else { c }).collect();
    self::position(&format!("{board} {} - -", if position.side() == Color::White { 'b' } else { 'w' }))
}

fn afresh(evaluator: &mut impl Evaluator, position: &Position) -> i32 {
    evaluator.start(position);
    evaluator.evaluate(position)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_evaluator_treats_the_colors_alike(seed: u64) {
        let network = Network::<WIDTH>::load(&random_network(seed)).unwrap();
        for mut evaluator in [BoxedEvaluator::new(Tapered::default()), BoxedEvaluator::new(Handcrafted::default()), BoxedEvaluator::new(network)] {
            for position in random_game(seed, 120) {
                prop_assert_eq!(afresh(&mut evaluator, &position), afresh(&mut evaluator, &colors_swapped(&position)), "{}", position);
            }
        }
    }

    #[test]
    fn signals_are_the_same_with_any_evaluator(seed: u64) {
        let mut handcrafted = Handcrafted::default();
        for position in random_game(seed, 120) {
            prop_assert_eq!(handcrafted.evaluate_with_signals(&position), (handcrafted.evaluate(&position), Tapered::default().evaluate_with_signals(&position).1));
        }
    }

    #[test]
    fn the_network_updated_by_moves_equals_one_summed_afresh(seed: u64) {
        let mut updated = Network::<WIDTH>::load(&random_network(seed)).unwrap();
        let (unused, mut random, mut line) = (updated.clone(), Random::new(seed), random_game(seed, 0));
        updated.start(&line[0]);
        for _ in 0..400 {
            let last = line.last().unwrap().clone();
            match random.pick(&last.legal_moves()) {
                Some(&mv) if line.len() == 1 || (line.len() < 200 && random.below(4) > 0) => {
                    updated.push(&last, mv);
                    line.push(last.play(mv));
                }
                _ => {
                    updated.pop();
                    line.pop();
                }
            }
            if random.below(2) == 0 {
                prop_assert_eq!(updated.evaluate(line.last().unwrap()), afresh(&mut unused.clone(), line.last().unwrap()));
            }
        }
    }

    #[test]
    fn a_width_from_the_file_scores_as_a_constant_one(seed: u64) {
        let mut fixed = Network::<WIDTH>::load(&random_network(seed)).unwrap();
        let mut any = AnyNetwork::load(&random_network(seed)).unwrap();
        for position in random_game(seed, 120) {
            prop_assert_eq!(afresh(&mut any, &position), afresh(&mut fixed, &position));
        }
    }

    #[test]
    #[cfg(target_arch = "x86_64")]
    fn the_kernels_of_this_processor_agree(seed: u64) {
        fn scores(seed: u64, kernels: impl kernels::Kernels) -> Vec<i32> {
            let mut network = Network::<WIDTH>::load(&random_network(seed)).unwrap();
            let score = |position: &Position| {
                network.start(position);
                network.evaluate_with(kernels, position)
            };
            random_game(seed, 120).iter().map(score).collect()
        }
        let portable = scores(seed, Portable);
        prop_assert!(kernels::Avx2::new().is_none_or(|kernels| scores(seed, kernels) == portable));
        prop_assert!(kernels::Avx512::new().is_none_or(|kernels| scores(seed, kernels) == portable));
    }
}

#[test]
fn a_wrong_or_cut_network_is_refused_with_the_reason() {
    let file = random_network(1);
    let edited = |place: usize| [&file[..place], &[file[place] ^ 2], &file[place + 1..]].concat();
    for (bytes, reason) in [
        (edited(0), "not a standpat network"),
        (edited(13), "format version 514"),
        (edited(1000), "checksum"),
        (file[..1000].into(), "cut short"),
        (Vec::new(), "not a standpat network"),
    ] {
        assert!(Network::<WIDTH>::load(&bytes).is_err_and(|error| error.contains(reason)), "{reason}");
    }
    assert!(Network::<32>::load(&file).is_err_and(|error| error.contains("needs a rebuild")));
}

#[test]
fn the_tapered_terms_have_their_published_values() {
    // With PeSTO's squares taken out; kings on the d- and e-files need no shelter.
    let terms = |fen| {
        let position = position(fen);
        let mut squares = pair::Pair::ZERO;
        for square in position.occupied() {
            let piece = position.piece_on(square).unwrap();
            let sign = if piece.color() == Color::White { 1 } else { -1 };
            squares += pesto::value(piece.kind(), square.seen_by(piece.color())) * sign;
        }
        Tapered::default().evaluate(&position) - squares.blend(&position)
    };
    assert_eq!(terms("4k3/8/8/8/8/P7/P7/4K3 w - -"), -20 - 10, "doubled and isolated");
    assert_eq!(terms("4k3/8/8/8/3N4/8/8/4K3 w - -"), 3 * (8 - 4), "a knight's mobility");
    assert_eq!(terms("4k3/R7/8/8/8/8/8/4K3 w - -"), 3 * (14 - 6) + 20 + 20, "a rook on the seventh and an open file");
    assert_eq!(terms("4k3/8/8/8/8/8/8/2B1KB2 w - -"), 3 + 3 + 30, "the bishop pair");
}

#[test]
fn a_piece_hangs_if_undefended_or_attacked_by_a_cheaper_one() {
    let loss = |fen| Signals::of(&position(fen)).hanging_loss[Color::Black];
    assert_eq!(loss("4k3/8/8/3n4/8/8/8/3RK3 w - -"), 320);
    assert_eq!(loss("4k3/8/2p5/3n4/8/8/8/3RK3 w - -"), 0);
    assert_eq!(loss("4k3/8/2p5/3n4/4P3/8/8/4K3 w - -"), 220);
}
