//! These use the card if there is one. Otherwise they build a mock of it with `c++`.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, Once};

use cudarc::driver::PushKernelArg;

use super::board::{Board, read_move};
use super::card::{Card, LANES};
use super::examples::Examples;
use super::messages::Start;
use super::selfplay::{self, KERNELS};
use super::trainer::{self, Lesson};
use crate::chess::{Move, MoveKind, PieceKind, Position, Rules};
use crate::lab::system::pool::Pool;
use crate::learn::folder::State;
use crate::learn::recipe::MATURE_OBJECTIVE;
use crate::learn::rounds::{self, Options};
use crate::learn::train::games::{PlayedGame, Reader};
use crate::learn::train::gradient::Tiled;
use crate::learn::train::labels::Labels;
use crate::learn::train::model::Model;
use crate::learn::train::selfplay::{Style, play};
use crate::learn::train::starts::Starts;
use crate::random::Random;
use crate::search::Control;
use crate::variants::Variant;

fn load_mock() {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/learn/gpu/tests");
    let folder = std::env::current_exe().unwrap().with_extension("mock");
    std::fs::remove_dir_all(&folder).ok();
    std::fs::create_dir(&folder).unwrap();
    for name in ["libcuda.so", "libnvrtc.so"] {
        let mut build = Command::new("c++");
        build.args(["-std=c++17", "-shared", "-fPIC", &format!("-Wl,-soname,{name}"), "-o"]).arg(folder.join(name));
        build.arg(format!("-DHEADER_PATH={:?}", sources.join("mock_cuda.h"))).arg(format!("-DFOLDER={folder:?}"));
        assert!(build.arg(sources.join("mock_card.cpp")).status().unwrap().success());
        let path = CString::new(folder.join(name).to_str().unwrap()).unwrap();
        // SAFETY: the mock has no start-up code. Once it is loaded, a search for its name finds it.
        assert!(!unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_NOW) }.is_null());
    }
}

/// One test at a time has it.
fn card() -> (Card, MutexGuard<'static, ()>) {
    static CHOICE: Once = Once::new();
    static TURN: Mutex<()> = Mutex::new(());
    CHOICE.call_once(|| {
        // SAFETY: as in `Card::open`.
        if !unsafe { cudarc::driver::sys::is_culib_present() } {
            load_mock();
        }
    });
    let turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    (Card::open().unwrap(), turn)
}

fn pool() -> Pool {
    Pool { jobs: 2, interrupt: Control::default() }
}

fn quick_games(count: u64) -> Vec<PlayedGame> {
    let style = Style { nodes: 50, starts: Starts { endings_percent: 0, sound_percent: 0 }, tablebases: None };
    let engine = &mut Variant::DEFAULT.engine();
    (0..count).map(|seed| play(engine, style, &mut Random::new(seed))).collect()
}

/// Each position's moves, with what they gain in an exchange.
fn moves_on_card(positions: &[Position]) -> Vec<Vec<(Move, i32)>> {
    const ROW_LENGTH: usize = 128;
    let (card, _turn) = card();
    let module = selfplay::compile(&card, 128, &[&KERNELS[..], &[include_str!("probes.cu")]].concat()).unwrap();
    let starts: Vec<_> = positions.iter().map(|at| Start { board: Board::of(at), lane: 0, game_number: 0 }).collect();
    let starts = card.stream.clone_htod(&starts).unwrap();
    let mut rows = card.stream.alloc_zeros::<i32>(positions.len() * ROW_LENGTH).unwrap();
    let (kernel, count) = (module.load_function("probe_moves").unwrap(), positions.len() as u32);
    let mut call = card.stream.launch_builder(&kernel);
    call.arg(&starts).arg(&count).arg(&(ROW_LENGTH as u32)).arg(&mut rows);
    // SAFETY: each start has a row, which is longer than any list.
    unsafe { call.launch(card.grid(positions.len())) }.unwrap();
    let read = |(row, position): (&[i32], &Position)| {
        let listed = row.iter().take_while(|&&entry| entry != 0);
        listed.map(|&entry| (read_move(position, entry as u16).expect("it is legal"), entry >> 16)).collect()
    };
    card.stream.clone_dtoh(&rows).unwrap().chunks(ROW_LENGTH).zip(positions).map(read).collect()
}

#[test]
fn the_card_finds_every_move_but_most_underpromotions() {
    let mut random = Random::new(1);
    let mut positions = Vec::new();
    for _ in 0..1000 {
        let mut position = Position::chess960_start(random.below(960));
        for _ in 0..120 {
            let Some(&mv) = random.pick(&position.legal_moves()) else { break };
            position = position.play(mv);
            positions.push(position.clone());
        }
    }
    let is_usual = |mv: &Move| !matches!(mv.kind(), MoveKind::Promotion(kind) if kind != PieceKind::Queen);
    let sorted = |moves: Vec<Move>| {
        let mut bits: Vec<_> = moves.into_iter().filter(is_usual).map(Move::bits).collect();
        bits.sort_unstable();
        bits
    };
    for (position, found) in positions.iter().zip(moves_on_card(&positions)) {
        let found = found.into_iter().map(|(mv, _)| mv).collect();
        assert_eq!(sorted(found), sorted(position.legal_moves().to_vec()), "{position}");
    }
}

