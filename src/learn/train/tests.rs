use std::collections::HashSet;
use std::path::PathBuf;

use tempfile::TempDir;

use super::checkpoint;
use super::dataset::Dataset;
use super::example::Example;
use super::games::{self, PlayedGame, Reader, ScoredMove};
use super::gradient::Tiled;
use super::labels::Labels;
use super::model::Model;
use super::objective::{Objective, STRETCH_POSITIONS};
use super::openings::{self, OpeningKind};
use super::samples::{self, Sample};
use super::selfplay::{self, Style};
use super::starts::{self, Starts};
use super::target::sigmoid;
use super::trainer::{Settings, Trainer};
use crate::chess::tests::random_game;
use crate::chess::{Bitboard, Color, Game, PieceKind, Position, Rules};
use crate::engine::Engine;
use crate::eval::network::SCALE;
use crate::eval::{AnyNetwork, Evaluator, Tapered};
use crate::lab::games::referee::{Adjudication, Referee};
use crate::random::Random;
use crate::search::{Control, Limits};
use crate::tablebase::Tablebases;
use crate::variants::Variant;

const STRETCHES: Objective = Objective { error_power: 2.5, stretch_weight: 0.8 };
const SETTINGS: Settings = Settings {
    objective: Objective::SQUARED_ERROR,
    epochs: 30,
    rate: 0.01,
    weight_decay: 0.05,
    labels: Labels::SCORES,
    sharing: 0.5,
    motif_rate: 1.0,
    seed: 1,
};

const RANDOM_OPENINGS: Starts = Starts { endings_percent: 0, sound_percent: 0 };
const QUICK_GAMES: Style = Style { nodes: 100, starts: RANDOM_OPENINGS, tablebases: None };

fn self_play(seed: u64, style: Style) -> PlayedGame {
    selfplay::play(&mut Variant::named("chal").unwrap().engine(), style, &mut Random::new(seed))
}

fn read_all(bytes: &[u8]) -> anyhow::Result<Vec<PlayedGame>> {
    let mut reader = Reader::new(bytes)?;
    std::iter::from_fn(|| reader.next_game().transpose()).collect()
}

/// Random moves, labelled by the tapered evaluation.
fn labelled_game(seed: u64) -> PlayedGame {
    let mut random = Random::new(seed);
    let mut position = Position::start();
    let mut moves = Vec::new();
    while let Some(&mv) = random.pick(&position.legal_moves()).filter(|_| moves.len() < 100) {
        moves.push(ScoredMove { mv, score: Some(Tapered::default().evaluate(&position) as i16) });
        position = position.play(mv);
    }
    PlayedGame { start: Position::start(), white_half_points: 1, moves }
}

fn write_games(folder: &TempDir, seeds: std::ops::Range<u64>) -> PathBuf {
    let path = folder.path().join(format!("{seeds:?}"));
    let mut bytes = games::header("{}").into_bytes();
    bytes.extend(seeds.flat_map(|seed| labelled_game(seed).encode()));
    std::fs::write(&path, bytes).unwrap();
    path
}

fn dataset(paths: &[PathBuf], part_examples: usize) -> Dataset {
    Dataset::open(paths, Labels::SCORES, part_examples, &Control::default()).unwrap()
}

fn model(width: usize, seed: u64) -> Model {
    Model::random(width, &mut Random::new(seed))
}

fn example(position: &Position) -> Example {
    Example::new(&Sample { position, white_score: 70, white_half_points: 1, is_held_out: false }, Labels::SCORES)
}

fn engine_score(network: &mut AnyNetwork, position: &Position) -> i32 {
    network.start(position);
    network.evaluate(position)
}

#[test]
fn games_read_back_but_for_a_torn_last_one() {
    let mut games = [self_play(1, QUICK_GAMES), self_play(2, QUICK_GAMES)];
    assert!(games[0] == self_play(1, QUICK_GAMES) && games[0] != games[1]);
    games[0].moves[3].score = None;
    let bytes = [games::header("{}").into_bytes(), games[0].encode(), games[1].encode()].concat();
    assert_eq!(read_all(&bytes).unwrap(), games);
    assert_eq!(read_all(&bytes[..bytes.len() - 1]).unwrap(), games[..1]);
    assert!(read_all(&bytes[1..]).is_err());
    for lost in 2..games[1].encode().len() {
        let zeroed = [&bytes[..bytes.len() - lost - 1], &[0; 4096]].concat();
        assert_eq!(read_all(&zeroed).unwrap()[0], games[0], "{lost}");
    }
}

