//! The prover: what it finds, and what it must never claim.

use super::super::mate::{Allowance, MateHunt, Prover, Verdict};
use super::*;
use crate::chess::Ending;
use crate::chess::tests::random_game;
use crate::variants::Variant;

/// Paul Morphy's problem: 1. Ra6 leaves Black in zugzwang.
const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";
/// Only 1. f4, which gives Black a move, avoids stalemate and wins.
const NEARLY_STALEMATE: &str = "8/8/8/1B6/6p1/8/3K1Ppp/3N2kr w - - 0 1";
/// Edward Lasker against George Thomas, 1912: 11. Qxh7+ mates in 7.
const KING_HUNT: &str = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ - 0 11";

fn go_mate(game: &Game, moves: u32, nodes: u64) -> Report {
    Variant::DEFAULT.engine().think(game, &Limits { mate: Some(moves), ..Limits::nodes(nodes) })
}

/// The distance, once the line has been played to the mate with no earlier end of the game.
fn checked_mate(mut game: Game, report: &Report) -> Option<i32> {
    let moves = report.score().mate_in()?;
    assert_eq!(report.lines[0].moves.len() as i32, 2 * moves - 1);
    for &mv in &report.lines[0].moves {
        assert!(game.ending().is_none() && game.position().is_legal(mv), "{report:?}");
        game.play(mv);
    }
    assert_eq!(game.ending(), Some(Ending::Checkmate));
    Some(moves)
}

fn mates_by_force(position: &Position, moves: u8) -> bool {
    position.legal_moves().iter().any(|&mv| {
        let after = position.play(mv);
        let replies = after.legal_moves();
        let loses = |&reply: &Move| mates_by_force(&after.play(reply), moves - 1);
        after.is_checkmate() || (moves > 1 && !replies.is_empty() && replies.iter().all(loses))
    })
}

#[test]
fn go_mate_sees_zugzwang_at_once_and_ends_if_there_is_no_mate() {
    let game = Game::new(position(MORPHY));
    assert_eq!(checked_mate(game.clone(), &go_mate(&game, 2, 2000)), Some(2));
    let refuted = go_mate(&game, 1, 1_000_000);
    assert!(refuted.nodes < 100_000 && refuted.score().mate_in() != Some(1), "{refuted:?}");
}

#[test]
fn go_mate_ends_without_a_mate_with_any_lines_variant_or_score() {
    let folder = crate::tablebase::tests::rook_folder();
    let known_win = "8/8/8/4k3/8/8/8/R3K3 w - - 0 1";
    let known_loss = "8/8/8/4k3/8/8/8/R3K3 b - - 0 1";
    let mated_in_two = "8/8/8/8/8/2K5/7R/1k6 b - - 0 1";
    for name in ["default", "chal"] {
        let mut engine = Variant::named(name).unwrap().engine();
        engine.set_tablebases(crate::tablebase::Tablebases::open(folder.path()).ok());
        for (fen, lines) in [(START, 1), (START, 2), (known_win, 1), (known_loss, 3), (mated_in_two, 1)] {
            let limits = Limits { mate: Some(1), lines, ..Limits::nodes(1_000_000) };
            let report = engine.think(&Game::new(position(fen)), &limits);
            assert_eq!((report.lines[0].depth, report.lines.len()), (5, lines), "{name} in {fen}");
        }
    }
}

#[test]
fn a_proved_mate_leads_several_lines_and_no_move_comes_twice() {
    let game = Game::new(position(KING_HUNT));
    let limits = Limits { mate: Some(7), lines: 3, ..Limits::nodes(300_000) };
    let report = Variant::DEFAULT.engine().think(&game, &limits);
    assert_eq!(checked_mate(game, &report), Some(7));
    let first_moves: std::collections::BTreeSet<_> = report.lines.iter().map(|line| line.moves[0].bits()).collect();
    assert_eq!((first_moves.len(), report.lines.len()), (3, 3));
}

#[test]
fn a_line_with_moves_to_spare_does_not_run_into_a_repetition() {
    let game = Game::new(position(NEARLY_STALEMATE));
    for asked in [9, 12] {
        let moves = checked_mate(game.clone(), &go_mate(&game, asked, 3_000_000));
        assert!(moves.is_some_and(|moves| (9..=asked as i32).contains(&moves)), "{moves:?}");
    }
}