#[test]
fn the_card_weighs_exchanges() {
    let cases = [
        ("4k3/8/8/3p4/8/8/3R4/4K3 w - -", "d2d5", 100),
        ("4k3/8/4p3/3p4/8/8/3R4/4K3 w - -", "d2d5", -400),
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
        ("3rk3/3r4/8/3P4/8/8/3R4/3RK3 b - -", "d7d5", -400),
        ("8/8/4k3/3p4/8/8/3R4/4K3 w - -", "d2d5", -400),
        ("8/8/4k3/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
        ("1r2k3/P7/8/8/8/8/8/4K3 w - -", "a7a8q", -100),
    ];
    let positions = cases.map(|(fen, ..)| Position::from_fen(fen, Rules::Standard).unwrap());
    for (((fen, text, gain), position), found) in cases.into_iter().zip(&positions).zip(moves_on_card(&positions)) {
        assert!(found.contains(&(position.parse_uci(text).unwrap(), gain)), "{fen}: {found:?}");
    }
}

#[test]
fn the_card_has_the_processor_s_gradient_and_learns_from_it() {
    const EXAMPLES: usize = 1024;
    let (card, _turn) = card();
    let mut examples = Examples::new(&card, Labels::SCORES).unwrap();
    examples.add(&quick_games(120), &pool()).unwrap();
    let mut random = Random::new(1);
    let mut model = Model::random(256, &mut random);
    model.motifs.fill_with(|| (random.unit() as f32 - 0.5) / 10.0);
    let flat = |model: &Model| [&model.weights[..], &model.motifs].concat();

    let first_examples = card.stream.clone_dtoh(&examples.ring.slice(..EXAMPLES)).unwrap();
    let (mut tiled, mut expected) = (Tiled::zeroed(model.width), Model::zeroed(model.width));
    Tiled::of(&model).learn(&first_examples, MATURE_OBJECTIVE, &mut tiled);
    tiled.drain_into(&mut expected);

    let kernel = trainer::compile(&card, model.width).unwrap().load_function("add_gradient").unwrap();
    let weights = card.stream.clone_htod(&flat(&model)).unwrap();
    let firsts = card.stream.clone_htod(&Vec::from_iter((0..EXAMPLES as u64).step_by(4))).unwrap();
    let mut gradient = card.stream.alloc_zeros::<f32>(weights.len()).unwrap();
    let mut call = card.stream.launch_builder(&kernel);
    call.arg(&weights).arg(&examples.ring).arg(&firsts).arg(&MATURE_OBJECTIVE).arg(&mut gradient);
    // SAFETY: as in `trainer::train`.
    unsafe { call.launch(card.grid(firsts.len() * LANES)) }.unwrap();
    let (found, expected) = (card.stream.clone_dtoh(&gradient).unwrap(), flat(&expected));
    let miss: f32 = found.iter().zip(&expected).map(|(found, expected)| (found - expected).powi(2)).sum();
    let size: f32 = expected.iter().map(|slope| slope * slope).sum();
    assert!(miss < 1e-6 * size, "{miss} of {size}");

    let loss = |model: &Model| Tiled::of(model).squared_errors(&first_examples).sum::<f64>();
    let before = loss(&model);
    let lesson = Lesson {
        examples: 30_000,
        rate: 0.003,
        motif_rate: 1.0,
        weight_decay: 0.0,
        objective: MATURE_OBJECTIVE,
        seed: 1,
    };
    trainer::train(&card, &mut model, &examples, lesson, &pool()).unwrap();
    assert!(loss(&model) < before / 3.0, "{before} to {}", loss(&model));
}

/// Self-play itself fails on a move that is not legal, and on a score that is not the engine's.
#[test]
fn a_round_goes_on_after_its_budget_and_stores_games_that_the_processor_reads() {
    let (_, _turn) = card();
    let folder = tempfile::tempdir().unwrap();
    let options = |budget_seconds, width| Options {
        folder: folder.path().into(),
        origin: None,
        data: Vec::new(),
        budget_seconds,
        rounds: Some(1),
        round_positions: Some(6000),
        nodes: Some(20),
        endings_percent: 20,
        sound_percent: Some(0),
        tablebases: None,
        width: Some(width),
        match_games: Some(2),
        match_nodes: Some(100),
        seed: Some(1),
        uses_card: true,
    };
    let refusal = rounds::run(&options(None, 992), &pool()).unwrap_err();
    assert_eq!(refusal.to_string(), "on a card the width is a multiple of 128, and 992 is not");
    rounds::run(&options(Some(0.5), 896), &pool()).unwrap();
    let begun = State::read(folder.path()).unwrap();
    let pupil = folder.path().join(format!("networks/round-{}.pupil.net", begun.round()));
    std::fs::write(&pupil, include_bytes!("../../../../networks/default.net")).unwrap();
    let refusal = rounds::run(&Options { uses_card: false, ..options(None, 896) }, &pool()).unwrap_err();
    assert!(refusal.to_string().starts_with("this round began on a card"), "{refusal}");
    rounds::run(&options(None, 896), &pool()).unwrap();
    let state = State::read(folder.path()).unwrap();
    assert_eq!(state.round(), begun.round() + 1);
    assert!(!pupil.exists());
    assert_eq!(state.record.rounds.last().unwrap().width, 896);

    let files = folder.path().join("games").read_dir().unwrap().map(|file| file.unwrap().path());
    let games_files = files.filter(|path| path.extension().is_some_and(|extension| extension == "games"));
    let stored: u64 = games_files.map(|path| Reader::open(&path).unwrap().count().unwrap().positions).sum();
    assert!(stored >= 6000);
    assert_eq!(stored, state.at_hand().positions);
}
