//! The root drivers against each other, and against plain minimax.

use super::*;
use crate::chess::tests::random_game;
use crate::eval::Evaluator;
use crate::variants::Variant;

const QUIESCENCE_PLIES: i32 = 1;
/// These only order moves or narrow windows, so they cannot change a score.
const EXACT: &str = "quiescence.depth_limit=1 search.iterative_deepening table.enabled \
    ordering.killers ordering.history ordering.countermoves ordering.losing_captures_last";

/// Below a depth of zero it is quiescence.
fn minimax(position: &Position, depth: i32, ply: Ply, evaluator: &mut Tapered) -> Score {
    if position.lacks_mating_material() || position.is_fifty_move_draw() {
        return Score::DRAW;
    }
    let may_stand_pat = depth <= 0 && !position.in_check();
    let stand_pat = may_stand_pat.then(|| cp(evaluator.evaluate(position)));
    let mut moves = position.legal_moves();
    moves.retain(|mv| !may_stand_pat || (position.is_noisy(*mv) && -depth < QUIESCENCE_PLIES));
    let scores = moves.iter().map(|&mv| -minimax(&position.play(mv), depth - 1, ply.next(), evaluator));
    scores.chain(stand_pat).max().unwrap_or(if position.in_check() { Score::mated_at(ply) } else { Score::DRAW })
}

#[test]
fn mtdf_and_pvs_agree_with_minimax() {
    for seed in 0..40 {
        let position = random_game(seed, 10 + 3 * seed as usize).pop().unwrap();
        let truth = minimax(&position, 3, Ply::ROOT, &mut Tapered::default());
        for driver in ["", "search.zero_window search.aspiration search.aspiration_depth=2", "search.driver=mtdf"] {
            let mut probe = Probe::in_game(knobs(&format!("{EXACT} {driver}")), &Game::new(position.clone()));
            assert_eq!(probe.run(3).score(), truth, "{driver} in {position}");
        }
    }
}

#[test]
fn only_mtdf_keeps_every_window_at_zero_width() {
    let widest = |driver| {
        let mut probe = Probe::new(&format!("{EXACT} search.zero_window search.driver={driver}"), KIWIPETE);
        probe.run(3);
        let width = |event| if let Event::Node { window, .. } = event { window.beta - window.alpha } else { 0 };
        probe.events().into_iter().map(width).max().unwrap()
    };
    assert_eq!(widest("mtdf"), 1);
    assert!(widest("pvs") > 1);
}

#[test]
fn mtdf_gives_a_principal_variation() {
    let report = Variant::named("romstad").unwrap().engine().think(&Game::new(position(KIWIPETE)), &Limits::depth(7));
    assert!(report.lines[0].moves.len() >= 4 && report.lines[0].bound == Bound::Exact, "{report:?}");
}

#[test]
fn every_variant_gives_the_distance_and_the_whole_line_of_a_mate() {
    for variant in Variant::ALL {
        for (fen, moves) in [("8/8/8/8/8/2K5/7R/k7 w - - 0 1", 2), ("8/8/8/8/8/2K5/7R/1k6 b - - 0 1", -2)] {
            let mut game = Game::new(position(fen));
            let report = variant.engine().think(&game, &Limits::depth(12));
            assert_eq!(report.score().mate_in(), Some(moves), "{} in {fen}", variant.name());
            for &mv in &report.lines[0].moves {
                game.play(mv);
            }
            assert!(game.position().is_checkmate(), "{} in {fen}", variant.name());
        }
    }
}
