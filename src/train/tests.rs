use super::games::{self, PlayedGame, Reader};
use super::model::{Hidden, Model};
use super::samples::Sample;
use super::selfplay;
use super::trainer::{Settings, Trainer};
use crate::chess::tests::random_game;
use crate::chess::{Color, Position};
use crate::eval::network::SCALE;
use crate::eval::{Evaluator, Network, Tapered};
use crate::random::Random;
use crate::variants::Variant;

const WIDTH: usize = 32;

fn game(seed: u64) -> PlayedGame {
    selfplay::play(&mut Variant::named("chal").unwrap().engine(), 100, &mut Random::new(seed))
}

fn read_all(bytes: &[u8]) -> anyhow::Result<Vec<PlayedGame>> {
    let mut reader = Reader::new(bytes)?;
    std::iter::from_fn(|| reader.next_game().transpose()).collect()
}

/// Labelled by the tapered evaluation.
fn board(position: &Position) -> bulletformat::ChessBoard {
    let sign = if position.side() == Color::White { 1 } else { -1 };
    let white_score = sign * Tapered::default().evaluate(position) as i16;
    Sample { position, white_score, white_half_points: 1, is_held_out: false }.packed()
}

fn trainer(positions: usize) -> Trainer {
    let settings =
        Settings { epochs: 40, rate: 0.01, weight_decay: 0.0, result_weight: 0.0, foresight: 0.0, seed: 1, positions };
    Trainer::new(Model::random(WIDTH, &mut Random::new(1)), settings)
}

#[test]
fn games_read_back_but_for_a_torn_last_one() {
    let games = [game(1), game(2)];
    assert!(games[0] == game(1) && games[0] != games[1]);
    let bytes = [games::header("{}").into_bytes(), games[0].encode(), games[1].encode()].concat();
    assert_eq!(read_all(&bytes).unwrap(), games);
    assert_eq!(read_all(&bytes[..bytes.len() - 1]).unwrap(), games[..1]);
    assert!(read_all(&bytes[1..]).is_err());
}

#[test]
fn training_learns_and_the_quantised_network_agrees_with_it() {
    let positions: Vec<_> = (0..20).flat_map(|seed| random_game(seed, 100)).collect();
    let (boards, mut trainer) = (positions.iter().map(board).collect::<Vec<_>>(), trainer(positions.len()));
    let before = trainer.loss(&boards);
    (0..40).for_each(|_| _ = trainer.epoch(&boards, 2));
    assert!(trainer.loss(&boards) < before / 4.0);

    let file = trainer.model.to_file();
    let (model, mut network) = (Model::from_file(&file).unwrap(), Network::<WIDTH>::load(&file).unwrap());
    for (position, board) in positions.iter().zip(&boards) {
        network.start(position);
        let exact = model.logit(board, &mut Hidden::default()) * SCALE as f32;
        assert!((network.evaluate(position) as f32 - exact).abs() < 1.5, "{position}");
    }
}

#[test]
fn training_from_a_checkpoint_gives_the_same_network() {
    let boards: Vec<_> = random_game(1, 100).iter().map(board).collect();
    let (mut straight, mut resumed) = (trainer(boards.len()), trainer(boards.len()));
    straight.epoch(&boards, 1);
    resumed.restore(&straight.checkpoint()).unwrap();
    assert_eq!(straight.epoch(&boards, 1), resumed.epoch(&boards, 1));
    assert!(straight.model.weights == resumed.model.weights);
    assert!(trainer(7).restore(&straight.checkpoint()).is_err());
}