#[test]
fn no_flipped_bit_in_an_early_game_loses_the_later_ones_unnoticed() {
    let header = games::header("{}").into_bytes();
    let games = [1, 2, 3].map(|seed| labelled_game(seed).encode());
    for bit in 0..8 * games[0].len() {
        let mut bytes = [header.clone(), games.concat()].concat();
        bytes[header.len() + bit / 8] ^= 1 << (bit % 8);
        assert!(read_all(&bytes).map_or(true, |read| read.len() == games.len()), "bit {bit}");
    }
}

#[test]
fn the_asked_share_of_games_start_from_an_ending() {
    let endings = |endings_percent| {
        let style = Style { nodes: 1, starts: Starts { endings_percent, ..RANDOM_OPENINGS }, ..QUICK_GAMES };
        let firsts = (0..12).map(|seed| self_play(seed, style).start);
        firsts.filter(|start| start.occupied().count() as usize <= starts::MOST_PIECES).count()
    };
    assert_eq!([0, 100].map(endings), [0, 12]);
    assert!((2..=10).contains(&endings(50)));
}

/// The mean of a measure over 100 openings, all of which must differ.
fn mean_over(
    mut opening: impl FnMut(&mut Engine, &mut Random) -> Position,
    measure: impl Fn(&mut Engine, Position) -> i32,
) -> f64 {
    // Its taste in openings does not change with each new network.
    let judge = &mut Variant::named("chal").unwrap().engine();
    let random = &mut Random::new(1);
    let positions: Vec<Position> = (0..100).map(|_| opening(judge, random)).collect();
    assert_eq!(positions.iter().map(Position::key).collect::<HashSet<_>>().len(), positions.len());
    positions.into_iter().map(|position| f64::from(measure(judge, position)) / 100.0).sum()
}

#[test]
fn sound_openings_bring_pawns_to_the_centre() {
    const CENTRE: Bitboard = Bitboard(0x18_1800_0000);
    let [random, sound] = [0, 100].map(|sound_percent| {
        let starts = Starts { sound_percent, ..RANDOM_OPENINGS };
        mean_over(
            |judge, random| starts.opening(judge, random),
            |_, position| (position.all(PieceKind::Pawn) & CENTRE).count(),
        )
    });
    assert!(sound > 2.0 * random, "{sound} and {random}");
}

#[test]
fn a_match_s_openings_are_seldom_level() {
    let is_level =
        |judge: &mut Engine, position| i32::from(judge.quiesce(&Game::new(position)).centipawns().abs() < 30);
    let sound = mean_over(|judge, random| OpeningKind::Sound.play(judge, random), is_level);
    let for_match = mean_over(openings::for_match, is_level);
    assert!(2.0 * for_match < sound, "{for_match} and {sound}");
}

#[test]
fn tablebases_end_a_game_as_soon_as_they_know_its_result() {
    let folder = crate::tablebase::tests::rook_folder();
    let tables = Tablebases::open(folder.path()).unwrap();
    let start = Position::from_fen("8/8/8/3k4/8/8/1r6/1R2K3 w - -", Rules::Standard).unwrap();
    let play = |tablebases| {
        let referee = Referee::new(start.clone(), Adjudication::USUAL).with_tablebases(tablebases);
        let engine = &mut Variant::named("chal").unwrap().engine();
        selfplay::finish(engine, referee, QUICK_GAMES.nodes)
    };
    let judged = play(Some(&tables));
    assert_eq!((judged.moves.len(), judged.white_half_points), (1, 2));
    assert!(play(None).moves.len() > 1);
}

#[test]
fn an_ending_s_target_leans_on_the_result() {
    let labels = Labels { ending_result_weight: 1.0, ..Labels::SCORES };
    let target = |position: &Position| {
        Example::new(&Sample { position, white_score: 0, white_half_points: 2, is_held_out: false }, labels).target
    };
    let ending = Position::from_fen("4k3/8/8/8/8/8/P7/4K3 w - -", Rules::Standard).unwrap();
    assert_eq!([target(&Position::start()), target(&ending)], [0.5, 1.0]);
}