#[test]
fn the_prover_runs_unasked_against_a_cramped_defender_but_not_in_a_level_game() {
    let game = Game::new(position(NEARLY_STALEMATE));
    let report = Variant::DEFAULT.engine().think(&game, &Limits::nodes(2_000_000));
    assert!(checked_mate(game, &report).is_some(), "{report:?}");
    let nodes = |settings: &str| Probe::new(&format!("search.iterative_deepening {settings}"), START).run(5).nodes;
    assert_eq!(nodes("mates.prover"), nodes(""));
}

#[test]
fn with_hope_a_level_score_hides_no_mate_and_a_quiet_position_costs_little() {
    const MAIN_NODES: u64 = 100_000;
    let hunt = |settings: &str, fen: &str| {
        let game = Game::new(position(fen));
        let mut hunt = MateHunt::new(&game, game.position().legal_moves().to_vec(), &Limits::default());
        let mut timer = Timer::unlimited();
        (0..MAIN_NODES).for_each(|_| timer.count_node());
        hunt.take_turn(Score::DRAW, &knobs(settings).mates, &mut timer);
        let level = Line { moves: Vec::new(), score: Score::DRAW, bound: Bound::Exact, depth: 1 };
        (hunt.improvement_on(&level).and_then(|line| line.score.mate_in()), timer.nodes() - MAIN_NODES)
    };
    assert_eq!(hunt("", KING_HUNT), (None, 0));
    assert_eq!(hunt("mates.hope=12", KING_HUNT).0, Some(7));
    for quiet in [START, KIWIPETE] {
        let (mate, nodes) = hunt("mates.hope=12", quiet);
        assert!(mate.is_none() && nodes < MAIN_NODES / 20, "{nodes}");
    }
}

#[test]
fn no_mate_is_claimed_past_a_draw_or_outside_the_moves_asked_for() {
    let attempt = |game: &Game, first_moves: &[Move]| {
        Prover::new(game).attempt(game.position(), first_moves, 2, Allowance::nodes(u64::MAX), &mut Timer::unlimited())
    };
    let all = position(MORPHY).legal_moves();
    let key = position(MORPHY).parse_san("Ra6").unwrap();
    let others: Vec<_> = all.iter().copied().filter(|&mv| mv != key).collect();
    assert!(matches!(attempt(&Game::new(position(MORPHY)), &all), Verdict::Mate(_)));
    assert!(matches!(attempt(&Game::new(position(MORPHY)), &others), Verdict::NoMate));
    assert!(matches!(attempt(&Game::new(position(&MORPHY.replace(" 0 1", " 98 80"))), &all), Verdict::NoMate));

    // Kb6 forces Kb8 and Rh8#, but Black has twice met the position after it.
    let mut game = Game::new(position("k7/8/2K5/8/8/8/8/7R w - - 0 1"));
    let king_move = [game.position().parse_san("Kb6").unwrap()];
    assert!(matches!(attempt(&game, &king_move), Verdict::Mate(_)));
    for mv in "c6b6 a8b8 b6c6 b8a8 c6b6 a8b8 b6c5 b8a8".split(' ') {
        game.play_uci(mv).unwrap();
    }
    let king_move = [game.position().parse_san("Kb6").unwrap()];
    assert!(matches!(attempt(&game, &king_move), Verdict::NoMate));
}

#[test]
fn the_prover_agrees_with_trying_every_line() {
    let mut mates = 0;
    for seed in 0..12 {
        for position in
            random_game(seed, 160).into_iter().skip(60).step_by(3).filter(|position| position.halfmove_clock() < 90)
        {
            let mut prover = Prover::new(&Game::new(position.clone()));
            let verdict = prover.attempt(
                &position,
                &position.legal_moves(),
                2,
                Allowance::nodes(u64::MAX),
                &mut Timer::unlimited(),
            );
            let is_mate = mates_by_force(&position, 2);
            assert!(
                if is_mate { matches!(verdict, Verdict::Mate(_)) } else { matches!(verdict, Verdict::NoMate) },
                "{position}"
            );
            mates += usize::from(is_mate);
        }
    }
    assert!(mates > 3, "{mates}");
}
