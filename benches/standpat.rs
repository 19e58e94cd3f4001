//! `cargo bench`, or one group: `cargo bench -- perft`. For PEXT on both sides, set RUSTFLAGS="-C target-cpu=native".

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use standpat::internal::{self, Evaluator, Handcrafted, Signals, Tapered, see};
use standpat::{Control, Game, Limits, Move, Position, Rules, Variant};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const SEARCH_NODES: u64 = 5000;

/// The bench's positions after each legal move, which leaves much to capture.
fn positions() -> Vec<Game> {
    let children = |position: Position| {
        internal::legal_moves(&position).into_iter().map(move |mv| {
            let mut game = Game::new(position.clone());
            game.play_uci(&mv.to_uci(Rules::Standard)).expect("a generated move is legal");
            game
        })
    };
    internal::bench_positions().into_iter().flat_map(children).collect()
}

/// It counts the last ply in bulk, as ours does.
fn cozy_perft(board: &cozy_chess::Board, depth: u32) -> u64 {
    let mut leaves = 0;
    board.generate_moves(|moves| {
        if depth == 1 {
            leaves += moves.len() as u64;
        } else {
            for mv in moves {
                let mut child = board.clone();
                child.play_unchecked(mv);
                leaves += cozy_perft(&child, depth - 1);
            }
        }
        false
    });
    leaves
}

fn perft(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("perft");
    for (name, fen, depth) in [("start", START, 5), ("kiwipete", KIWIPETE, 4)] {
        let ours = Position::from_fen(fen, Rules::Standard).expect("a legal position");
        let theirs = cozy_chess::Board::from_fen(fen, false).expect("a legal position");
        assert_eq!(internal::perft(&ours, depth), cozy_perft(&theirs, depth));
        group.throughput(Throughput::Elements(internal::perft(&ours, depth)));
        group.bench_function(format!("{name}/standpat"), |bencher| {
            bencher.iter(|| internal::perft(black_box(&ours), depth))
        });
        group.bench_function(format!("{name}/cozy-chess"), |bencher| {
            bencher.iter(|| cozy_perft(black_box(&theirs), depth))
        });
    }
}

fn exchanges(criterion: &mut Criterion) {
    let games = positions();
    let captures =
        games.iter().map(Game::position).flat_map(|at| internal::noisy_moves(at).into_iter().map(move |mv| (at, mv)));
    let (captures, mut group): (Vec<_>, _) = (captures.collect(), criterion.benchmark_group("see"));
    group.throughput(Throughput::Elements(captures.len() as u64));
    let mut measure = |name: &str, flavour: fn(&Position, Move, i32) -> bool| {
        group.bench_function(name, |bencher| {
            bencher.iter(|| captures.iter().filter(|(at, mv)| flavour(at, *mv, 0)).count())
        });
    };
    measure("attack-table", see::attack_table);
    measure("swap", see::swap);
    measure("pin-aware", see::pin_aware);
}

fn evaluation(criterion: &mut Criterion) {
    let (games, mut group) = (positions(), criterion.benchmark_group("evaluation"));
    group.throughput(Throughput::Elements(games.len() as u64));
    let mut measure = |name: &str, score: &mut dyn FnMut(&Position) -> i32| {
        group.bench_function(name, |bencher| {
            bencher.iter(|| games.iter().map(|game| score(game.position())).sum::<i32>())
        });
    };
    let (mut tapered, mut handcrafted, mut network) = (Tapered::default(), Handcrafted::default(), internal::network());
    measure("tapered", &mut |position| tapered.evaluate(position));
    measure("handcrafted", &mut |position| handcrafted.evaluate(position));
    measure("signals", &mut |position| black_box(Signals::of(position)).complexity);
    measure("network-afresh", &mut |position| {
        network.start(position);
        network.evaluate(position)
    });
}

/// Times `work` for every variant, from cleared state. The clearing is not timed.
fn for_each_variant(criterion: &mut Criterion, name: &str, elements: u64, work: impl Fn(&mut standpat::Engine)) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(elements)).sample_size(10);
    for variant in Variant::ALL {
        let mut engine = variant.engine();
        engine.set_hash(1).expect("one mebibyte is to be had");
        let mut once = |_| {
            engine.clear();
            let start = Instant::now();
            work(&mut engine);
            start.elapsed()
        };
        group.bench_function(variant.name(), |bencher| bencher.iter_custom(|times| (0..times).map(&mut once).sum()));
    }
}

fn quiescence(criterion: &mut Criterion) {
    let games = positions();
    for_each_variant(criterion, "quiescence", games.len() as u64, |engine| {
        games.iter().for_each(|game| _ = black_box(internal::quiesce(engine, game)));
    });
}

fn search(criterion: &mut Criterion) {
    let games: Vec<_> = internal::bench_positions().into_iter().map(Game::new).collect();
    for_each_variant(criterion, "search", games.len() as u64 * SEARCH_NODES, |engine| {
        for game in &games {
            black_box(engine.search(game, &Limits::nodes(SEARCH_NODES), &Control::default(), &mut |_| {}));
        }
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    targets = perft, exchanges, evaluation, quiescence, search
}
criterion_main!(benches);