#[test]
fn training_needs_no_position_in_the_held_out_games() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("games");
    let empty = PlayedGame { moves: Vec::new(), ..labelled_game(0) };
    std::fs::write(&path, [games::header("{}").into_bytes(), empty.encode(), labelled_game(1).encode()].concat())
        .unwrap();
    let data = dataset(&[path], usize::MAX);
    let mut trainer = Trainer::new(model(32, 1), &data, SETTINGS);
    assert!(trainer.train_part(1, &Control::default()).unwrap() > 0.0);
    assert_eq!(trainer.held_out_loss(), None);
}

#[test]
fn a_move_without_a_score_is_not_learned_from() {
    let mut game = labelled_game(1);
    game.moves.truncate(2);
    game.moves[0].score = None;
    let mut movers = Vec::new();
    let mut note = |sample: &Sample| {
        movers.push(sample.position.side());
        Ok(())
    };
    samples::each_in_game(&game, Labels::everywhere(0.5, 0.0), false, &mut note).unwrap();
    assert_eq!(movers, [Color::Black]);
}

/// Those that are learned from.
fn examples_in_order(paths: &[PathBuf]) -> Vec<Example> {
    let mut examples = Vec::new();
    for path in paths {
        let keep = |sample: &Sample| {
            examples.extend((!sample.is_held_out).then(|| Example::new(sample, Labels::SCORES)));
            Ok(())
        };
        samples::each_in_file(path, Labels::SCORES, keep).unwrap();
    }
    examples
}

#[test]
fn an_epoch_in_parts_has_every_example_once_whatever_the_threads() {
    let folder = TempDir::new().unwrap();
    let paths = [write_games(&folder, 0..130), write_games(&folder, 200..290)];
    let expected = examples_in_order(&paths);
    let data = dataset(&paths, 7000);
    assert_eq!(data.parts_per_epoch(), 3);
    let epoch = |number: usize, threads| -> Vec<Example> {
        (3 * number..3 * number + 3)
            .flat_map(|part| data.read_part(part, SETTINGS.objective, 1, threads).unwrap())
            .collect()
    };
    let sorted = |examples: &[Example]| {
        let mut texts: Vec<String> = examples.iter().map(|example| format!("{example:?}")).collect();
        texts.sort();
        texts
    };
    assert!(sorted(&epoch(0, 1)) == sorted(&expected) && sorted(&epoch(1, 3)) == sorted(&expected));
    assert!(epoch(0, 1) == epoch(0, 2) && epoch(0, 1) != epoch(1, 1));
}

#[test]
fn shuffling_keeps_each_stretch_together() {
    let folder = TempDir::new().unwrap();
    let paths = [write_games(&folder, 0..5)];
    let in_order = examples_in_order(&paths);
    let shuffled = dataset(&paths, usize::MAX).read_part(0, STRETCHES, 1, 2).unwrap();
    assert!(shuffled.len() == in_order.len() && shuffled != in_order);
    for stretch in in_order.chunks(STRETCH_POSITIONS) {
        assert!(shuffled.chunks(STRETCH_POSITIONS).any(|other| other == stretch));
    }
}

/// The objective as the docs define it, for the positions of a game that White begins.
fn objective_over(game: &[Example], model: &Model, Objective { error_power, stretch_weight }: Objective) -> f32 {
    let logits = Tiled::of(model).logits(game);
    let error_for_white = |ply: usize| (sigmoid(logits[ply]) - game[ply].target) * [1.0, -1.0][ply % 2];
    let errors: Vec<f32> = (0..game.len()).map(error_for_white).collect();
    let cost = |error: f32| error.abs().powf(error_power) / error_power;
    let own: f32 = errors.iter().copied().map(cost).sum();
    let of_stretch = |errors: &[f32]| errors.len() as f32 * cost(errors.iter().sum::<f32>() / errors.len() as f32);
    let shared: f32 = errors.chunks(STRETCH_POSITIONS).map(of_stretch).sum();
    (1.0 - stretch_weight) * own + stretch_weight * shared
}

