use super::lessons::{Lesson, Observer, lesson};
use super::model::Model;
use crate::random::Random;
use crate::search::odds::layout::Weights;
use crate::search::odds::{Forecast, Situation};
use crate::search::trace::Trial;
use crate::search::{Depth, Ply, Score};

fn watch(games: std::ops::Range<u64>) -> Vec<Lesson> {
    let mut observer = Observer::new();
    games.flat_map(|number| observer.watch(&mut Random::stream(1, number))).collect()
}

fn trained_model() -> Model {
    let mut random = Random::new(1);
    let mut lessons = watch(0..16);
    let mut model = Model::random(&mut random);
    random.shuffle(&mut lessons);
    for (number, batch) in lessons.chunks(64).enumerate() {
        model.learn(batch, (64 * number) as f32 / lessons.len() as f32);
    }
    model
}

#[test]
fn it_foresees_other_searches_better_than_their_own_mean_does() {
    let unseen = watch(16..24);
    let outcomes: Vec<_> = unseen.iter().flat_map(|lesson| &lesson.moves).collect();
    let mean = outcomes.iter().filter(|outcome| outcome.raised_alpha).count() as f64 / outcomes.len() as f64;
    let entropy = -mean * mean.ln() - (1.0 - mean) * (1.0 - mean).ln();
    let loss = trained_model().loss(&unseen);
    assert!(loss < 0.9 * entropy, "{loss} against {entropy}");
}

#[test]
fn the_search_computes_the_odds_that_were_learned() {
    let model = trained_model();
    let weights = Box::leak(Box::new(Weights::decode(&model.to_file().try_into().unwrap())));
    let positions = crate::chess::tests::random_game(1, 100);
    for (position, number) in positions.into_iter().zip(0..) {
        let situation = Situation {
            depth: Depth::plies(1 + number % 12),
            alpha: Score::DRAW + 5 * number,
            evaluation: Score::DRAW + 60,
            entry: None,
            excludes_move: false,
            last_move: None,
            expects_cutoff: number % 2 == 0,
            improving: number % 3 == 0,
            was_pv: false,
        };
        let forecast = Forecast::using(weights, &position, &situation, 100);
        for (&mv, move_count) in position.legal_moves().iter().filter(|mv| mv.is_normal()).zip(1..) {
            let history = 9000 - 700 * move_count;
            let merit = match position.victim(mv) {
                None => forecast.quiet_merit(&position, mv, history),
                Some(victim) => forecast.capture_merit(&position, mv, victim, history),
            };
            let computed = f64::from(forecast.log_odds(merit, move_count, !position.is_noisy(mv))) / 100.0;
            let position = position.clone();
            let trial = Trial { position, situation, ply: Ply::ROOT, mv, move_count, history, raised_alpha: true };
            // A success costs the logarithm of one more than the odds against it.
            let learned = -model.loss(&[lesson(&[trial])]).exp_m1().ln();
            assert!((computed - learned).abs() < 0.1, "{computed} against {learned}");
        }
    }
}