#[test]
fn the_gradient_is_the_slope_of_the_objective() {
    let examples: Vec<Example> = random_game(1, 60).iter().map(example).collect();
    let model = model(64, 1);
    for objective in [Objective::SQUARED_ERROR, STRETCHES] {
        let mut tiled_gradient = Tiled::zeroed(64);
        let squared_errors = Tiled::of(&model).learn(&examples, objective, &mut tiled_gradient) as f32;
        let expected = 2.0 * objective_over(&examples, &model, Objective::SQUARED_ERROR);
        assert!((squared_errors / expected - 1.0).abs() < 1e-4, "{squared_errors} and {expected}");
        let mut drained = Model::zeroed(64);
        tiled_gradient.drain_into(&mut drained);
        let gradient = [drained.weights, drained.motifs].concat();

        const STEP: f32 = 0.002;
        for section in crate::eval::network::format::sections(64) {
            let steepest = section.max_by(|&a, &b| gradient[a].abs().total_cmp(&gradient[b].abs())).unwrap();
            let objective_at = |shift: f32| {
                let mut shifted = model.clone();
                *shifted.weights.iter_mut().chain(&mut shifted.motifs).nth(steepest).unwrap() += shift;
                objective_over(&examples, &shifted, objective)
            };
            let slope = (objective_at(STEP) - objective_at(-STEP)) / (2.0 * STEP);
            assert!((slope / gradient[steepest] - 1.0).abs() < 0.03, "{slope} and {}", gradient[steepest]);
        }
    }
}

#[test]
fn training_on_stretches_does_not_depend_on_the_threads() {
    let folder = TempDir::new().unwrap();
    let data = dataset(&[write_games(&folder, 0..10)], usize::MAX);
    let mean_slopes = |threads| {
        let mut trainer = Trainer::new(model(32, 1), &data, Settings { objective: STRETCHES, ..SETTINGS });
        trainer.train_part(threads, &Control::default()).unwrap();
        trainer.adam.means
    };
    let alone = mean_slopes(1);
    for threads in [2, 3, 7] {
        assert!(alone.iter().zip(mean_slopes(threads)).all(|(one, other)| (one - other).abs() < 1e-5), "{threads}");
    }
}

#[test]
fn a_shared_factor_teaches_an_input_that_no_example_has() {
    let folder = TempDir::new().unwrap();
    let data = dataset(&[write_games(&folder, 0..5)], usize::MAX);
    let shift_of_a_pawn_on_a1 = |sharing| {
        let mut trainer = Trainer::new(model(32, 1), &data, Settings { sharing, weight_decay: 0.0, ..SETTINGS });
        trainer.train_part(1, &Control::default()).unwrap();
        let pairs = trainer.model.row(0).iter().zip(trainer.start.row(0));
        pairs.map(|(now, before)| (now - before).abs()).sum::<f32>()
    };
    assert!(shift_of_a_pawn_on_a1(0.0) < 1e-6 && shift_of_a_pawn_on_a1(0.5) > 1e-3);
}

#[test]
fn training_learns_and_the_quantised_network_agrees_with_it() {
    let folder = TempDir::new().unwrap();
    let data = dataset(&[write_games(&folder, 0..20)], usize::MAX);
    let mut trainer = Trainer::new(model(32, 1), &data, SETTINGS);
    let losses: Vec<f64> = (0..trainer.parts()).map(|_| trainer.train_part(2, &Control::default()).unwrap()).collect();
    assert!(losses[losses.len() - 1] < losses[0] / 4.0, "{losses:?}");

    let file = trainer.model.to_file();
    let weights = Tiled::of(&Model::from_file(&file).unwrap());
    let mut network = AnyNetwork::load(&file).unwrap();
    for position in random_game(1, 100) {
        let exact = weights.logits(&[example(&position)])[0] * SCALE as f32;
        assert!((engine_score(&mut network, &position) as f32 - exact).abs() < 1.5, "{position}");
    }
}

#[test]
fn training_ends_with_the_output_weights_that_the_file_holds() {
    let folder = TempDir::new().unwrap();
    let data = dataset(&[write_games(&folder, 0..5)], usize::MAX);
    let mut trainer = Trainer::new(model(32, 1), &data, Settings { epochs: 4, ..SETTINGS });
    let [_, _, outputs, ..] = crate::eval::network::format::sections(32);
    let is_exact_after_each_epoch = [(); 4].map(|()| {
        trainer.train_part(1, &Control::default()).unwrap();
        let stored = Model::from_file(&trainer.model.to_file()).unwrap();
        stored.weights[outputs.clone()] == trainer.model.weights[outputs.clone()]
    });
    assert_eq!(is_exact_after_each_epoch, [false, false, false, true]);
}

#[test]
fn a_network_gains_motifs_and_the_second_format_only_if_they_learn() {
    let folder = TempDir::new().unwrap();
    let data = dataset(&[write_games(&folder, 0..5)], usize::MAX);
    let version = |motif_rate| {
        let mut trainer = Trainer::new(model(32, 1), &data, Settings { motif_rate, ..SETTINGS });
        trainer.train_part(1, &Control::default()).unwrap();
        trainer.model.to_file()["standpat-net".len()]
    };
    assert_eq!([0.0, 10.0].map(version), [1, 2]);
}

#[test]
fn a_widened_network_scores_as_before_and_its_new_units_learn() {
    let file = include_bytes!("../../../tests/samples/network-1.net");
    let narrow = Model::from_file(file).unwrap();
    let wide = narrow.widened(narrow.width + 64, &mut Random::new(1)).unwrap();
    let mut before = AnyNetwork::load(file).unwrap();
    let mut after = AnyNetwork::load(&wide.to_file()).unwrap();
    for position in random_game(1, 100) {
        assert_eq!(engine_score(&mut before, &position), engine_score(&mut after, &position));
    }
    assert!(wide.widened(narrow.width, &mut Random::new(1)).is_err());

    let folder = TempDir::new().unwrap();
    let data = dataset(&[write_games(&folder, 0..10)], usize::MAX);
    let mut trainer = Trainer::new(wide, &data, SETTINGS);
    trainer.train_part(1, &Control::default()).unwrap();
    let opening_outputs = trainer.model.row(super::model::ROWS - 1);
    assert!(opening_outputs[narrow.width..].iter().any(|weight| weight.abs() > 1e-4));
}

#[test]
fn a_checkpoint_continues_only_its_own_training_and_does_so_exactly() {
    let folder = TempDir::new().unwrap();
    let data = dataset(&[write_games(&folder, 0..5)], usize::MAX);
    let mut straight = Trainer::new(model(32, 1), &data, SETTINGS);
    straight.train_part(1, &Control::default()).unwrap();
    let saved = checkpoint::save(&straight);

    let mut resumed = Trainer::new(model(32, 1), &data, SETTINGS);
    checkpoint::restore(&mut resumed, &saved).unwrap();
    straight.train_part(1, &Control::default()).unwrap();
    resumed.train_part(1, &Control::default()).unwrap();
    assert!(straight.model.weights == resumed.model.weights && straight.model.motifs == resumed.model.motifs);
    assert_eq!(resumed.parts_done, 2);

    let other_data = dataset(&[write_games(&folder, 5..10)], usize::MAX);
    for (mut trainer, bytes, cause) in [
        (Trainer::new(model(32, 2), &data, SETTINGS), &saved[..], "another network"),
        (Trainer::new(model(32, 1), &other_data, SETTINGS), &saved[..], "other games"),
        (Trainer::new(model(32, 1), &data, Settings { epochs: 3, ..SETTINGS }), &saved[..], "epochs was 30"),
        (Trainer::new(model(32, 1), &data, SETTINGS), &saved[..saved.len() - 1], "damaged"),
    ] {
        let error = checkpoint::restore(&mut trainer, bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_tactical_limit_cuts_short_only_a_search_that_is_not_learned_from() {
    let nodes = |fen: &str| {
        let game = Game::new(Position::from_fen(fen, Rules::Standard).unwrap());
        let limits = Limits { soft_nodes: Some(3000), tactical_nodes: Some(1), ..Limits::default() };
        Variant::DEFAULT.engine().think(&game, &limits).nodes
    };
    assert!(nodes("4k3/pp6/8/3q4/4P3/8/PP6/4K3 w - -") < 300, "a capture");
    assert!(nodes("4k3/pp6/8/4r3/8/8/PP6/R3K3 w - -") < 300, "in check");
    assert!(nodes("4k3/pp6/8/8/8/8/PP6/4K3 w - -") >= 3000, "quiet");
}
